// Growable arrays in the arena. A zeroed vector is empty, and a zeroed element always follows the
// last one pushed, so a Strings with anything in it is a valid argv.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type takes no parentheses */         \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// VEC_PUSH(&names, "x"), or VEC_PUSH(&points, (Point){1, 2}).
#define VEC_PUSH(vec, ...)                                                                         \
    do {                                                                                           \
        (vec)->items =                                                                             \
            vec_reserve((vec)->items, sizeof *(vec)->items, (vec)->count + 1, &(vec)->capacity);   \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                \
        (vec)->count++;                                                                            \
    } while (0)

// Makes room for `size` elements at once, which spares a long vector from being copied as it grows.
#define VEC_RESERVE(vec, size)                                                                     \
    ((vec)->items = vec_reserve((vec)->items, sizeof *(vec)->items, size, &(vec)->capacity))

// VEC_EACH (name, &names) puts(*name);  The body must not push to the same vector.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec)->items) *item = (vec)->items;                                           \
         item && item < (vec)->items + (vec)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define VEC_SORT(vec, compare) vec_sort((vec)->items, (vec)->count, sizeof *(vec)->items, compare)
// -1, 0 or 1, for a function that VEC_SORT calls.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *));
// Returns `items`, or a larger copy, with room for `count` elements and the zeroed one after them.
void *vec_reserve(void *items, size_t item_size, size_t count, size_t *capacity)
    __attribute__((returns_nonnull));

typedef VEC(const char *) Strings;

// STRINGS("a", "b")
#define STRINGS(...) strings_from((const char *const[]){__VA_ARGS__, NULL})

Strings strings_from(const char *const *null_terminated);
void strings_push(Strings *strings, const char *text);
void strings_append(Strings *strings, Strings more);
// A new vector, with the items of both.
Strings strings_concat(Strings first, Strings second);
// Appends it unless it is there already. True when it was new.
bool strings_add(Strings *strings, const char *text);
// Its place, or the count when it is not there.
size_t strings_find(Strings strings, const char *text);
bool strings_contain(Strings strings, const char *text);
// A view of all but the first `count`. Pushing to it makes a copy.
Strings strings_after(Strings strings, size_t count);
