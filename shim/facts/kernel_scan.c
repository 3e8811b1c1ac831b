// Most of a preprocessed file does not matter, so the scanner jumps from one `template`, quote,
// comment or directive to the next. Only what follows a `template` is read as tokens.
#include "facts/kernel_scan.h"

enum {
    WINDOW_SIZE = 64 << 10,
    MARGIN = 64, // this much is in the window before and after the position, unless the input ends
    TAIL_SIZE = 7,
    LONGEST_NAME = 256,
};

typedef struct {
    int file; // negative when the input is `text`
    const char *text;
    size_t text_size;
    bool skips_directives;
    bool wants_all; // every declaration, and not only the offers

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

// A name, a number or one other character, which for a literal is its quote. Empty at the end.
static const char *next_token(Scanner *scanner) {
    do {
        while (isspace((unsigned char)peek(scanner)) || *scanner->at == '\\')
            scanner->at++;
    } while (skip_aside(scanner));
    char token[LONGEST_NAME] = {peek(scanner)};
    size_t length = 1;
    if (token[0] && !skip_literal(scanner)) {
        scanner->at++;
        for (; is_word_character(token[0]) && is_word_character(peek(scanner)); scanner->at++)
            if (length < sizeof token)
                token[length++] = *scanner->at;
    }
    return text_copy(token, length);
}

// A declaration from its `template` to the `;` or `{`, without what stands in parentheses.
typedef struct {
    Strings tokens;
    bool is_kernel;
    bool has_body;
} Head;

// Whether a brace opens the function's body. That of `k<S{1}>` does not. That of
// `operator<(S) const {` does, despite the open bracket.
static bool opens_body(Head head, int open_brackets) {
    const char *last = head.tokens.count ? head.tokens.items[head.tokens.count - 1] : "";
    return open_brackets <= 0 || *last == '(' || words_match(last, "const noexcept");
}

// `__global__` is `__attribute__((global))` after gcc, and `__declspec(__global__)` after cl.exe.
static Head read_head(Scanner *scanner, const char *token, int open_brackets) {
    Head head = {0};
    int depth = 0;
    int attribute_depth = -1;
    for (; *token && *token != ';'; token = next_token(scanner)) {
        if ((head.has_body = *token == '{' && depth <= 0 && opens_body(head, open_brackets)))
            break;
        if (depth <= 0) {
            strings_push(&head.tokens, token);
            open_brackets += (*token == '<') - (*token == '>' && open_brackets);
        }
        depth += (*token == '(') - (*token == ')');
        if (text_equal(token, "__attribute__"))
            attribute_depth = depth + 2;
        else if (*token == ')' && depth + 2 <= attribute_depth)
            attribute_depth = -1;
        head.is_kernel |= text_equal(token, "__global__") ||
                          (depth == attribute_depth && text_equal(token, "global"));
    }
    return head;
}

// The place of the parenthesis that opens the function's parameters, or 0.
static size_t find_parameters(Strings tokens) {
    static const char not_names[] =
        "__attribute__ __declspec __launch_bounds__ decltype noexcept requires throw ( & |";
    size_t found = 0;
    for (size_t i = 1; i < tokens.count; i++) {
        if (*tokens.items[i] == '(' && !words_match(tokens.items[i - 1], not_names))
            found = i;
        // A trailing return type follows.
        if (*tokens.items[i] == '-' && found &&
            strings_contain((Strings){tokens.items, found, 0}, "auto"))
            break;
    }
    return found;
}

static Kernel kernel_of(Head head, KernelKind kind) {
    size_t end = find_parameters(head.tokens);
    size_t start = end;
    for (int open_brackets = 0; start > 1; start--) {
        char c = *head.tokens.items[start - 1];
        if (!open_brackets && c != '>')
            break;
        open_brackets += (c == '>') - (c == '<');
    }
    return (Kernel){kind, strings_contain(head.tokens, "static"),
                    start ? head.tokens.items[start - 1] : "",
                    text_join((Strings){head.tokens.items + start, end - start, 0}, "")};
}

// Reads what follows `template`.
static void read_declaration(Scanner *scanner, bool is_extern, Kernels *kernels) {
    ArenaMark before = arena_mark();
    KernelKind kind = is_extern ? KERNEL_DECLARATION : KERNEL_INSTANTIATION;
    const char *token = next_token(scanner);
    if (*token == '<') {
        token = next_token(scanner);
        kind = *token == '>' ? KERNEL_SPECIALISATION : KERNEL_TEMPLATE;
    }
    bool is_wanted = kind != KERNEL_TEMPLATE || scanner->wants_all;
    Head head = is_wanted ? read_head(scanner, token, kind == KERNEL_TEMPLATE) : (Head){0};
    if (head.is_kernel)
        VEC_PUSH(kernels, kernel_of(head, head.has_body || kind == KERNEL_INSTANTIATION
                                              ? kind
                                              : KERNEL_DECLARATION));
    else
        arena_release(before);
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

static bool follows_extern(const Scanner *scanner) {
    return !is_word_character(scanner->tail[0]) &&
           !memcmp(scanner->tail + 1, "extern", TAIL_SIZE - 1);
}

// `a.template f<int>()` is part of an expression.
static bool may_start_declaration(const Scanner *scanner) {
    const char *last_two = scanner->tail + TAIL_SIZE - 2;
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

static Scanner *open_scanner(ScanInput input) {
    Scanner *scanner = NEW(Scanner);
    *scanner = (Scanner){.file = input.path ? file_open(input.path, OPEN_READ, 0) : -1,
                         .text = input.text ? input.text : "",
                         .text_size = input.size,
                         .skips_directives = !input.is_raw};
    scanner->at = scanner->end = scanner->window + MARGIN;
    return scanner;
}

static void close_scanner(const Scanner *scanner) {
    if (scanner->file >= 0)
        file_close(scanner->file);
}

static Kernels scan(ScanInput input, bool wants_all) {
    Kernels kernels = {0};
    Scanner *scanner = open_scanner(input);
    scanner->wants_all = wants_all;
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
        if (starts_word && !is_word_character(peek(scanner)) && may_start_declaration(scanner))
            read_declaration(scanner, follows_extern(scanner), &kernels);
        memset(scanner->tail, ' ', TAIL_SIZE);
    }
    close_scanner(scanner);
    return kernels;
}

// Few files offer a kernel, and the first look can pass over nearly every template unread.
Kernels kernel_scan(ScanInput input) {
    Kernels explicit = scan(input, false);
    VEC_EACH (kernel, &explicit)
        if (kernel_is_offer(kernel))
            return scan(input, true);
    return (Kernels){0};
}

// A kernel's name before a parenthesis is not a use, since a launch has its <<< there. Every other
// appearance is one, unless it is a declaration's own.
bool kernel_scan_finds_use(ScanInput input, Kernels kernels) {
    Strings names = {0};
    VEC_EACH (kernel, &kernels)
        if (kernel->kind == KERNEL_TEMPLATE && !kernel->is_static)
            strings_push(&names, kernel->name);
    long uses = 0;
    VEC_EACH (kernel, &kernels)
        uses -= *kernel->arguments && strings_contain(names, kernel->name);
    Scanner *scanner = open_scanner(input);
    for (bool follows_name = false, more = true; more;) {
        ArenaMark before = arena_mark();
        const char *token = next_token(scanner);
        uses += follows_name && *token != '(';
        follows_name = strings_contain(names, token);
        more = *token;
        arena_release(before);
    }
    close_scanner(scanner);
    return uses > 0;
}
