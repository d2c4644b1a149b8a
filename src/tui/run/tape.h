/* A recording: the level's text, and then each input as an `at` line, written as it happens.
 * A zeroed tape records nothing, and so does one that has failed, until its next take. */
#ifndef TUI_TAPE_H
#define TUI_TAPE_H

#include "tui/basics.h"

struct tape {
    const char *path;
    int descriptor;
    bool rolling;
    size_t size; /* bytes in this take */
    int failure; /* the errno of the last failure, or 0 */
};

/* Makes the file. Fails, with the reason in errno, if it exists. */
bool tape_open(struct tape *tape, const char *path);

/* Begins a take, and keeps the one before it as PATH.1, PATH.2 and so on. */
void tape_begin(struct tape *tape, phys2d_text level);

void tape_write(struct tape *tape, double time, const char *action);

/* Drops what was written after the take had this size. */
void tape_cut(struct tape *tape, size_t size);

/* Also removes the file if no take ever began. */
void tape_close(struct tape *tape);

#endif
