#include "recorder.h"

#include "cli/write.h"
#include "tui/document/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool recorder_open(struct recorder *recorder, const char *path)
{
    recorder->path = path;
    recorder->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0666);
    recorder->is_open = recorder->descriptor >= 0;
    recorder->size = 0;
    return recorder->is_open;
}

bool recorder_owns(const struct recorder *recorder, const char *path)
{
    return recorder->path && same_file(path, recorder->path);
}

static void stop(struct recorder *recorder)
{
    if (recorder->is_open && close(recorder->descriptor) != 0)
        recorder->failure = errno;
    recorder->is_open = false;
}

static void fail(struct recorder *recorder)
{
    recorder->failure = errno;
    stop(recorder);
}

void recorder_cut(struct recorder *recorder, size_t size)
{
    if (!recorder->is_open)
        return;
    recorder->size = size;
    if (ftruncate(recorder->descriptor, (off_t)size) != 0)
        fail(recorder);
}

/* All or nothing, so that the file is a good level even when the disk fills. */
static void add(struct recorder *recorder, const char *bytes, size_t size)
{
    if (!recorder->is_open)
        return;
    if (cli_write_all(recorder->descriptor, bytes, size)) {
        recorder->size += size;
        return;
    }
    recorder->failure = errno;
    recorder_cut(recorder, recorder->size);
    stop(recorder);
}

static bool back_up_take(struct recorder *recorder)
{
    stop(recorder);
    if (file_unused_number(recorder->path, recorder->kept) &&
        rename(recorder->path, recorder->kept) == 0)
        return true;
    recorder->kept[0] = '\0';
    return errno == ENOENT;
}

void recorder_begin(struct recorder *recorder, phys2d_text level)
{
    static const char heading[] = "\n# What the player did:\n";
    if (!recorder->path)
        return;
    bool used = recorder->size > 0 || !recorder->is_open;
    if (used && !(back_up_take(recorder) && recorder_open(recorder, recorder->path)))
        fail(recorder);
    add(recorder, level.bytes, level.size);
    add(recorder, heading, strlen(heading));
}

void recorder_write(struct recorder *recorder, double time, const char *action)
{
    if (!recorder->is_open)
        return;
    char digits[PHYS2D_NUMBER_SIZE];
    size_t size = phys2d_number_write(time, digits) + strlen(action) + sizeof "at  \n";
    char *line = malloc(size);
    if (!line) {
        fail(recorder);
        return;
    }
    format(line, size, "at %s %s\n", digits, action);
    add(recorder, line, size - 1);
    free(line);
}

void recorder_close(struct recorder *recorder)
{
    if (recorder->is_open && recorder->size == 0)
        unlink(recorder->path);
    stop(recorder);
}
