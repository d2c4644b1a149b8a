/* The levels to pick from: the shipped ones, then those in the present folder and its levels/. */
#ifndef TUI_CATALOG_H
#define TUI_CATALOG_H

#include "tui/basics.h"

enum { TITLE_SIZE = 256 };

struct entry {
    char *path;
    char title[TITLE_SIZE];
    int folder; /* 0 for a shipped level */
};

struct catalog {
    struct entry *entries;
    size_t count, capacity;
};

/* Leaves out whatever cannot be read. `program` is argv[0]. */
void catalog_scan(struct catalog *catalog, const char *program);
void catalog_free(struct catalog *catalog);

#endif
