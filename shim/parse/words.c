#include "parse/words.h"

#include <string.h>

static const char open_quote[] = "a double quote is not closed";

// Old toolkits group on square brackets and delete them, in ways that argv cannot express.
static const char *check_brackets(const char *text, Dialect dialect) {
    unsigned version = version_number(dialect.cuda);
    bool is_old = version && version < VERSION(12, 4);
    return is_old && strchr(text, '[') ? "CUDA before 12.4 gives [ a meaning of its own here"
                                       : NULL;
}

// On Windows a backslash is part of a path, except before a quote.
static bool is_escape(const char *c, Platform platform) {
    return *c == '\\' && (platform != PLATFORM_WINDOWS || c[1] == '"');
}

// The second pass over a file's word: quotes go, unless a backslash has survived before them.
static const char *finish_file_word(Buffer word) {
    size_t length = 0;
    char previous = '\0';
    VEC_EACH (c, &word) {
        char current = *c;
        if (current != '"' || previous == '\\')
            word.items[length++] = current;
        previous = current;
    }
    while (length && word.items[length - 1] == ' ')
        length--;
    return text_copy(buffer_text(word), length);
}

const char *words_from_file(const char *text, Dialect dialect, Strings *words) {
    static const char spaces[] = " \t\r\n";
    Buffer word = {0};
    for (const char *c = text; *(c += strspn(c, spaces));) {
        bool is_quoted = false;
        for (word.count = 0; *c && (is_quoted || !strchr(spaces, *c)); c++) {
            if (*c == '"')
                is_quoted = !is_quoted;
            else if (is_escape(c, dialect.platform) && !*++c)
                return "it ends with a backslash";
            buffer_add(&word, c, 1);
        }
        if (is_quoted)
            return open_quote;
        strings_push(words, finish_file_word(word));
    }
    return check_brackets(text, dialect);
}

const char *words_from_environment(const char *text, Dialect dialect, Strings *words) {
    for (const char *c = text; *(c += strspn(c, " \t"));) {
        const char *start = c;
        bool is_quoted = false;
        for (; *c && (is_quoted || (*c != ' ' && *c != '\t')); c++)
            is_quoted ^= *c == '"';
        if (is_quoted)
            return open_quote;
        strings_push(words, text_copy(start, (size_t)(c - start)));
    }
    return check_brackets(text, dialect);
}

const char *words_quote_for_file(const char *word, Platform platform) {
    Buffer quoted = {0};
    buffer_add_text(&quoted, "\"");
    for (const char *c = word; *c; c++) {
        if (*c == '"' || is_escape(c, platform))
            buffer_add_text(&quoted, "\\");
        buffer_add(&quoted, c, 1);
    }
    buffer_add_text(&quoted, "\"");
    Strings read_back = {0};
    bool survives = !words_from_file(quoted.items, (Dialect){.platform = platform}, &read_back) &&
                    read_back.count == 1 && text_equal(read_back.items[0], word);
    return survives ? quoted.items : NULL;
}

Strings list_split(const char *list, Platform platform) {
    Strings items = {0};
    for (const char *c = list; *(c += strspn(c, ","));) {
        const char *start = c;
        for (bool is_quoted = false; *c && (is_quoted || *c != ','); c++) {
            if (*c == '"')
                is_quoted = !is_quoted;
            else if (is_escape(c, platform) && c[1])
                c++;
        }
        strings_push(&items, text_copy(start, (size_t)(c - start)));
    }
    return items;
}

const char *list_unquote(const char *item) {
    return strchr(item, '"') ? text_join(text_split(item, "\""), "") : item;
}
