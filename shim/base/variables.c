#include "base/variables.h"

#include <string.h>
#include <uv.h>

#include "base/text.h"

Strings variables_named(const char *prefix) {
    uv_env_item_t *all = NULL;
    int count = 0;
    uv_os_environ(&all, &count);
    Strings names = {0};
    for (int i = 0; i < count; i++)
        if (text_starts_with(all[i].name, prefix))
            strings_push(&names, text_copy(all[i].name, strlen(all[i].name)));
    uv_os_free_environ(all, count);
    return names;
}
