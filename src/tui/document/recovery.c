#include "recovery.h"

#include "cli/write.h"
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BESIDE_LEVEL, PRESENT_FOLDER, HOME_FOLDER, TEMPORARY_FOLDER, PLACE_COUNT };

/* The length of a path, less the suffix and number if it is that of a recovery file. */
static int stem_length(const char *path)
{
    const char *suffix = strstr(file_name(path), RECOVERY_SUFFIX);
    const char *rest = suffix ? suffix + strlen(RECOVERY_SUFFIX) : NULL;
    return rest && !rest[strspn(rest, ".0123456789")] ? (int)(suffix - path) : (int)strlen(path);
}

/* The path of the nth recovery file, from 1, in a place. */
static bool path_in(int place, const char *level_path, int nth, char path[PATH_SIZE])
{
    const char *folder = getenv(place == HOME_FOLDER ? "HOME" : "TMPDIR");
    const char *name = place == BESIDE_LEVEL ? level_path : file_name(level_path);
    path[0] = '\0';
    if (place >= HOME_FOLDER)
        append(path, PATH_SIZE, "%s/", folder && *folder ? folder : "/tmp");
    return append(path, PATH_SIZE, "%.*s" RECOVERY_SUFFIX, stem_length(name), name) &&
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
    return cli_write_all(descriptor, text, strlen(text));
}

/* Each line is a comment, so that the file is a good level whatever was being typed. */
static bool write_typing(int descriptor, const char *typing)
{
    for (const char *lead = "\n# Being typed: "; *typing; lead = "# ") {
        size_t size = strcspn(typing, "\n");
        if (!write_string(descriptor, lead) || !cli_write_all(descriptor, typing, size) ||
            !write_string(descriptor, "\n"))
            return false;
        typing += size + (typing[size] == '\n');
    }
    return true;
}

/* Only its owner may read it, since the level may be private and the folder shared. */
static bool write_new_file(const char *path, phys2d_text text, const char *typing)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (descriptor < 0)
        return false;
    bool written = cli_write_all(descriptor, text.bytes, text.size) &&
                   write_typing(descriptor, typing) && fsync(descriptor) == 0;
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

struct search {
    bool is_shared; /* the folder may hold another user's file of the same name */
    struct stamp newest;
    char *path;
};

static void keep_if_newer(void *context, const char *path, int number)
{
    (void)number;
    struct search *search = context;
    struct stat status;
    if (stat(path, &status) != 0 || (search->is_shared && status.st_uid != geteuid()))
        return;
    struct stamp stamp = file_stamp(path), newest = search->newest;
    if (stamp.seconds > newest.seconds ||
        (stamp.seconds == newest.seconds && stamp.nanoseconds > newest.nanoseconds)) {
        search->newest = stamp;
        format(search->path, PATH_SIZE, "%s", path);
    }
}

bool recovery_find(const char *level_path, char path[PATH_SIZE])
{
    struct search search = {.path = path};
    path[0] = '\0';
    for (int place = 0; place < PLACE_COUNT && !path[0]; place++) {
        char first[PATH_SIZE];
        search.is_shared = place == TEMPORARY_FOLDER;
        if (path_in(place, level_path, 1, first)) {
            keep_if_newer(&search, first, 1);
            file_each_numbered(first, keep_if_newer, &search);
        }
    }
    return path[0] && !same_file(path, level_path);
}
