/* Measuring a level: the quantities, the plots that its text asks for, and their present values.
 *
 * A subject is the name of a body or of a group. With an empty subject, a quantity is the name of a
 * counter, or else one of the world's. Names are read in any ASCII case. */
#ifndef PHYS2D_MEASURE_H
#define PHYS2D_MEASURE_H

#include <phys2d/level.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A later release may add more. */
typedef struct phys2d_quantity {
    size_t struct_size;
    const char *name;
    const char *unit;          /* in ASCII, such as "m/s"; empty for a count */
    int64_t of_body, of_world; /* 1 if some bodies have it, and 1 if the world does */
} phys2d_quantity;

typedef enum phys2d_plot_kind {
    PHYS2D_CURVE = 0,    /* a plot statement */
    PHYS2D_HISTOGRAM = 1 /* a histogram statement */
} phys2d_plot_kind;

/* Its text lasts as long as the level. */
typedef struct phys2d_plot {
    size_t struct_size;
    int64_t kind; /* a phys2d_plot_kind */
    const char *subject;
    const char *quantity, *unit;
    const char *against, *against_unit; /* both empty for a plot against time */
} phys2d_plot;

typedef struct phys2d_sample {
    size_t struct_size;
    double value; /* for a group, the mean over its members; 0 if there are none */
    size_t count; /* of the values in that mean: 0 while the subject does not exist, or lacks the
                     quantity */
} phys2d_sample;

/* Each counts from 0, and fails with PHYS2D_ERR_RANGE past the last. */
PHYS2D_API phys2d_status phys2d_quantity_get(size_t index, phys2d_quantity *quantity);
PHYS2D_API phys2d_status phys2d_level_plot(const phys2d_level *level, size_t index,
                                           phys2d_plot *plot);

/* Measures any subject now, whether or not a plot names it; but only a level that plots some
 * impacts, or some force, has values for that quantity. Also stores the first `capacity` of the
 * members' own values, for a histogram; `values` may be NULL if that is 0. A group costs a pass
 * over all bodies, and nothing allocates. Fails with PHYS2D_ERR_NAME if there is no such quantity.
 */
PHYS2D_API phys2d_status phys2d_level_measure(const phys2d_level *level, const char *subject,
                                              const char *quantity, phys2d_sample *sample,
                                              double *values, size_t capacity);

/* A force is a mean over the ticks since the last call of this, or since the level was opened. It
 * keeps its value until the next step. The simulation is not affected. */
PHYS2D_API void phys2d_level_end_sample(phys2d_level *level);

#ifdef __cplusplus
}
#endif

#endif
