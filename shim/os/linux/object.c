// Global symbols come last in an ELF symbol table, so adding one renumbers nothing. The longer
// tables go at the end of the file, and the rest of the object stays where it is.
#include "os/object.h"

#include <elf.h>

#include "os/os.h"

// The C++ ABI's demangler, from libsupc++. Its header is not C.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

typedef struct {
    Elf64_Shdr header;
    uint64_t header_offset; // 0 when the object has no such section
    Buffer bytes;
} Section;

typedef struct {
    Section symbols;
    Section names;
    Section indexes; // each symbol's section, in an object with more than 65,279 of them
} SymbolTable;

static Buffer read_part(int file, uint64_t offset, uint64_t size) {
    return size > file_size(file) ? (Buffer){0} : file_read_part(file, offset, size);
}

static Section read_section(int file, const Elf64_Ehdr *elf, const Elf64_Shdr *headers, size_t i) {
    return (Section){headers[i], elf->e_shoff + i * sizeof *headers,
                     read_part(file, headers[i].sh_offset, headers[i].sh_size)};
}

static SymbolTable read_table(int file) {
    SymbolTable table = {0};
    Elf64_Ehdr elf;
    Elf64_Shdr first;
    if (file_read_at(file, &elf, sizeof elf, 0) != sizeof elf ||
        memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 || elf.e_ident[EI_CLASS] != ELFCLASS64 ||
        elf.e_type != ET_REL ||
        file_read_at(file, &first, sizeof first, (int64_t)elf.e_shoff) != sizeof first)
        return table;
    Buffer list =
        read_part(file, elf.e_shoff, (elf.e_shnum ? elf.e_shnum : first.sh_size) * sizeof first);
    const Elf64_Shdr *headers = (const Elf64_Shdr *)list.items;
    size_t count = list.count / sizeof *headers;
    for (size_t i = 0; i < count; i++) {
        if (headers[i].sh_type == SHT_SYMTAB && headers[i].sh_link < count) {
            table.symbols = read_section(file, &elf, headers, i);
            table.names = read_section(file, &elf, headers, headers[i].sh_link);
        } else if (headers[i].sh_type == SHT_SYMTAB_SHNDX) {
            table.indexes = read_section(file, &elf, headers, i);
        }
    }
    return table;
}

static size_t symbol_count(const SymbolTable *table) {
    return table->symbols.bytes.count / sizeof(Elf64_Sym);
}

static Elf64_Sym symbol_at(const SymbolTable *table, size_t i) {
    return ((const Elf64_Sym *)table->symbols.bytes.items)[i];
}

static const char *name_of(const SymbolTable *table, Elf64_Sym symbol) {
    return symbol.st_name < table->names.bytes.count ? table->names.bytes.items + symbol.st_name
                                                     : "";
}

LocalFunctions os_object_local_functions(const char *path) {
    LocalFunctions functions = {0};
    int file = file_open(path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return functions;
    SymbolTable table = read_table(file);
    file_close(file);
    for (size_t i = 0; i < symbol_count(&table); i++) {
        Elf64_Sym symbol = symbol_at(&table, i);
        if (symbol.st_info != ELF64_ST_INFO(STB_LOCAL, STT_FUNC))
            continue;
        char *signature = __cxa_demangle(name_of(&table, symbol), NULL, NULL, NULL);
        VEC_PUSH(&functions,
                 (LocalFunction){name_of(&table, symbol),
                                 text_format("%s", signature ? signature : ""), .number = i});
        free(signature);
    }
    return functions;
}

static void add_alias(SymbolTable *table, const LocalFunction *function) {
    Elf64_Sym alias = symbol_at(table, function->number);
    alias.st_name = (Elf64_Word)table->names.bytes.count;
    alias.st_info = ELF64_ST_INFO(STB_WEAK, STT_FUNC);
    alias.st_other =
        (unsigned char)(alias.st_other - ELF64_ST_VISIBILITY(alias.st_other) + STV_HIDDEN);
    buffer_add(&table->symbols.bytes, &alias, sizeof alias);
    buffer_add(&table->names.bytes, function->alias, strlen(function->alias) + 1);
    if (function->number < table->indexes.bytes.count / sizeof(Elf64_Word)) {
        Elf64_Word index = ((const Elf64_Word *)table->indexes.bytes.items)[function->number];
        buffer_add(&table->indexes.bytes, &index, sizeof index);
    }
}

static bool move_to_end(int file, Section section) {
    section.header.sh_offset = (file_size(file) + 7) / 8 * 8;
    section.header.sh_size = section.bytes.count;
    return !section.header_offset || (file_write_at(file, section.bytes.items, section.bytes.count,
                                                    (int64_t)section.header.sh_offset) &&
                                      file_write_at(file, &section.header, sizeof section.header,
                                                    (int64_t)section.header_offset));
}

bool os_object_add_aliases(const char *path, LocalFunctions functions) {
    int file = file_open(path, UV_FS_O_RDWR, 0);
    if (file < 0)
        return false;
    SymbolTable table = read_table(file);
    size_t count = symbol_count(&table);
    VEC_EACH (function, &functions)
        if (function->number < count)
            add_alias(&table, function);
    // In this order the object is valid after each write.
    bool written = move_to_end(file, table.names) && move_to_end(file, table.indexes) &&
                   move_to_end(file, table.symbols);
    file_close(file);
    return written;
}
