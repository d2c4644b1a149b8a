#include "level/play/forces.h"
#include "geometry/vec.h"
#include "level/play/play.h"

bool p2_begin_force(phys2d_level *level, const struct p2_statement *action, phys2d_id id)
{
    uint64_t ticks = p2_ticks_in(level, action->values.duration);
    struct p2_timed_force force = {.id = id,
                                   .force = action->pairs.at[0],
                                   .period = action->values.period,
                                   .ticks_done = p2_ticks_in(level, action->values.elapsed),
                                   .ticks_left = ticks > 0 ? ticks : 1,
                                   .keyword = action->keyword};
    return P2_PUSH(level->forces, force);
}

/* The cosine is taken at the middle of the tick, so that it has no lag. */
static vec present_value(const phys2d_level *level, const struct p2_timed_force *force)
{
    if (force->period == 0)
        return force->force;
    double turns = ((double)force->ticks_done + 0.5) / level->rate / force->period;
    return vec_scale(force->force, p2_rotation(P2_FULL_TURN * (turns - floor(turns))).x);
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
