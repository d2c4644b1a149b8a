/* A recording: the level's text, and then each input as an `at` line, written as it happens.
 * A zeroed recorder records nothing, and so does one that has failed, until its next take. */
#ifndef TUI_RECORDER_H
#define TUI_RECORDER_H

#include "tui/basics.h"

struct recorder {
    const char *path;
    char kept[PATH_SIZE]; /* where the take before this one is, or empty */
    int descriptor;
    bool is_open;
    size_t size; /* bytes in this take */
    int failure; /* the errno of the last failure, or 0 */
};

/* Makes the file. Fails, with the reason in errno, if it exists. */
bool recorder_open(struct recorder *recorder, const char *path);

/* True if the path leads to the present take. */
bool recorder_owns(const struct recorder *recorder, const char *path);

/* Begins a take, and keeps the one before it as PATH.1, PATH.2 and so on. */
void recorder_begin(struct recorder *recorder, phys2d_text level);

void recorder_write(struct recorder *recorder, double time, const char *action);

/* Drops what was written after the take had this size. */
void recorder_cut(struct recorder *recorder, size_t size);

/* Also removes the file if no take ever began. */
void recorder_close(struct recorder *recorder);

#endif
