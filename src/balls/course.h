/* What it takes to tell when two balls will touch. Most pairs are settled by it, with no need of
 * a whole track. */
#ifndef P2_COURSE_H
#define P2_COURSE_H

#include "balls/view.h"

struct p2_course {
    struct p2_path path; /* from `time` on */
    double time, until, radius;
    uint32_t index; /* of its track */
    uint32_t flags; /* none, if that is not filled */
};

P2_INLINE struct p2_course p2_course_of(const struct p2_flock *flock, uint32_t index, double time)
{
    if (p2_track_is_filled(flock, index)) {
        const struct p2_track *track = p2_track_at(flock, index);
        return (struct p2_course){
            p2_track_path(track, time), time, track->until, track->radius, index, track->flags};
    }
    const struct p2_ball *ball = p2_unfilled_ball(flock, index);
    struct p2_path path = {ball->position, ball->velocity, flock->world->settings.gravity};
    return (struct p2_course){
        p2_path_later(path, time), time, flock->slice.span, ball->radius, index, 0};
}

/* Two courses from one time, as the first is seen from the second. */
struct p2_encounter {
    struct p2_path path;
    double span, reach;
};

static inline struct p2_encounter p2_encounter_of(const struct p2_course *a,
                                                  const struct p2_course *b)
{
    return (struct p2_encounter){{vec_sub(a->path.position, b->path.position),
                                  vec_sub(a->path.velocity, b->path.velocity),
                                  vec_sub(a->path.acceleration, b->path.acceleration)},
                                 p2_max(p2_min(a->until, b->until) - a->time, 0),
                                 a->radius + b->radius};
}

/* Of the square of the reach: a pair that may come this near is looked at exactly. */
#define P2_NEARLY (1 + 1e-3)

/* An acceleration a adds at least p.a t² to a straight line's square. This settles most pairs. */
static inline bool p2_encounter_is_clear(struct p2_encounter pair)
{
    double opening = vec_dot(pair.path.position, pair.path.velocity);
    double bending = vec_dot(pair.path.position, pair.path.acceleration);
    double least = p2_least_square(pair.path.position, pair.path.velocity, pair.span) +
                   (bending - fabs(bending)) / 2 * pair.span * pair.span;
    return (least > pair.reach * pair.reach * P2_NEARLY) |
           ((opening > 0) & vec_is_zero(pair.path.acceleration));
}

#endif
