#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool file_write_all(int descriptor, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

/* The status that the new file should have. A rename would replace a read-only file or a device
 * without complaint, so those are refused here. */
static bool status_for(const char *path, struct stat *status)
{
    if (stat(path, status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        *status = (struct stat){.st_mode = 0666 & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
        return errno == ENOENT;
    }
    errno = S_ISDIR(status->st_mode) ? EISDIR : ENOTSUP;
    return S_ISREG(status->st_mode) && access(path, W_OK) == 0;
}

static bool fill_and_close(int descriptor, phys2d_text text, const struct stat *status)
{
    int owned = fchown(descriptor, status->st_uid, status->st_gid);
    (void)owned; /* not everyone may, and not every file system has owners or modes */
    fchmod(descriptor, status->st_mode & 0777);
    bool filled = file_write_all(descriptor, text.bytes, text.size) && fsync(descriptor) == 0;
    int reason = errno;
    if (close(descriptor) != 0)
        return false;
    errno = reason;
    return filled;
}

static bool beside(const char *path, const char *name, char result[PATH_SIZE])
{
    errno = ENAMETOOLONG;
    return format(result, PATH_SIZE, "%.*s%s", (int)(file_name(path) - path), path, name);
}

static void sync_folder(const char *path)
{
    char folder[PATH_SIZE];
    int descriptor = beside(path, ".", folder) ? open(folder, O_RDONLY) : -1;
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static bool replace(const char *path, phys2d_text text)
{
    struct stat status;
    char temporary[PATH_SIZE];
    if (!status_for(path, &status) || !beside(path, ".phys2d-XXXXXX", temporary))
        return false;
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    if (fill_and_close(descriptor, text, &status) && rename(temporary, path) == 0) {
        sync_folder(path);
        return true;
    }
    int reason = errno;
    unlink(temporary);
    errno = reason;
    return false;
}

bool file_save(const char *path, phys2d_text text)
{
    char *target = realpath(path, NULL);
    bool saved = replace(target ? target : path, text);
    int reason = errno;
    free(target);
    errno = reason;
    return saved;
}
