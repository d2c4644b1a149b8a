/* The levels to pick from: the shipped ones by kind, then those in the present folder and its
 * levels/, and then the recovery files of all three. */
#ifndef TUI_CATALOG_H
#define TUI_CATALOG_H

#include "tui/basics.h"

enum { TITLE_SIZE = 256 };

/* A game can be won, and an experiment has a plot. */
enum section {
    SECTION_GAMES,
    SECTION_EXPERIMENTS,
    SECTION_SHOWPIECES,
    SECTION_LOCAL,
    SECTION_RECOVERED
};

struct entry {
    char *path;
    char title[TITLE_SIZE];
    int folder; /* 0 for a shipped level */
    enum section section;
    size_t row; /* in a list where each section has a row for its heading */
};

struct catalog {
    struct entry *entries;
    size_t count, capacity;
};

/* Leaves out whatever cannot be read. `program` is argv[0]. */
void catalog_scan(struct catalog *catalog, const char *program);
void catalog_free(struct catalog *catalog);

#endif
