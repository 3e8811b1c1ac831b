// Who owns a file and who may write it: the second half of os/system.h.
#include <aclapi.h>
#include <sddl.h>

#include "os/win32/internal.h"

static PSID own_user(void) {
    static union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } own;
    HANDLE token;
    DWORD size;
    if (!own.token.User.Sid && OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        GetTokenInformation(token, TokenUser, &own, sizeof own, &size);
        CloseHandle(token);
    }
    return own.token.User.Sid;
}

const char *os_user_folder_name(void) {
    PSID user = own_user();
    DWORD number = *GetSidSubAuthority(user, *GetSidSubAuthorityCount(user) - 1U);
    return text_format("nvcc-shim-%lu", number);
}

// An elevated prompt makes its files in the Administrators' name.
static bool is_user_or_administrator(PSID who) {
    return EqualSid(who, own_user()) || IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(who, WinLocalSystemSid) || IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

static bool lets_others_write(ACL *rights) {
    const ACCESS_MASK writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC |
                                WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    if (!rights) // FAT keeps none, and then anyone may do anything
        return true;
    void *entry;
    for (DWORD i = 0; GetAce(rights, i, &entry); i++) {
        ACCESS_ALLOWED_ACE *grant = entry;
        if (grant->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
            !(grant->Header.AceFlags & INHERIT_ONLY_ACE) && (grant->Mask & writing) &&
            !is_user_or_administrator(&grant->SidStart))
            return true;
    }
    return false;
}

static bool is_trusted(HANDLE file) {
    PSID owner;
    ACL *rights;
    PSECURITY_DESCRIPTOR descriptor;
    SECURITY_INFORMATION wanted = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    if (GetSecurityInfo(file, SE_FILE_OBJECT, wanted, &owner, NULL, &rights, NULL, &descriptor))
        return false;
    bool trusted = owner && is_user_or_administrator(owner) && !lets_others_write(rights);
    LocalFree(descriptor);
    return trusted;
}

bool os_is_trusted(int file) {
    return is_trusted(uv_get_osfhandle(file));
}

static bool is_link(const char *path) {
    DWORD attributes = GetFileAttributesW(wide_from_text(path));
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

// `kind` is FILE_ATTRIBUTE_DIRECTORY for a folder, or 0 for a file.
static int open_trusted(const char *path, int flags, DWORD kind) {
    int file = is_link(path) ? UV_EACCES : file_open(path, flags, 0600);
    if (file < 0)
        return file;
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileInformationByHandle(uv_get_osfhandle(file), &facts) &&
        (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == kind && os_is_trusted(file))
        return file;
    file_close(file);
    return UV_EACCES;
}

int os_open_private(const char *path, int flags) {
    return open_trusted(path, flags, 0);
}

// Rights that someone has granted by hand are left as they are.
bool os_make_private_file(const char *path) {
    (void)path;
    return false;
}

bool os_is_private_folder(const char *path) {
    int folder = open_trusted(path, UV_FS_O_RDONLY, FILE_ATTRIBUTE_DIRECTORY);
    if (folder >= 0)
        file_close(folder);
    return folder >= 0;
}

// Outside a profile, a new folder would inherit the right of every user to change it.
bool os_make_private_folder(const char *path) {
    wchar_t *user;
    if (!folder_make(path_parent(path), 0700) || !ConvertSidToStringSidW(own_user(), &user))
        return false;
    // Nothing from the parent, and everything for this user, here and below.
    const char *rights = text_format("D:P(A;OICI;FA;;;%s)", wide_to_text(user));
    LocalFree(user);
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(
            wide_from_text(rights), SDDL_REVISION_1, &security.lpSecurityDescriptor, NULL))
        return false;
    CreateDirectoryW(wide_from_text(path), &security);
    LocalFree(security.lpSecurityDescriptor);
    return os_is_private_folder(path);
}

Ownership os_ownership(const char *path, const char *start) {
    (void)start;
    int file = file_open(path, UV_FS_O_RDONLY, 0);
    if (file < 0) // A folder cannot be opened as a file.
        return file_is_folder(path) ? OWNERSHIP_PROJECT : OWNERSHIP_STRANGER;
    bool is_trusted = os_is_trusted(file);
    file_close(file);
    return is_trusted ? OWNERSHIP_PROJECT : OWNERSHIP_OPEN_TO_ALL;
}
