// Most of a preprocessed file does not matter, so the scanner jumps from one `template`, quote,
// comment or directive to the next. Only what follows a `template` is read as tokens.
#include "rules/stub_scan.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"

enum {
    WINDOW_SIZE = 64 << 10,
    MARGIN = 64, // this much is in the window before and after the position, unless the input ends
    TAIL_SIZE = 7,
};

typedef struct {
    int file; // negative when the input is `text`
    const char *text;
    size_t text_size;
    bool skips_directives;

    char *at;
    char *end;
    bool is_exhausted;
    char *next_template;  // the first at or after `at`, or `end`; stale when it is before `at`
    char tail[TAIL_SIZE]; // how the code before `at` ends, without space, comments and directives
    char window[MARGIN + WINDOW_SIZE + MARGIN];
} Scanner;

static size_t read_more(Scanner *scanner, char *bytes, size_t size) {
    if (scanner->file >= 0) {
        int64_t got = file_read_at(scanner->file, bytes, size, -1);
        return got > 0 ? (size_t)got : 0;
    }
    size = size < scanner->text_size ? size : scanner->text_size;
    memcpy(bytes, scanner->text, size);
    scanner->text += size;
    scanner->text_size -= size;
    return size;
}

// Returns the character at the position, or 0 at the end.
static char peek(Scanner *scanner) {
    while (scanner->end - scanner->at <= MARGIN && !scanner->is_exhausted) {
        size_t ahead = (size_t)(scanner->end - scanner->at);
        memmove(scanner->window, scanner->at - MARGIN, MARGIN + ahead);
        scanner->at = scanner->window + MARGIN;
        char *fresh = scanner->at + ahead;
        size_t size = read_more(scanner, fresh, WINDOW_SIZE - ahead);
        scanner->end = fresh + size;
        for (char *nul = fresh; (nul = memchr(nul, '\0', (size_t)(scanner->end - nul)));)
            *nul = ' ';
        *scanner->end = '\0';
        scanner->is_exhausted = !size;
        scanner->next_template = scanner->window;
    }
    return *scanner->at;
}

static bool take(Scanner *scanner, const char *text) {
    if (peek(scanner) != *text || !text_starts_with(scanner->at, text))
        return false;
    scanner->at += strlen(text);
    return true;
}

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static void skip_until(Scanner *scanner, const char *characters) {
    while (peek(scanner) && !strchr(characters, *scanner->at))
        scanner->at += strcspn(scanner->at, characters);
}

static void skip_past(Scanner *scanner, const char *closer) {
    for (;; scanner->at++) {
        skip_until(scanner, (char[]){closer[0], '\0'});
        if (!peek(scanner) || take(scanner, closer))
            return;
    }
}

// Skips a comment or a directive, if one starts here.
static bool skip_aside(Scanner *scanner) {
    if (take(scanner, "/*"))
        skip_past(scanner, "*/");
    else if (take(scanner, "//") || (scanner->skips_directives && take(scanner, "#")))
        skip_until(scanner, "\n");
    else
        return false;
    return true;
}

// The start of the name or number that ends at the position, as far back as the margin reaches.
static const char *word_before(const Scanner *scanner) {
    const char *start = scanner->at;
    while (scanner->at - start < MARGIN && (is_word_character(start[-1]) || start[-1] == '\''))
        start--;
    return start;
}

static bool skip_raw_string(Scanner *scanner) {
    enum { LONGEST_DELIMITER = 16 };
    const char *prefix = word_before(scanner);
    if (scanner->at[-1] != 'R' || scanner->at - prefix > 3 || !strchr("RuUL", *prefix))
        return false;
    char closer[LONGEST_DELIMITER + 3] = ")";
    size_t length = strcspn(scanner->at + 1, "(\n");
    if (length > LONGEST_DELIMITER || scanner->at[1 + length] != '(')
        return false;
    memcpy(closer + 1, scanner->at + 1, length);
    closer[1 + length] = '"';
    scanner->at += length + 2;
    skip_past(scanner, closer);
    return true;
}

// Skips a string or character literal, if one starts here. 1'000 is a number.
static bool skip_literal(Scanner *scanner) {
    char quote = peek(scanner);
    if (quote != '"' && (quote != '\'' || isdigit((unsigned char)*word_before(scanner))))
        return false;
    if (quote == '"' && skip_raw_string(scanner))
        return true;
    scanner->at++;
    for (;;) {
        skip_until(scanner, (char[]){quote, '\\', '\n', '\0'});
        if (!peek(scanner) || *scanner->at++ != '\\')
            return true;
        scanner->at += peek(scanner) != '\0';
    }
}

typedef struct {
    char text[16]; // the start of a name, or one other character; empty at the end
} Token;

