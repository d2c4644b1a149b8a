/* The level as a file: its text, that text's earlier versions, and what the disk holds.
 * Every version is a good level, because a change that the reader refuses is never made. */
#ifndef TUI_DOCUMENT_H
#define TUI_DOCUMENT_H

#include "files.h"
#include "problem.h"

enum { MAX_VERSIONS = 1000 };

struct document {
    char path[PATH_SIZE];
    bool has_file;       /* the path has been read or written, and is not just a suggestion */
    phys2d_level *level; /* the current version, read and never stepped; NULL for no document */
    uint64_t revision;   /* counts the changes of `level` */
    phys2d_text versions[MAX_VERSIONS + 1];
    size_t version_count, current;
    bool is_interim; /* the current version only prepares for a change, which will take its place */
    phys2d_text saved;     /* what the file held when it was last read or written */
    struct stamp seen;     /* the file when it was last read */
    struct stamp settling; /* the file at the last poll: a writer may still be at it */
    bool outdated;         /* the file has changed, and edits have kept it from being loaded */
};

enum disk_change {
    DISK_QUIET,
    DISK_AS_SAVED, /* the file changed, and holds what it held before */
    DISK_LOADED,
    DISK_BAD,     /* see the problem; the document is as it was */
    DISK_CONFLICT /* the file changed, but there are unsaved edits; the document is as it was */
};

/* Whatever takes a problem returns false, and changes nothing, if the text is no good level. */

/* Replaces the document with a text, and takes over the level read from it, even on failure. */
bool document_adopt(struct document *document, const char *path, phys2d_level *level,
                    phys2d_text text);

bool document_open(struct document *document, const char *path, struct problem *problem);

/* Replaces it with an empty world that has no file yet. */
bool document_begin(struct document *document, bool has_gravity, struct problem *problem);

void document_free(struct document *document);

/* The name that a level with no file would be given now. */
void untitled_path(char path[PATH_SIZE]);

phys2d_text document_text(const struct document *document);
bool document_is_edited(const struct document *document);

/* Makes a new version, or with `merge` amends the newest, so that one undo takes back both. */
bool document_change(struct document *document, phys2d_text text, bool merge,
                     struct problem *problem);

/* Goes one version back or on. False if there is none. */
bool document_undo(struct document *document, bool redo);

/* Loads the file as a new version. */
bool document_reload(struct document *document, struct problem *problem);

/* Call now and then. */
enum disk_change document_watch(struct document *document, struct problem *problem);

/* Saves under a path, which becomes the document's. If its own file holds changes made by someone
 * else, they are first backed up, under the name stored in `kept`, which is otherwise empty.
 * On failure errno says why. */
bool document_save(struct document *document, const char *path, char kept[PATH_SIZE]);

#endif
