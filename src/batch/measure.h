/* The table that the command measure prints: a column for each quantity that a plot names. */
#ifndef BATCH_MEASURE_H
#define BATCH_MEASURE_H

#include <phys2d/measure.h>

/* Its text is the level's. */
struct column {
    const char *subject, *quantity;
};

/* A zeroed one is empty. */
struct columns {
    struct column *at;
    size_t count;
};

/* Lists each quantity once, in the order of the level's text. Fails with PHYS2D_ERR_MEMORY. */
phys2d_status columns_find(struct columns *columns, const phys2d_level *level);

/* A plotted counter whose name, such as "time" or "cue.x", is another column's title; or NULL. */
const char *columns_clashing_counter(const struct columns *columns);

void columns_print_header(const struct columns *columns);
void columns_print_row(const struct columns *columns, const phys2d_level *level);

void columns_free(struct columns *columns);

#endif
