/* Time of impact for any two features, whether or not they turn. */
#ifndef P2_ADVANCEMENT_H
#define P2_ADVANCEMENT_H

#include "collision/pair_filter.h"

/* The corners past the count lie where the first does. */
struct p2_moving_core {
    struct p2_path corners[P2_MAX_CORNERS]; /* their accelerations leave out the turning */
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

struct p2_advancement {
    const struct p2_shapes *shapes;
    const struct p2_pair *pair;
    double from, to;
    struct p2_moving_core cores[2];
    struct p2_nearness near;
};

/* Starts a search from one time to another. Returns the distance between the pair's cores at the
 * first, or a negative number if they cross. */
double p2_begin_advancement(struct p2_advancement *search, const struct p2_shapes *shapes,
                            const struct p2_pair *pair, double from, double to);

/* The first time at which the cores are within `distance` and not parting, or INFINITY. It is never
 * late. It is early only if the search takes too many steps. */
double p2_advance_until(struct p2_advancement *search, double distance);

#endif
