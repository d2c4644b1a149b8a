/* Naming, finding and reading files. What fails leaves its reason in errno. */
#ifndef TUI_FILES_H
#define TUI_FILES_H

#include "tui/basics.h"

/* Enough about a regular file to tell that it has changed. All zero if there is none. */
struct stamp {
    uint64_t device, inode, size, seconds, nanoseconds;
};

struct stamp file_stamp(const char *path);
bool same_stamp(struct stamp a, struct stamp b);
bool file_exists(const char *path);
bool same_file(const char *a, const char *b);

/* The last part of a path. */
const char *file_name(const char *path);

/* The path of a name in the same folder. */
bool file_beside(const char *path, const char *name, char result[PATH_SIZE]);

/* Visits each of PATH.1, PATH.2 and so on that exists, in no particular order. */
typedef void file_visitor(void *context, const char *path, int number);
void file_each_numbered(const char *path, file_visitor *visit, void *context);

/* The first of PATH.1, PATH.2 and so on that does not exist. */
bool file_unused_number(const char *path, char numbered[PATH_SIZE]);

/* The text is the library's, for phys2d_text_free. */
bool file_load(const char *path, phys2d_text *text);

#endif
