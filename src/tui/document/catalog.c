#include "catalog.h"

#include "cli/levels.h"
#include "files.h"
#include "recovery.h"
#include "statements.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char first_level[] = "box.txt";

/* Bytes. A larger file is listed unread, so that the list opens at once. */
enum { LARGEST_SKIMMED = 1 << 20 };

static bool is_named_as_level(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return name[0] != '.' && suffix &&
           (strcasecmp(suffix, ".txt") == 0 || strstr(name, RECOVERY_SUFFIX));
}

static enum section section_of(phys2d_text text)
{
    for (struct line_walk walk = lines_of(text); walk_on(&walk);)
        if (!statement_is(walk.start, "about") && !statement_is(walk.start, "title") &&
            (statement_has_option(walk.start, "goal") || statement_has_option(walk.start, "win")))
            return SECTION_GAMES;
    bool measures = statement_find(text, "plot") || statement_find(text, "histogram");
    return measures ? SECTION_EXPERIMENTS : SECTION_SHOWPIECES;
}

/* Any text file might be a level. One that has a world or a map is taken for one. */
static bool skim(const char *path, struct entry *entry)
{
    uint64_t size = file_stamp(path).size;
    phys2d_text text = {0};
    if (size == 0 || size > LARGEST_SKIMMED || !file_load(path, &text))
        return size > LARGEST_SKIMMED;
    char statement[MESSAGE_SIZE];
    if (statement_on(text, statement_find(text, "title"), statement, sizeof statement)) {
        const char *words = statement + strcspn(statement, " ");
        format(entry->title, TITLE_SIZE, "%s", words + strspn(words, " "));
    }
    if (entry->folder == 0)
        entry->section = section_of(text);
    bool is_level = statement_find(text, "world") || statement_find(text, "map");
    phys2d_text_free(&text);
    return is_level;
}

static void consider(struct catalog *catalog, const char *path, int folder)
{
    struct entry entry = {.folder = folder, .section = folder ? SECTION_LOCAL : SECTION_SHOWPIECES};
    if (!skim(path, &entry))
        return;
    if (strstr(file_name(path), RECOVERY_SUFFIX))
        entry.section = SECTION_RECOVERED;
    struct entry *entries =
        with_room(catalog->entries, catalog->count, &catalog->capacity, sizeof entry);
    if (!entries)
        return;
    catalog->entries = entries;
    entry.path = strdup(path);
    if (entry.path)
        entries[catalog->count++] = entry;
}

static void scan_folder(struct catalog *catalog, const char *folder, int number)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    bool here = strcmp(folder, ".") == 0;
    char path[PATH_SIZE];
    for (struct dirent *item; (item = readdir(listing));)
        if (is_named_as_level(item->d_name) &&
            format(path, sizeof path, "%s%s%s", here ? "" : folder, here ? "" : "/", item->d_name))
            consider(catalog, path, number);
    closedir(listing);
}

static bool comes_first(const struct entry *entry)
{
    return entry->folder == 0 && strcmp(file_name(entry->path), first_level) == 0;
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    if (a->section != b->section)
        return (int)a->section - (int)b->section;
    if (comes_first(a) != comes_first(b))
        return comes_first(a) ? -1 : 1;
    return a->folder != b->folder ? a->folder - b->folder : strcmp(a->path, b->path);
}

void catalog_scan(struct catalog *catalog, const char *program)
{
    static const char *const local[] = {".", "levels"};
    char shipped[CLI_PATH_SIZE] = "";
    catalog_free(catalog);
    if (cli_level_folder(program, shipped))
        scan_folder(catalog, shipped, 0);
    for (int i = 0; i < (int)COUNT(local); i++)
        if (!same_file(local[i], shipped))
            scan_folder(catalog, local[i], i + 1);
    if (catalog->count > 0)
        qsort(catalog->entries, catalog->count, sizeof *catalog->entries, compare_entries);
    for (size_t i = 0, row = 0; i < catalog->count; i++) {
        row += i == 0 || catalog->entries[i].section != catalog->entries[i - 1].section;
        catalog->entries[i].row = row++;
    }
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++)
        free(catalog->entries[i].path);
    free(catalog->entries);
    *catalog = (struct catalog){0};
}
