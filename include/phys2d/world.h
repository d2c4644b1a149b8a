/* A world: its settings, its clock, and what happened in its last tick.
 * One thread at a time may use a world; different worlds share nothing. */
#ifndef PHYS2D_WORLD_H
#define PHYS2D_WORLD_H

#include <phys2d/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from phys2d_settings_of. */
typedef struct phys2d_settings {
    size_t struct_size;
    phys2d_vec size;    /* m: the box from 0,0 to here */
    phys2d_vec gravity; /* m/s² */
    double floor;       /* friction of the table that a top-down world lies on */
    double drag;        /* kg/m: a force of drag times speed² against the motion */
    double bounce;      /* of the walls */
    double friction;    /* of the walls */
    double rate;        /* ticks a second */
    int64_t walls;      /* 1 for four segments named left, right, bottom and top; else 0 */
    int64_t sleep;      /* 1 to spare work on bodies at rest; else 0 */
    double attraction;  /* N m²/kg²: times m1 m2 / d², the pull of a ball that attracts */
} phys2d_settings;

typedef enum phys2d_event_kind {
    PHYS2D_IMPACT = 0,
    PHYS2D_ENTER = 1, /* a came to overlap the sensor b */
    PHYS2D_LEAVE = 2,
    PHYS2D_SNAP = 3 /* the link or joint b, which began at the body a, broke */
} phys2d_event_kind;

typedef struct phys2d_event {
    size_t struct_size;
    int64_t kind;                /* a phys2d_event_kind */
    double time;                 /* s since the world began: the moment within the tick */
    phys2d_id a, b;              /* a is a ball wherever one takes part; either may be gone */
    const char *a_name, *b_name; /* the world's; they last until the next add or step */
    phys2d_vec point;            /* m */
    double impulse;              /* N s, along the normal or the link; 0 for a sensor */
    phys2d_vec normal; /* of an impact, from a to b, and so along the impulse on b; else 0 */
} phys2d_event;

/* Totals since the world began. They depend only on the scene, and not on the number of threads,
 * but a later release may count differently for the same scene. */
typedef struct phys2d_counters {
    size_t struct_size;
    uint64_t substeps; /* of the constraint solver, summed over the islands */
    uint64_t impacts;  /* PHYS2D_IMPACT events */
    uint64_t islands;  /* sets of bodies that the constraint solver advanced together */

    /* Fall-backs: each trades accuracy for a bound on the work of a tick. */
    uint64_t inelastic_collapses; /* a bounce was given up because impacts came without end */
    uint64_t impact_zones;        /* motion was cut short so that nothing would cross */
    uint64_t substep_limits;      /* an island needed more substeps than the limit */
    uint64_t crowded_starts;      /* bodies laid in too dense a heap did not collide */

    /* A body that took the latest fall-back of each kind, or the zero id. It may have gone since.
     */
    phys2d_id inelastic_collapse_body, impact_zone_body, substep_limit_body, crowded_start_body;
} phys2d_counters;

/* Fills *settings, whose struct_size is set, with a level's defaults and a size of 1 by 1. */
PHYS2D_API phys2d_status phys2d_settings_defaults(phys2d_settings *settings);

static inline phys2d_settings phys2d_settings_of(double width, double height)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    (void)phys2d_settings_defaults(&settings);
    settings.size.x = width;
    settings.size.y = height;
    return settings;
}

/* Makes a world that holds only its walls. Fails with PHYS2D_ERR_RANGE or PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_world_create(const phys2d_settings *settings, phys2d_world **world);

/* The name of a field for which these settings give PHYS2D_ERR_RANGE, or NULL. */
PHYS2D_API const char *phys2d_settings_fault(const phys2d_settings *settings);

/* Makes a world with the same ids that will go on exactly as this one does. */
PHYS2D_API phys2d_status phys2d_world_copy(const phys2d_world *world, phys2d_world **copy);

/* NULL is allowed. */
PHYS2D_API void phys2d_world_destroy(phys2d_world *world);

PHYS2D_API phys2d_status phys2d_world_settings(const phys2d_world *world,
                                               phys2d_settings *settings);

/* Changes the settings in place, and wakes every body. The size, the rate and which walls there are
 * stay, whatever the record says. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_world_set(phys2d_world *world, const phys2d_settings *settings);

/* About how many bytes a copy of the world takes. */
PHYS2D_API size_t phys2d_world_bytes(const phys2d_world *world);

/* The most threads that a step may use; 0, the default, for as many as help. The result is the
 * same for any number. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_world_set_threads(phys2d_world *world, int threads);

/* Advances one tick, then clears the forces. Fails only with PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_world_step(phys2d_world *world);

/* The ticks done so far, and the same in seconds. */
PHYS2D_API uint64_t phys2d_world_ticks(const phys2d_world *world);
PHYS2D_API double phys2d_world_time(const phys2d_world *world);

/* How many bodies can move and do not sleep. At 0, a step changes only the clock. */
PHYS2D_API size_t phys2d_world_awake(const phys2d_world *world);

/* Fills *counters, whose struct_size is set. A copy of a world has the same counts, and a step that
 * fails changes none. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_world_counters(const phys2d_world *world,
                                               phys2d_counters *counters);

/* The events of the last tick, in order of time. Fails with PHYS2D_ERR_RANGE past the last. */
PHYS2D_API size_t phys2d_event_count(const phys2d_world *world);
PHYS2D_API phys2d_status phys2d_event_get(const phys2d_world *world, size_t index,
                                          phys2d_event *event);

#ifdef __cplusplus
}
#endif

#endif
