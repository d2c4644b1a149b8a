#include "recovery.h"

#include "files.h"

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

static bool write_somewhere(const char *level_path, phys2d_text text, char path[PATH_SIZE])
{
    for (int place = 0; place < PLACE_COUNT; place++)
        if (path_in(place, level_path, count_in(place, level_path) + 1, path) &&
            file_save(path, text))
            return true;
    return false;
}

bool recovery_write(const char *level_path, phys2d_text text, const char *line_editor,
                    char path[PATH_SIZE])
{
    static const char label[] = "\n# Being typed: ";
    size_t size = text.size + sizeof label + strlen(line_editor) + 1;
    char *both = *line_editor ? malloc(size) : NULL;
    if (both) {
        memcpy(both, text.bytes, text.size);
        format(both + text.size, size - text.size, "%s%s\n", label, line_editor);
        text = (phys2d_text){both, size - 1};
    }
    bool written = write_somewhere(level_path, text, path);
    free(both);
    return written;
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
