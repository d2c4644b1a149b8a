#include "recovery.h"

#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BESIDE_LEVEL, PRESENT_FOLDER, HOME_FOLDER, TEMPORARY_FOLDER, PLACE_COUNT };

/* The path of the nth recovery file, from 1, in a place. */
static bool path_in(int place, const char *level_path, int nth, char path[PATH_SIZE])
{
    const char *folder = getenv(place == HOME_FOLDER ? "HOME" : "TMPDIR");
    const char *name = place == BESIDE_LEVEL ? level_path : file_name(level_path);
    path[0] = '\0';
    if (place >= HOME_FOLDER)
        append(path, PATH_SIZE, "%s/", folder && *folder ? folder : "/tmp");
    return append(path, PATH_SIZE, "%s" RECOVERY_SUFFIX, name) &&
           (nth == 1 || append(path, PATH_SIZE, ".%d", nth));
}

static int count_in(int place, const char *level_path)
{
    char path[PATH_SIZE];
    int count = 0;
    while (path_in(place, level_path, count + 1, path) && file_exists(path))
        count++;
    return count;
}

static bool write_string(int descriptor, const char *text)
{
    return file_write_all(descriptor, text, strlen(text));
}

static bool write_new_file(const char *path, phys2d_text text, const char *typing)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor < 0)
        return false;
    bool written = file_write_all(descriptor, text.bytes, text.size);
    if (written && *typing)
        written = write_string(descriptor, "\n# Being typed: ") &&
                  write_string(descriptor, typing) && write_string(descriptor, "\n");
    written = written && fsync(descriptor) == 0;
    int reason = errno;
    close(descriptor);
    if (!written)
        unlink(path);
    errno = reason;
    return written;
}

bool recovery_write(const char *level_path, phys2d_text text, const char *typing,
                    char path[PATH_SIZE])
{
    for (int place = 0; place < PLACE_COUNT; place++)
        if (path_in(place, level_path, count_in(place, level_path) + 1, path) &&
            write_new_file(path, text, typing))
            return true;
    return false;
}

/* A shared folder may hold another user's file of the same name. */
static bool is_ours(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid();
}

bool recovery_find(const char *level_path, char path[PATH_SIZE])
{
    for (int place = 0; place < PLACE_COUNT; place++) {
        for (int nth = count_in(place, level_path); nth > 0; nth--)
            if (path_in(place, level_path, nth, path) &&
                (place != TEMPORARY_FOLDER || is_ours(path)))
                return true;
    }
    return false;
}
