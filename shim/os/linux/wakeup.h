#pragma once

struct Wakeup {
    int fifo;
};
