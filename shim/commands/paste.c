// Writes a command as one line that a user can paste into a shell.
#include "base/windows_path.h"
#include "commands/explain.h"

static bool is_plain_for_sh(const char *word) {
    for (const char *c = word; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("%+,-./:=@_", *c))
            return false;
    return *word && *word != '='; // zsh expands =name
}

// A terminal would act on a control character, so printf makes it. That cannot make a newline.
static const char *quote_for_sh(const char *word) {
    if (is_plain_for_sh(word))
        return word;
    Buffer quoted = {0};
    buffer_add_text(&quoted, "'");
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            buffer_add_text(&quoted, "'\\''");
        else if (iscntrl((unsigned char)*c) && *c != '\n')
            buffer_format(&quoted, "'\"$(printf '\\%03o')\"'", *c);
        else
            buffer_add(&quoted, c, 1);
    }
    buffer_add_text(&quoted, "'");
    return quoted.items;
}

static const char *for_sh(Variables environment, Strings argv) {
    Strings words = environment.count ? STRINGS("env") : (Strings){0};
    VEC_EACH (variable, &environment)
        if (!variable->value)
            strings_append(&words, STRINGS("-u", variable->name));
    VEC_EACH (variable, &environment)
        if (variable->value)
            strings_push(&words, text_format("%s=%s", variable->name, variable->value));
    strings_append(&words, argv);
    VEC_EACH (word, &words)
        *word = quote_for_sh(*word);
    return text_join(words, " ");
}

static const char cmd_specials[] = "\"%!^&|<>()";

// cmd expands %NAME% even inside quotes, so the quotes are escaped too, and it sees none.
static const char *escape_for_cmd(const char *text) {
    return text_escape(text, cmd_specials, "^");
}

static const char *for_cmd(Variables environment, Strings argv) {
    Buffer line = {0};
    VEC_EACH (variable, &environment)
        buffer_format(&line, "set %s=%s& ", variable->name,
                      escape_for_cmd(variable->value ? variable->value : ""));
    // cmd itself reads the program's name, so that keeps real quotes.
    const char *program = argv.items[0];
    bool needs_quotes = strpbrk(program, cmd_specials) || strpbrk(program, " ,;=/");
    buffer_add_text(&line, needs_quotes ? windows_quote_always(program) : program);
    Strings arguments = strings_after(argv, 1);
    VEC_EACH (word, &arguments) {
        const char *quoted = windows_quote(*word);
        buffer_format(&line, " %s", strpbrk(*word, cmd_specials) ? escape_for_cmd(quoted) : quoted);
    }
    VEC_EACH (c, &line)
        if (iscntrl((unsigned char)*c))
            return "rem cmd cannot hold this command's control characters; see --explain=json";
    return line.items;
}

const char *paste_command(Variables environment, Strings argv, Platform platform) {
    return platform == PLATFORM_WINDOWS ? for_cmd(environment, argv) : for_sh(environment, argv);
}
