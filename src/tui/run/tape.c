#include "tape.h"

#include "tui/document/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool tape_open(struct tape *tape, const char *path)
{
    tape->path = path;
    tape->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0666);
    tape->rolling = tape->descriptor >= 0;
    tape->size = 0;
    return tape->rolling;
}

static void stop(struct tape *tape)
{
    if (tape->rolling && close(tape->descriptor) != 0)
        tape->failure = errno;
    tape->rolling = false;
}

static void fail(struct tape *tape)
{
    tape->failure = errno;
    stop(tape);
}

void tape_cut(struct tape *tape, size_t size)
{
    if (!tape->rolling)
        return;
    tape->size = size;
    if (ftruncate(tape->descriptor, (off_t)size) != 0)
        fail(tape);
}

/* All or nothing, so that the file is a good level even when the disk fills. */
static void add(struct tape *tape, const char *bytes, size_t size)
{
    if (!tape->rolling)
        return;
    if (file_write_all(tape->descriptor, bytes, size)) {
        tape->size += size;
        return;
    }
    tape->failure = errno;
    tape_cut(tape, tape->size);
    stop(tape);
}

static bool shelve_take(struct tape *tape)
{
    char shelf[PATH_SIZE];
    stop(tape);
    return file_unused_number(tape->path, shelf) &&
           (rename(tape->path, shelf) == 0 || errno == ENOENT);
}

void tape_begin(struct tape *tape, phys2d_text level)
{
    static const char heading[] = "\n# What the player did:\n";
    if (!tape->path)
        return;
    bool used = tape->size > 0 || !tape->rolling;
    if (used && !(shelve_take(tape) && tape_open(tape, tape->path)))
        fail(tape);
    add(tape, level.bytes, level.size);
    add(tape, heading, strlen(heading));
}

void tape_write(struct tape *tape, double time, const char *action)
{
    if (!tape->rolling)
        return;
    char digits[PHYS2D_NUMBER_SIZE];
    size_t size = phys2d_number_write(time, digits) + strlen(action) + sizeof "at  \n";
    char *line = malloc(size);
    if (!line) {
        fail(tape);
        return;
    }
    format(line, size, "at %s %s\n", digits, action);
    add(tape, line, size - 1);
    free(line);
}

void tape_close(struct tape *tape)
{
    if (tape->rolling && tape->size == 0)
        unlink(tape->path);
    stop(tape);
}
