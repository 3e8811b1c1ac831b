#include "facts/surroundings.h"

#include "state/folder.h"

const Surroundings real_surroundings = {
    env_get,        env_working_folder, file_is_regular, folder_is_writable,
    file_real_path, file_read,          state_folder};
