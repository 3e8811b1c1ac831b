#include "base/json.h"

static void keep(void *memory) {
    (void)memory;
}

void json_use_arena(void) {
    json_set_alloc_funcs(arena_alloc, keep);
}

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    Buffer plain = {0};
    for (; *text; text++)
        buffer_add_text(&plain, *text & 0x80 ? "\xEF\xBF\xBD" : (char[]){*text, '\0'});
    return json_string(plain.items);
}

json_t *json_texts(Strings texts) {
    json_t *array = json_array();
    VEC_EACH (text, &texts)
        json_array_append_new(array, json_text(*text));
    return array;
}
