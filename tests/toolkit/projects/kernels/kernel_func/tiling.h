#pragma once

struct Tiling {
    int length;
};
