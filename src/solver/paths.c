#include "solver/paths.h"
#include "collision/bounds.h"
#include "motion/flight.h"

/* The island of a member whose momentum only outside forces should change, or NULL. */
static struct p2_island *island_adrift(const struct p2_solver *solver,
                                       const struct p2_member *member)
{
    struct p2_island *island = p2_island_of(solver, member->body);
    return island->anchored || !member->pressed ? NULL : island;
}

void p2_restore_momentum(struct p2_solver *solver, const struct p2_group *group)
{
    enum { CLEAR, SUM, SHARE, PASSES };
    for (int pass = CLEAR; pass < PASSES; pass++) {
        for (const struct p2_set *set = solver->sets.at + group->sets.first;
             set < solver->sets.at + group->sets.end; set++) {
            for (uint32_t i = set->members.first; i < set->members.end; i++) {
                struct p2_member *member = &solver->members.at[i];
                struct p2_island *island = island_adrift(solver, member);
                if (island && pass == CLEAR) {
                    island->residue = (vec){0, 0};
                    island->mass = 0;
                } else if (island && pass == SUM) {
                    double mass = 1 / p2_properties_of(solver->bodies, member->body).inverse_mass;
                    island->residue = vec_mul_add(
                        island->residue, vec_sub(member->velocity, solver->unpushed.at[i]), mass);
                    island->mass += mass;
                } else if (island) {
                    member->velocity =
                        vec_mul_add(member->velocity, island->residue, -1 / island->mass);
                }
            }
        }
    }
}

/* Whether a speed, and the mean speed over an interval, are both only rounding. */
P2_INLINE bool is_noise(double speed, double mean, double noise)
{
    return fabs(speed) < noise && fabs(mean) < noise;
}

/* Floats leave a body at rest with a speed of about a millionth of what gravity adds in a substep,
 * which would let it creep. */
P2_INLINE void silence(struct p2_member *member, const struct p2_motion *start, double rate,
                       double noise)
{
    if (is_noise(member->velocity.x, (member->position.x - start->path.position.x) * rate, noise))
        member->velocity.x = 0, member->position.x = start->path.position.x;
    if (is_noise(member->velocity.y, (member->position.y - start->path.position.y) * rate, noise))
        member->velocity.y = 0, member->position.y = start->path.position.y;
    if (is_noise(member->spin, (member->angle - start->angle) * rate, noise / member->rim))
        member->spin = 0, member->angle = start->angle;
}

/* Under steady forces the path is the parabola that they give. After a blow within the interval, a
 * parabola through both ends could bulge far from where the body went, so the path is straight. */
P2_INLINE void follow_member(struct p2_bodies *bodies, struct p2_member *member, double from,
                             double dt, double noise)
{
    struct p2_motion start = p2_true_motion_at(bodies, member->body, from), path = start;
    double rate = 1 / dt;
    silence(member, &start, rate, noise);
    vec gain = vec_sub(member->velocity, start.path.velocity);
    vec mean = vec_scale(vec_sub(member->position, start.path.position), rate);
    vec misfit = vec_sub(vec_mul_add(mean, gain, -0.5), start.path.velocity);
    double spin_gain = member->spin - start.spin, mean_spin = (member->angle - start.angle) * rate;
    if (vec_length_squared(misfit) > P2_STEADY_MISFIT * P2_STEADY_MISFIT * vec_length_squared(gain))
        gain = (vec){0, 0};
    if (fabs(mean_spin - spin_gain / 2 - start.spin) > P2_STEADY_MISFIT * fabs(spin_gain))
        spin_gain = 0;
    path.path.velocity = vec_mul_add(mean, gain, -0.5);
    path.path.acceleration = vec_scale(gain, rate);
    path.spin = mean_spin - spin_gain / 2;
    path.spin_rate = spin_gain * rate;
    p2_set_motion(bodies, member->body, from, path);
    struct p2_extension *extension = &bodies->extensions.at[member->body];
    extension->velocity_offset = vec_sub(member->velocity, vec_add(path.path.velocity, gain));
    extension->spin_offset = member->spin - (path.spin + spin_gain);
    extension->until = extension->end;
    bodies->states.at[member->body].flags |= P2_CONSTRAINED | P2_NEXT_SUPPORTED;
}

