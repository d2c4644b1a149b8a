#include "level/play/forces.h"
#include "geometry/vec.h"
#include "level/play/play.h"

/* A recording gives a whole number of ticks in seconds, to six digits. */
static const double DURATION_ROUNDING = 1e-5;

/* A push that ends within a tick is spread over all of it, with the same impulse. */
bool p2_begin_force(phys2d_level *level, const struct p2_statement *action, phys2d_id id)
{
    const double exact = action->values.duration * level->rate,
                 nearest = (double)p2_ticks_in(level, action->values.duration);
    const bool whole =
        action->keyword != P2_PUSH_BODY || fabs(exact - nearest) <= DURATION_ROUNDING * exact;
    struct p2_timed_force force = {.id = id,
                                   .force = action->pairs.at[0],
                                   .period = action->values.period,
                                   .ticks_done = p2_ticks_in(level, action->values.elapsed),
                                   .ticks_left =
                                       (uint64_t)(whole ? p2_max(nearest, 1) : ceil(exact)),
                                   .unused = whole ? 0 : ceil(exact) - exact,
                                   .keyword = action->keyword};
    return P2_PUSH(level->forces, force);
}

/* The cosine is taken at the middle of the time that the force acts for in this tick, so that it
 * has no lag. */
static vec present_value(const phys2d_level *level, const struct p2_timed_force *force)
{
    const double share = force->ticks_left > 1 ? 1 : 1 - force->unused;
    if (force->period == 0)
        return vec_scale(force->force, share);
    double turns = ((double)force->ticks_done + share / 2) / level->rate / force->period;
    return vec_scale(force->force, share * p2_rotation(P2_FULL_TURN * (turns - floor(turns))).x);
}

bool p2_apply_forces(phys2d_level *level)
{
    for (; level->forces_applied < level->forces.count; level->forces_applied++) {
        const struct p2_timed_force *force = &level->forces.at[level->forces_applied];
        phys2d_status (*apply)(phys2d_world *, phys2d_id, phys2d_vec) =
            force->keyword == P2_DRIVE       ? phys2d_body_drive
            : force->keyword == P2_PUSH_BODY ? phys2d_body_push
                                             : phys2d_body_set_velocity;
        if (apply(level->world, force->id, present_value(level, force)) == PHYS2D_ERR_MEMORY)
            return false;
    }
    return true;
}

void p2_expire_forces(phys2d_level *level)
{
    size_t kept = 0;
    for (size_t i = 0; i < level->forces.count; i++) {
        struct p2_timed_force force = level->forces.at[i];
        force.ticks_done++;
        if (--force.ticks_left > 0 && p2_body_read(level->world, force.id).name)
            level->forces.at[kept++] = force;
        else if (force.keyword == P2_SET_VELOCITY)
            (void)phys2d_body_set_velocity(level->world, force.id, (vec){0, 0});
    }
    level->forces.count = kept;
    level->forces_applied = 0;
}
