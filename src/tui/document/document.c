#include "document.h"

#include "cli/levels.h"
#include "replace.h"
#include "statements.h"

#include <errno.h>
#include <string.h>

static const size_t undo_budget = (size_t)64 << 20; /* bytes */

phys2d_text document_text(const struct document *document)
{
    return document->versions[document->current];
}

bool document_is_edited(const struct document *document)
{
    return document->level && !same_text(document_text(document), document->saved);
}

static void drop_versions_from(struct document *document, size_t first)
{
    while (document->version_count > first)
        text_drop(&document->versions[--document->version_count]);
}

void document_free(struct document *document)
{
    drop_versions_from(document, 0);
    text_drop(&document->saved);
    phys2d_level_destroy(document->level);
    document->level = NULL;
}

static void set_level(struct document *document, phys2d_level *level)
{
    phys2d_level_destroy(document->level);
    document->level = level;
    document->revision++;
    document->is_interim = false;
}

void untitled_path(char path[PATH_SIZE])
{
    format(path, PATH_SIZE, "untitled.txt");
    for (int number = 2; file_exists(path); number++)
        format(path, PATH_SIZE, "untitled-%d.txt", number);
}

/* Takes over the text. The next poll of the file reads it, in case it changed meanwhile. */
static void note_saved(struct document *document, phys2d_text text)
{
    text_drop(&document->saved);
    document->saved = text;
    document->seen = document->settling = (struct stamp){0};
    document->outdated = false;
}

bool document_adopt(struct document *document, const char *path, phys2d_level *level,
                    phys2d_text text)
{
    phys2d_text version = text_copy(text), saved = text_copy(text);
    if (!version.bytes || !saved.bytes) {
        text_drop(&version);
        text_drop(&saved);
        phys2d_level_destroy(level);
        return false;
    }
    drop_versions_from(document, 0);
    document->current = 0;
    document->versions[document->version_count++] = version;
    note_saved(document, saved);
    set_level(document, level);
    document->has_file = strcmp(path, "-") != 0 && file_stamp(path).size > 0;
    if (document->has_file)
        format(document->path, PATH_SIZE, "%s", path);
    else
        untitled_path(document->path);
    return true;
}

bool document_open(struct document *document, const char *path, struct problem *problem)
{
    phys2d_level *level = NULL;
    phys2d_text text = {0};
    problem_clear(problem);
    bool opened = cli_open_level(path, &level, &text, problem_record, problem) &&
                  document_adopt(document, path, level, text);
    phys2d_text_free(&text);
    return opened;
}

static phys2d_level *read_level(phys2d_text text, struct problem *problem)
{
    phys2d_level *level = NULL;
    problem_clear(problem);
    return phys2d_level_read(text, &level, problem_record, problem) == PHYS2D_OK ? level : NULL;
}

bool document_begin(struct document *document, bool has_gravity, struct problem *problem)
{
    const char *blank = has_gravity ? "title Untitled\nworld 16 9 gravity=0,-9.81\n"
                                    : "title Untitled\nworld 16 9\n";
    phys2d_text text = {blank, strlen(blank)};
    phys2d_level *level = read_level(text, problem);
    return level && document_adopt(document, "-", level, text);
}

static bool holds_too_much(const struct document *document)
{
    size_t bytes = 0;
    for (size_t i = 0; i < document->version_count; i++)
        bytes += document->versions[i].size;
    return document->version_count > MAX_VERSIONS || bytes > undo_budget;
}

static void add_version(struct document *document, phys2d_text text, bool merge)
{
    phys2d_text *versions = document->versions;
    drop_versions_from(document, document->current + (merge && document->current > 0 ? 0 : 1));
    versions[document->version_count++] = text;
    while (document->version_count > 2 && holds_too_much(document)) {
        text_drop(&versions[0]);
        memmove(versions, versions + 1, --document->version_count * sizeof *versions);
    }
    document->current = document->version_count - 1;
}