/* Stores a member's sweep, and returns whether it keeps within its first bounds. */
P2_INLINE bool sweep(struct p2_solver *solver, uint32_t member, vec drift, double from, double dt)
{
    const struct p2_room *room = &solver->rooms.at[member];
    struct p2_motion motion = p2_motion_at(solver->bodies, solver->members.at[member].body, from);
    vec pull = motion.path.acceleration;
    vec travel = vec_scale(vec_mul_add(motion.path.velocity, pull, dt / 2), dt);
    double bulge = (fabs(pull.x) + fabs(pull.y)) * dt * dt / 8, turn = p2_turn_bound(&motion, dt);
    solver->records.sweeps[member] =
        (p2_quad){(float)travel.x, (float)travel.y, (float)(bulge + turn * room->extent)};

    vec start = vec_sub(vec_mul_add(motion.path.position, drift, -from), room->start);
    double margin =
        bulge + p2_max(p2_min(fabs(motion.angle) + turn, 2) - room->turn, 0) * room->extent;
    struct p2_aabb box =
        p2_segment_aabb(start, vec_add(start, vec_mul_add(travel, drift, -dt)), margin);
    return box.low.x >= room->low_x && box.low.y >= room->low_y && box.high.x <= room->high_x &&
           box.high.y <= room->high_y;
}

void p2_publish_paths(struct p2_solver *solver, struct p2_set *set, const struct p2_group *group,
                      double from, double to)
{
    struct p2_bodies *bodies = solver->bodies;
    const vec drift = solver->contacts->broad->drift;
    const uint32_t sliced = group->pace.intervals > 1 ? P2_SLICED : 0;
    const double noise =
        P2_FLOAT_NOISE * vec_length(bodies->gravity) * p2_substep_of(solver, group);
    set->strayed.count = set->expiring.count = 0;
    for (uint32_t i = set->members.first; i < set->members.end; i++) {
        struct p2_member *member = &solver->members.at[i];
        struct p2_state *state = &bodies->states.at[member->body];
        struct p2_extension *extension = p2_extend(bodies, member->body);
        extension->end = to;
        extension->losses = 0;
        state->changes++;
        state->flags = (state->flags & ~(uint32_t)P2_IN_ZONE) | sliced;
        if (member->pressed)
            follow_member(bodies, member, from, to - from, noise);
        else
            p2_launch(bodies, member->body, from);
        if (!sweep(solver, i, drift, from, to - from) || extension->until < to)
            state->flags |= P2_STRAYED;
        if (state->flags & P2_STRAYED)
            set->failed |= !P2_PUSH(set->strayed, member->body);
        if (extension->until < to)
            set->failed |= !P2_PUSH(set->expiring, member->body);
    }
}

static void sweep_motors(struct p2_solver *solver, const struct p2_set *set, double dt)
{
    const struct p2_bodies *bodies = solver->bodies;
    for (uint32_t i = set->stand_ins.first; i < set->stand_ins.end; i++) {
        uint32_t body = solver->members.at[i].body;
        const struct p2_state *state = &bodies->states.at[body];
        if (state->flags & P2_MOTOR)
            solver->records.sweeps[i] =
                (p2_quad){(float)(state->velocity.x * dt), (float)(state->velocity.y * dt),
                          (float)(fabs(state->spin) * dt * p2_outline_of(bodies, body)->extent)};
    }
}

P2_INLINE void mark_in_pile(struct p2_member *members, const uint32_t *offsets, unsigned lanes)
{
    for (; lanes; lanes &= lanes - 1)
        members[offsets[__builtin_ctz(lanes)] / sizeof(p2_quad)].in_pile = true;
}

static void note_risky(struct p2_set *set, const struct p2_round *round,
                       const struct p2_batch *batch, unsigned lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        size_t index = batch->contact[lane] / sizeof(struct p2_contact);
        const struct p2_contact *contact = &round->contacts[index];
        struct p2_shape_pair pair = p2_ordered_pair(contact->a, contact->b);
        if (index != set->idle_contact)
            set->failed |= !P2_PUSH(set->risky, pair);
    }
}

void p2_report_contacts(struct p2_solver *solver, struct p2_set *set, const struct p2_round *round,
                        double dt)
{
    set->risky.count = 0;
    if (set->has_motors)
        sweep_motors(solver, set, dt);
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++) {
        const struct p2_batches batches = set->batches[kind];
        if (batches.count == 0)
            continue;
        solver->kernels->store(batches, round, kind == P2_LINK_CONTACT, set->reports.at);
        for (size_t i = 0; i < batches.count; i++) {
            const struct p2_batch *batch =
                (const void *)((const char *)batches.at + i * batches.stride);
            struct p2_batch_report report = set->reports.at[i];
            note_risky(set, round, batch, report.risky);
            if (kind == P2_FIXED_CONTACT)
                continue;
            mark_in_pile(solver->members.at, batch->a, report.a_in_pile);
            mark_in_pile(solver->members.at, batch->b, report.b_in_pile);
        }
    }
}
