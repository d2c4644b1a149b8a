/* Time of impact for any two features, whether or not they turn. */
#ifndef P2_ADVANCEMENT_H
#define P2_ADVANCEMENT_H

#include "collision/pair_filter.h"

/* Those past a core's count are copies of its first. */
struct p2_corners {
    double x[P2_MAX_CORNERS], y[P2_MAX_CORNERS];
};

struct p2_moving_core {
    _Alignas(P2_CACHE_LINE) struct p2_corners positions;
    struct p2_corners velocities, accelerations; /* the accelerations leave out the turning */
    uint32_t count;
    bool stretches; /* it is a link */
    double spin;    /* rad/s, at most */
    double bend;    /* 1/s²: the most that turning adds to the acceleration, for each m of arm */
    double swerve;  /* m/s²: the same at the farthest corner */
};

/* The nearest approach of two cores. */
struct p2_nearness {
    double distance;
    vec axis; /* from the first to the second */
    double face_separation;
    uint32_t face_owner, face;
};

/* The caller fills in the first five. */
struct p2_advancement {
    const struct p2_collision_kernels *kernels;
    const struct p2_shapes *shapes;
    const struct p2_pair *pair;
    double from, to;
    struct p2_nearness near;
    struct p2_moving_core cores[2];
};

P2_INLINE vec p2_corner(const struct p2_corners *corners, uint32_t index)
{
    return (vec){corners->x[index % P2_MAX_CORNERS], corners->y[index % P2_MAX_CORNERS]};
}

P2_INLINE struct p2_path p2_corner_path(const struct p2_moving_core *core, uint32_t index)
{
    return (struct p2_path){p2_corner(&core->positions, index), p2_corner(&core->velocities, index),
                            p2_corner(&core->accelerations, index)};
}

P2_INLINE bool p2_has_closed_form(const struct p2_moving_core cores[2])
{
    return cores[0].count == 1 && cores[1].count <= 2 && !cores[1].stretches &&
           cores[0].bend + cores[1].bend == 0;
}

/* Starts a search from one time to another. Returns the distance between the pair's cores at the
 * first, or a negative number if they cross. */
double p2_begin_advancement(struct p2_advancement *search);

/* The first time at which the cores are within `distance` and not parting, or INFINITY. It is never
 * late. It is early if the search takes too many steps, or finds them within `near_enough`. */
double p2_advance_until(struct p2_advancement *search, double distance, double near_enough);

#endif