bool document_change(struct document *document, phys2d_text text, bool merge,
                     struct problem *problem)
{
    if (same_text(text, document_text(document)))
        return true;
    phys2d_level *level = read_level(text, problem);
    if (!level) {
        problem_quote(problem, document_text(document), text);
        return false;
    }
    phys2d_text version = text_copy(text);
    if (!version.bytes) {
        phys2d_level_destroy(level);
        return false;
    }
    add_version(document, version, merge || document->is_interim);
    set_level(document, level);
    return true;
}

bool document_undo(struct document *document, bool redo)
{
    if (redo ? document->current + 1 == document->version_count : document->current == 0)
        return false;
    size_t wanted = redo ? document->current + 1 : document->current - 1;
    struct problem problem;
    phys2d_level *level = read_level(document->versions[wanted], &problem);
    if (!level)
        return false;
    document->current = wanted;
    set_level(document, level);
    return true;
}

static bool load(const struct document *document, phys2d_text *text, struct problem *problem)
{
    problem_clear(problem);
    if (file_load(document->path, text))
        return true;
    format(problem->message, MESSAGE_SIZE, "cannot be read: %s", strerror(errno));
    return false;
}

static bool accept_from_disk(struct document *document, phys2d_text text, struct problem *problem)
{
    phys2d_text saved = text_copy(text);
    if (!saved.bytes || !document_change(document, text, false, problem)) {
        text_drop(&saved);
        return false;
    }
    note_saved(document, saved);
    return true;
}

bool document_reload(struct document *document, struct problem *problem)
{
    phys2d_text text = {0};
    bool loaded = load(document, &text, problem) && accept_from_disk(document, text, problem);
    phys2d_text_free(&text);
    return loaded;
}

/* A change counts once two polls agree, so that half a file is not taken for the whole. */
static bool has_changed(struct document *document)
{
    struct stamp stamp = file_stamp(document->path);
    bool settled = same_stamp(stamp, document->settling);
    document->settling = stamp;
    if (!settled || same_stamp(stamp, (struct stamp){0}))
        return false;
    bool changed = !same_stamp(stamp, document->seen);
    document->seen = stamp;
    return changed || (document->outdated && !document_is_edited(document));
}

static enum disk_change judge(struct document *document, phys2d_text text, struct problem *problem)
{
    if (same_text(text, document->saved))
        return DISK_AS_SAVED;
    document->outdated = document_is_edited(document);
    if (document->outdated)
        return DISK_CONFLICT;
    return accept_from_disk(document, text, problem) ? DISK_LOADED : DISK_BAD;
}

enum disk_change document_watch(struct document *document, struct problem *problem)
{
    if (!document->level || !document->has_file || !has_changed(document))
        return DISK_QUIET;
    document->outdated = false;
    phys2d_text text = {0};
    enum disk_change news =
        load(document, &text, problem) ? judge(document, text, problem) : DISK_BAD;
    phys2d_text_free(&text);
    return news;
}

static bool back_up_foreign_changes(const struct document *document, char kept[PATH_SIZE])
{
    phys2d_text theirs = {0};
    bool foreign = file_stamp(document->path).size > 0 && file_load(document->path, &theirs) &&
                   !same_text(theirs, document->saved) &&
                   !same_text(theirs, document_text(document));
    bool safe = !foreign || (file_unused_number(document->path, kept) &&
                             file_save_like(kept, theirs, document->path));
    int reason = errno;
    phys2d_text_free(&theirs);
    errno = reason;
    return safe;
}

bool document_save(struct document *document, const char *path, char kept[PATH_SIZE])
{
    kept[0] = '\0';
    if (document->has_file && same_file(path, document->path) &&
        !back_up_foreign_changes(document, kept))
        return false;
    phys2d_text saved = text_copy(document_text(document));
    if (!saved.bytes || !file_save(path, saved)) {
        int reason = errno;
        text_drop(&saved);
        errno = reason;
        return false;
    }
    format(document->path, PATH_SIZE, "%s", path);
    document->has_file = true;
    note_saved(document, saved);
    return true;
}
