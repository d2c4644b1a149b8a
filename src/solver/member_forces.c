#include "solver/member_forces.h"
#include "motion/flight.h"

void p2_add_member_forces(const struct p2_solver *solver, struct p2_set *set, uint32_t member,
                          double h)
{
    const struct p2_bodies *bodies = solver->bodies;
    const phys2d_world *world = bodies->world;
    uint32_t body = solver->members.at[member].body, flags = p2_flags_of(bodies, body);
    struct p2_properties own = p2_properties_of(bodies, body);
    const struct p2_body *slot = &world->bodies.at[own.slot];
    set->has_drivers |= (flags & P2_FORCED) && (!vec_is_zero(slot->drive) || slot->torque != 0);
    if (world->settings.floor == 0 && !(flags & P2_ROLLING) && !p2_swings(bodies, body))
        return;
    struct p2_braking grip = p2_floor_braking(bodies, body);
    double rim = solver->members.at[member].rim;
    struct p2_member_forces forces = {.member = member,
                                      .linear_grip = flags & P2_PIVOTED ? 0 : grip.linear * h,
                                      .angular_grip = grip.angular * rim * h,
                                      .rolling = slot->rolling * rim * rim * own.inverse_inertia};
    if (p2_swings(bodies, body)) {
        forces.pull = vec_scale(p2_outside_acceleration(bodies, body, (vec){0, 0}, 0),
                                slot->mass * own.inverse_inertia * h);
        forces.angular_grip += p2_air_braking_of_swing(bodies, body) * rim * h;
    }
    if ((flags & (P2_SUPPORTED | P2_SPAWNED)) == P2_SUPPORTED) {
        const float *last = world->cache->slots.at[own.slot].forces;
        forces.braking = vec_clamp_length((vec){last[0] * h, last[1] * h}, forces.linear_grip);
        forces.angular_braking = last[2] * h;
    }
    set->failed |= !P2_PUSH(set->forces, forces);
}

void p2_warm_member_forces(const struct p2_solver *solver, struct p2_set *set)
{
    for (struct p2_member_forces *own = set->forces.at;
         set->forces.count && own < set->forces.at + set->forces.count; own++)
        solver->records.changes[own->member] +=
            (p2_quad){(float)own->braking.x, (float)own->braking.y,
                      (float)(own->angular_braking + own->swing)};
}

static double swing_of(const struct p2_solver *solver, const struct p2_member_forces *own,
                       double time)
{
    const struct p2_member *member = &solver->members.at[own->member];
    const struct p2_outline *outline = p2_outline_of(solver->bodies, member->body);
    double angle =
        member->angle + member->spin * time + solver->records.offsets[own->member][P2_TURN];
    vec arm = vec_rotate(vec_sub(outline->centre, outline->anchor),
                         p2_rotation_of(solver->bodies, member->body, angle));
    return vec_cross(arm, own->pull);
}

void p2_solve_member_forces(const struct p2_solver *solver, struct p2_set *set,
                            struct p2_substep substep)
{
    for (size_t i = 0; i < set->forces.count; i++) {
        struct p2_member_forces *own = &set->forces.at[i];
        const struct p2_member *member = &solver->members.at[own->member];
        p2_quad *change = &solver->records.changes[own->member];
        double swing = vec_is_zero(own->pull) ? 0 : swing_of(solver, own, substep.time);
        double spin = member->spin * member->rim + (*change)[P2_TURN] + (swing - own->swing);
        double squeeze =
            p2_max((*change)[P2_SQUEEZE] - solver->records.earlier[own->member][P2_SQUEEZE], 0);
        double grip = own->angular_grip + own->rolling * squeeze;
        double angular = p2_clamp(own->angular_braking - spin, -grip, grip);
        vec braking = vec_clamp_length(vec_sub(own->braking, p2_member_velocity(member, *change)),
                                       own->linear_grip);
        *change +=
            (p2_quad){(float)(braking.x - own->braking.x), (float)(braking.y - own->braking.y),
                      (float)((angular - own->angular_braking) + (swing - own->swing))};
        own->braking = braking;
        own->angular_braking = angular;
        own->swing = swing;
    }
}

/* The normal that points at a member from the fixed contact that bears it most, or else zero. */
static vec footing_of(const struct p2_set *set, uint32_t member)
{
    struct p2_hull_batch *batches = set->batches[P2_FIXED_CONTACT].at;
    vec normal = {0, 0};
    float most = 0;
    for (size_t i = 0; i < set->batches[P2_FIXED_CONTACT].count; i++) {
        const size_t lane = p2_lane_of(set, i);
        struct p2_batch *batch = &batches[i - lane].all;
        const float load = P2_LANE(set, batch, normal, lane);
        if (P2_LANE(set, batch, a, lane) == member * sizeof(p2_quad) && load > most) {
            most = load;
            normal = vec_scale(p2_normal_of(set, batch, lane), -1);
        }
    }
    return normal;
}

void p2_apply_traction(const struct p2_solver *solver, const struct p2_set *set, double h)
{
    for (uint32_t i = set->members.first; set->has_drivers && i < set->members.end; i++) {
        const struct p2_member *member = &solver->members.at[i];
        const struct p2_bodies *bodies = solver->bodies;
        if (!(p2_flags_of(bodies, member->body) & P2_FORCED))
            continue;
        double rate = p2_torque_spin_rate(bodies, member->body);
        if (!vec_is_zero(
                bodies->world->bodies.at[p2_properties_of(bodies, member->body).slot].drive))
            rate += p2_traction_spin_rate(bodies, member->body, footing_of(set, i));
        solver->records.changes[i][P2_TURN] += (float)(rate * member->rim * h);
    }
}

void p2_remember_member_forces(const struct p2_solver *solver, const struct p2_set *set, double h)
{
    for (size_t i = 0; i < set->forces.count; i++) {
        const struct p2_member_forces *own = &set->forces.at[i];
        uint32_t slot = p2_properties_of(solver->bodies, solver->members.at[own->member].body).slot;
        float *forces = solver->bodies->world->cache->slots.at[slot].forces;
        forces[0] = (float)(own->braking.x / h);
        forces[1] = (float)(own->braking.y / h);
        forces[2] = (float)(own->angular_braking / h);
    }
}