static Token next_token(Scanner *scanner) {
    do {
        while (isspace((unsigned char)peek(scanner)) || *scanner->at == '\\')
            scanner->at++;
    } while (skip_aside(scanner));
    Token token = {{peek(scanner)}};
    if (!token.text[0] || skip_literal(scanner))
        return token;
    scanner->at++;
    for (size_t length = 1; is_word_character(token.text[0]) && is_word_character(peek(scanner));
         scanner->at++)
        if (length < sizeof token.text - 1)
            token.text[length++] = *scanner->at;
    return token;
}

// Reads on from `token` to the `;` or `{` that ends a declaration's head, and returns that.
// `__global__` is `__attribute__((global))` after gcc, and `__declspec(__global__)` after cl.exe.
static char read_head(Scanner *scanner, Token token, bool *is_kernel) {
    int depth = 0;
    int attribute_depth = -1;
    for (; token.text[0]; token = next_token(scanner)) {
        char c = token.text[0];
        if (c == ';' || (c == '{' && depth <= 0))
            return c;
        depth += (c == '(') - (c == ')');
        if (text_equal(token.text, "__attribute__"))
            attribute_depth = depth + 2;
        else if (c == ')' && depth + 2 <= attribute_depth)
            attribute_depth = -1;
        *is_kernel |= text_equal(token.text, "__global__") ||
                      (depth == attribute_depth && text_equal(token.text, "global"));
    }
    return '\0';
}

// Reads what follows `template`. A specialisation that is only declared is defined elsewhere.
static bool is_explicit_kernel(Scanner *scanner) {
    Token token = next_token(scanner);
    bool is_specialisation = token.text[0] == '<';
    if (is_specialisation && next_token(scanner).text[0] != '>')
        return false;
    bool is_kernel = false;
    char ending = read_head(scanner, token, &is_kernel);
    return is_kernel && (!is_specialisation || ending == '{');
}

// Moves over plain code, and remembers how it ended.
static void advance(Scanner *scanner, char *stop) {
    const char *last = stop;
    while (last > scanner->at && (isspace((unsigned char)last[-1]) || last[-1] == '\\'))
        last--;
    if (last > scanner->at)
        memcpy(scanner->tail, last - TAIL_SIZE, TAIL_SIZE);
    scanner->at = stop;
}

// `extern template` only declares, and `a.template f<int>()` is part of an expression.
static bool may_start_declaration(const Scanner *scanner) {
    const char *tail = scanner->tail;
    const char *last_two = tail + TAIL_SIZE - 2;
    if (!is_word_character(tail[0]) && !memcmp(tail + 1, "extern", TAIL_SIZE - 1))
        return false;
    return last_two[1] != '.' && memcmp(last_two, "::", 2) != 0 && memcmp(last_two, "->", 2) != 0;
}

static char *find_next_stop(Scanner *scanner) {
    if (scanner->next_template < scanner->at) {
        char *found = strstr(scanner->at, "template");
        scanner->next_template = found ? found : scanner->end;
    }
    // Ending the text at the `template` keeps each byte from being searched more than once.
    char saved = *scanner->next_template;
    *scanner->next_template = '\0';
    char *stop = scanner->at + strcspn(scanner->at, "\"'/#");
    *scanner->next_template = saved;
    return stop;
}

static bool scan(Scanner *scanner) {
    scanner->at = scanner->end = scanner->window + MARGIN;
    while (peek(scanner)) {
        char *stop = find_next_stop(scanner);
        // A word may lie across the end of the window.
        if (!scanner->is_exhausted && scanner->end - stop < MARGIN) {
            advance(scanner, scanner->end - MARGIN);
            continue;
        }
        advance(scanner, stop);
        if (!peek(scanner) || skip_aside(scanner) || skip_literal(scanner))
            continue;
        bool starts_word = !is_word_character(scanner->at[-1]);
        if (!take(scanner, "template")) {
            advance(scanner, scanner->at + 1);
            continue;
        }
        if (starts_word && !is_word_character(peek(scanner)) && may_start_declaration(scanner) &&
            is_explicit_kernel(scanner))
            return true;
        memset(scanner->tail, ' ', TAIL_SIZE);
    }
    return false;
}

static bool scan_file(const char *path, bool skips_directives) {
    int file = file_open(path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return false;
    bool found = scan(&(Scanner){.file = file, .skips_directives = skips_directives});
    file_close(file);
    return found;
}

bool stub_scan_file(const char *path) {
    return scan_file(path, true);
}

bool stub_scan_source(const char *path) {
    return scan_file(path, false);
}

bool stub_scan_text(const char *text, size_t size) {
    return scan(&(Scanner){.file = -1, .text = text, .text_size = size, .skips_directives = true});
}
