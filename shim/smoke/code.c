#include "smoke/code.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "nvcc/target.h"

enum { MOST_CODES = 256 };

static Architecture read_code(const char *code) {
    const char *number = strchr(code, '_');
    return number ? architecture_read(number + 1) : (Architecture){0};
}

unsigned code_architecture(const char *code) {
    return read_code(code).number;
}

bool code_runs_on(const char *code, unsigned gpu, bool with_ptx) {
    if (text_equal(code, "native"))
        return true;
    Architecture built = read_code(code);
    bool is_ptx = text_starts_with(code, "compute_");
    if (!built.number || built.number > gpu || (is_ptx && !with_ptx))
        return false;
    if (built.suffix == 'a')
        return built.number == gpu;
    return (is_ptx && !built.suffix) || built.number / 10 == gpu / 10;
}

bool codes_run_on(Strings codes, unsigned gpu, bool with_ptx) {
    VEC_EACH (code, &codes)
        if (code_runs_on(*code, gpu, with_ptx))
            return true;
    return false;
}

static void add_code(const char *kind, const char *number, Strings *codes) {
    size_t length = strspn(number, "0123456789");
    if (length < 2 || length > 3)
        return;
    length += number[length] == 'a' || number[length] == 'f';
    if (isalnum((unsigned char)number[length]) || codes->count >= MOST_CODES)
        return;
    VEC_EACH (code, codes) {
        const char *known = text_after(*code, kind);
        if (known && !strncmp(known, number, length) && !known[length])
            return;
    }
    strings_push(codes, text_format("%s%.*s", kind, (int)length, number));
}

void codes_find(const char *text, Strings *codes) {
    for (const char *at = text; (at = strstr(at, "sm")); at += 2)
        if (at == text || !isalnum((unsigned char)at[-1]))
            add_code("sm_", at + 2 + (at[2] == '_'), codes);
    // In arch=compute_80,code=sm_80 the PTX is only a step on the way.
    for (const char *at = text; (at = strstr(at, "compute_")); at++) {
        const char *number = at + strlen("compute_");
        bool follows_arch = at - text >= 5 && !memcmp(at - 5, "arch=", 5);
        bool is_option = follows_arch && at - text >= 6 && at[-6] == '-';
        if (!follows_arch || is_option)
            add_code("compute_", number, codes);
    }
}
