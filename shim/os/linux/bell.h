#pragma once

struct Bell {
    int fifo;
};
