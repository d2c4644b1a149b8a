#include "replace.h"

#include "cli/write.h"
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_STEM ".phys2d-save" /* then a dot, and the number of the process */

#ifdef __linux__
#include <sys/xattr.h>

/* Where the model has no access control list, the one inherited from the folder is removed. */
static bool copy_acl(int descriptor, const char *model)
{
    static const char name[] = "system.posix_acl_access";
    char list[1 << 16]; /* the most that an attribute holds */
    ssize_t size = getxattr(model, name, list, sizeof list);
    if (size >= 0)
        return fsetxattr(descriptor, name, list, (size_t)size, 0) == 0;
    fremovexattr(descriptor, name);
    return true;
}
#else
static bool copy_acl(int descriptor, const char *model)
{
    (void)descriptor;
    (void)model;
    return true;
}
#endif

/* Only root may give a file away, but anyone may give it to a group of their own. A file system
 * without owners refuses both, and has one group for every file. */
static bool copy_group(int descriptor, const struct stat *old)
{
    struct stat fresh;
    return fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
           fchown(descriptor, (uid_t)-1, old->st_gid) == 0 ||
           (fstat(descriptor, &fresh) == 0 && fresh.st_gid == old->st_gid);
}

/* If the group cannot be kept, the new one gets no more than everybody has. If the owner changes
 * too, only everybody's permissions are left to the author, so those must allow writing. */
static bool copy_permissions(int descriptor, const char *model, const struct stat *old)
{
    mode_t mode = old->st_mode & 0777;
    if (!copy_group(descriptor, old)) {
        errno = EPERM;
        if (old->st_uid != geteuid() && !(mode & S_IWOTH))
            return false;
        mode &= (mode_t)(S_IRWXU | (mode & S_IRWXO) << 3 | S_IRWXO);
    }
    if (!copy_acl(descriptor, model))
        return false;
    fchmod(descriptor, mode); /* not every file system has modes */
    return true;
}

/* `old` is NULL for a new file, which takes its permissions from the umask and the folder. */
static bool write_temporary(const char *path, phys2d_text text, const char *model,
                            const struct stat *old)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, old ? 0600 : 0666);
    if (descriptor < 0)
        return false;
    bool written = (!old || copy_permissions(descriptor, model, old)) &&
                   cli_write_all(descriptor, text.bytes, text.size) && fsync(descriptor) == 0;
    int reason = errno;
    if (close(descriptor) != 0)
        return false;
    errno = reason;
    return written;
}

/* Removes what a killed save left. A save that another host has under way in a shared folder looks
 * the same; its rename then fails, and the old file stays. */
static void remove_if_abandoned(void *context, const char *path, int process)
{
    (void)context;
    if (process == getpid() || (kill(process, 0) != 0 && errno == ESRCH))
        unlink(path);
}

static void sync_folder(const char *path)
{
    char folder[PATH_SIZE];
    int descriptor = file_beside(path, ".", folder) ? open(folder, O_RDONLY) : -1;
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

/* A rename would replace a read-only file or a device without complaint. */
static bool may_replace(const char *path, const struct stat *status)
{
    errno = S_ISDIR(status->st_mode) ? EISDIR : ENOTSUP;
    return S_ISREG(status->st_mode) && access(path, W_OK) == 0;
}

/* A symbolic link that leads nowhere is refused, since the rename would put a file in its place. */
static bool replace(const char *path, phys2d_text text, const char *model)
{
    struct stat old;
    char temporary[PATH_SIZE];
    bool exists = stat(model, &old) == 0;
    if (!(exists ? may_replace(model, &old) : errno == ENOENT && !file_exists(model)) ||
        !file_beside(path, TEMPORARY_STEM, temporary))
        return false;
    file_each_numbered(temporary, remove_if_abandoned, NULL);
    errno = ENAMETOOLONG;
    if (!append(temporary, sizeof temporary, ".%ld", (long)getpid()))
        return false;
    if (write_temporary(temporary, text, model, exists ? &old : NULL) &&
        rename(temporary, path) == 0) {
        sync_folder(path);
        return true;
    }
    int reason = errno;
    unlink(temporary);
    errno = reason;
    return false;
}

bool file_save_like(const char *path, phys2d_text text, const char *model)
{
    char *target = realpath(path, NULL);
    bool saved = replace(target ? target : path, text, model);
    int reason = errno;
    free(target);
    errno = reason;
    return saved;
}

bool file_save(const char *path, phys2d_text text)
{
    return file_save_like(path, text, path);
}
