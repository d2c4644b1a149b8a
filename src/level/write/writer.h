/* What the parts of saving share. */
#ifndef P2_WRITER_H
#define P2_WRITER_H

#include "level/level.h"

struct p2_writer {
    const phys2d_world *world;
    struct p2_buffer text;
    struct p2_statement statement; /* scratch */
};

#endif
