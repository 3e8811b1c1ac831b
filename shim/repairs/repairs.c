#include "repairs/repairs.h"

const Rule repair_rules[] = {
    {0},
};
