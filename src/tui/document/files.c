#include "files.h"

#include "cli/options.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

struct stamp file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct stamp){0};
    return (struct stamp){(uint64_t)status.st_dev, (uint64_t)status.st_ino,
                          (uint64_t)status.st_size, (uint64_t)status.st_ctime,
                          (uint64_t)status.st_ctim.tv_nsec};
}

bool same_stamp(struct stamp a, struct stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

bool file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool file_beside(const char *path, const char *name, char result[PATH_SIZE])
{
    errno = ENAMETOOLONG;
    return format(result, PATH_SIZE, "%.*s%s", (int)(file_name(path) - path), path, name);
}

void file_each_numbered(const char *path, file_visitor *visit, void *context)
{
    char found[PATH_SIZE];
    DIR *listing = file_beside(path, ".", found) ? opendir(found) : NULL;
    if (!listing)
        return;
    const char *stem = file_name(path);
    size_t length = strlen(stem);
    for (struct dirent *item; (item = readdir(listing));) {
        const char *name = item->d_name;
        int number = 0;
        if (strncmp(name, stem, length) == 0 && name[length] == '.' &&
            cli_whole_number(name + length + 1, 1, INT_MAX, &number) &&
            file_beside(path, name, found))
            visit(context, found, number);
    }
    closedir(listing);
}

bool file_unused_number(const char *path, char numbered[PATH_SIZE])
{
    for (unsigned number = 1; format(numbered, PATH_SIZE, "%s.%u", path, number); number++)
        if (!file_exists(numbered))
            return true;
    errno = ENAMETOOLONG;
    return false;
}

bool file_load(const char *path, phys2d_text *text)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return false;
    phys2d_status status = phys2d_text_load(stream, text);
    int reason = status == PHYS2D_ERR_IO ? errno : status == PHYS2D_ERR_LIMIT ? EFBIG : ENOMEM;
    (void)fclose(stream);
    errno = reason;
    return status == PHYS2D_OK;
}
