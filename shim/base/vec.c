#include "base/vec.h"

#include "base/base.h"

void *vec_reserve(void *items, size_t item_size, size_t count, size_t *capacity) {
    if (items && count < *capacity)
        return items;
    // A first reservation is often the last, so only later ones leave room to spare.
    size_t grown = count < 4 ? 8 : items ? 2 * count : count + 1;
    void *copy = arena_alloc(grown * item_size);
    if (items)
        memcpy(copy, items, *capacity * item_size);
    *capacity = grown;
    return copy;
}

void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *)) {
    if (count) // An empty vector has no array, and qsort must not be given NULL.
        qsort(items, count, item_size, compare);
}

Strings strings_from(const char *const *null_terminated) {
    Strings strings = {0};
    for (; *null_terminated; null_terminated++)
        strings_push(&strings, *null_terminated);
    return strings;
}

void strings_push(Strings *strings, const char *text) {
    VEC_PUSH(strings, text);
}

void strings_append(Strings *strings, Strings more) {
    VEC_EACH (text, &more)
        strings_push(strings, *text);
}

Strings strings_concat(Strings first, Strings second) {
    Strings both = {0};
    VEC_RESERVE(&both, first.count + second.count);
    strings_append(&both, first);
    strings_append(&both, second);
    return both;
}

bool strings_add(Strings *strings, const char *text) {
    bool is_new = !strings_contain(*strings, text);
    if (is_new)
        strings_push(strings, text);
    return is_new;
}

size_t strings_find(Strings strings, const char *text) {
    size_t place = 0;
    while (place < strings.count && strcmp(strings.items[place], text) != 0)
        place++;
    return place;
}

bool strings_contain(Strings strings, const char *text) {
    return strings_find(strings, text) < strings.count;
}

Strings strings_after(Strings strings, size_t count) {
    if (count >= strings.count)
        return (Strings){0};
    size_t rest = strings.count - count;
    return (Strings){strings.items + count, rest, rest + 1};
}
