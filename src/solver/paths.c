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

/* Floats leave a body at rest with a speed of about a millionth of what gravity adds in a substep,
 * which would let it creep. */
P2_INLINE p2_axes silenced(p2_axes value, p2_axes speed, p2_axes mean, p2_axes noise)
{
    p2_axis_bits quiet = (p2_axes_abs(speed) < noise) & (p2_axes_abs(mean) < noise);
    return (p2_axes)((p2_axis_bits)value & ~quiet);
}

/* Under steady forces the path is the parabola that they give. After a blow within the interval, a
 * parabola through both ends could bulge far from where the body went, so the path is straight. */
P2_INLINE struct p2_motion follow_member(struct p2_bodies *bodies, const struct p2_member *member,
                                         double from, double to, double rate, double noise)
{
    struct p2_motion start = p2_true_motion_at(bodies, member->body, from);
    p2_axes speed = p2_axes_of(member->velocity),
            mean = (p2_axes_of(member->position) - p2_axes_of(start.path.position)) * rate;
    p2_axes turning = {member->spin, (member->angle - start.angle) * rate}, floor = {noise, noise};
    p2_axes end = silenced(speed, speed, mean, floor);
    mean = silenced(mean, speed, mean, floor);
    turning = silenced(turning, turning * member->rim,
                       (p2_axes){turning[1], turning[0]} * member->rim, floor);

    p2_axes gain = end - p2_axes_of(start.path.velocity),
            misfit = mean - gain * 0.5 - p2_axes_of(start.path.velocity);
    p2_axes excess = misfit * misfit - gain * gain * (P2_STEADY_MISFIT * P2_STEADY_MISFIT);
    gain *= (double)(excess[0] + excess[1] <= 0);
    double spin_gain = turning[0] - start.spin;
    spin_gain *=
        fabs(turning[1] - spin_gain / 2 - start.spin) <= P2_STEADY_MISFIT * fabs(spin_gain);
    p2_axes velocity = mean - gain * 0.5, pull = gain * rate, offset = end - (velocity + gain);
    struct p2_motion path = {{start.path.position, {velocity[0], velocity[1]}, {pull[0], pull[1]}},
                             start.angle,
                             turning[1] - spin_gain / 2,
                             spin_gain * rate};

    bodies->states.at[member->body].flags |= P2_EXTENDED | P2_CONSTRAINED | P2_NEXT_SUPPORTED;
    bodies->extensions.at[member->body] =
        (struct p2_extension){.velocity_offset = {offset[0], offset[1]},
                              .spin_offset = turning[0] - (path.spin + spin_gain),
                              .until = to,
                              .end = to,
                              .last_impact = -1};
    p2_set_motion(bodies, member->body, from, path);
    return path;
}

static struct p2_motion release_member(struct p2_bodies *bodies, uint32_t body, double from,
                                       double to)
{
    struct p2_extension *extension = p2_extend(bodies, body);
    extension->end = to;
    extension->losses = 0;
    p2_launch(bodies, body, from);
    return p2_motion_at(bodies, body, from);
}

/* Stores a member's sweep, and returns whether it keeps within its first bounds. */
P2_INLINE bool sweep(struct p2_solver *solver, uint32_t member, const struct p2_motion *motion,
                     vec drift, double from, double dt)
{
    const struct p2_room *room = &solver->rooms.at[member];
    p2_axes pull = p2_axes_of(motion->path.acceleration), size = p2_axes_abs(pull);
    p2_axes travel = (p2_axes_of(motion->path.velocity) + pull * (dt / 2)) * dt;
    double bulge = (size[0] + size[1]) * (dt * dt / 8), swerve = bulge, margin = bulge;
    if (room->extent > 0) {
        double turn = p2_turn_bound(motion, dt);
        swerve += turn * room->extent;
        margin += p2_max(p2_min(fabs(motion->angle) + turn, 2) - room->turn, 0) * room->extent;
    }
    solver->records.sweeps[member] = (p2_quad){(float)travel[0], (float)travel[1], (float)swerve};
    p2_axes half = (travel - p2_axes_of(drift) * dt) * 0.5;
    p2_axes middle = p2_axes_of(motion->path.position) - p2_axes_of(drift) * from -
                     p2_axes_of(room->middle) + half;
    p2_axes needed = p2_axes_abs(middle) + p2_axes_abs(half) + margin;
    return (needed[0] <= room->half_width) & (needed[1] <= room->half_height);
}

void p2_publish_paths(struct p2_solver *solver, struct p2_set *set, const struct p2_group *group,
                      double from, double to)
{
    struct p2_bodies *bodies = solver->bodies;
    const vec drift = solver->contacts->broad->drift;
    const uint32_t sliced = group->pace.intervals > 1 ? P2_SLICED : 0;
    const double noise =
        P2_FLOAT_NOISE * vec_length(bodies->gravity) * p2_substep_of(solver, group);
    const double rate = 1 / (to - from);
    set->strayed.count = set->expiring.count = 0;
    for (uint32_t i = set->members.first; i < set->members.end; i++) {
        const struct p2_member *member = &solver->members.at[i];
        struct p2_state *state = &bodies->states.at[member->body];
        state->changes++;
        state->flags = (state->flags & ~(uint32_t)P2_IN_ZONE) | sliced;
        struct p2_motion motion = member->pressed
                                      ? follow_member(bodies, member, from, to, rate, noise)
                                      : release_member(bodies, member->body, from, to);
        bool expires = bodies->extensions.at[member->body].until < to;
        if (!sweep(solver, i, &motion, drift, from, to - from) || expires)
            state->flags |= P2_STRAYED;
        if (state->flags & P2_STRAYED)
            set->failed |= !P2_PUSH(set->strayed, member->body);
        if (expires)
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

/* Only the part of a motor that is near a body can touch it, so that part's sweep is enough. */
static void narrow_motor_sweep(struct p2_solver *solver, uint32_t member, uint32_t stand_in,
                               double from, double dt)
{
    const struct p2_bodies *bodies = solver->bodies;
    uint32_t motor = solver->members.at[stand_in].body, body = solver->members.at[member].body;
    if (!(p2_flags_of(bodies, motor) & P2_MOTOR))
        return;
    struct p2_motion motion = p2_motion_at(bodies, motor, from);
    p2_quad own = solver->records.sweeps[member], *sweep = &solver->records.sweeps[stand_in];
    vec arm = vec_sub(p2_path_at(bodies, body, from).position, motion.path.position);
    vec travel = vec_scale(vec_mul_add(motion.path.velocity, vec_perp(arm), motion.spin), dt);
    double turn = fabs(motion.spin) * dt;
    double near = solver->rooms.at[member].extent + bodies->states.at[body].radius +
                  bodies->states.at[motor].radius + fabs(own[P2_X] - travel.x) +
                  fabs(own[P2_Y] - travel.y) + own[P2_SWERVE];
    double swerve = turn * (2 * near + turn * (fabs(arm.x) + fabs(arm.y)));
    if (turn < 0.5 && swerve < (*sweep)[P2_SWERVE])
        *sweep = (p2_quad){(float)travel.x, (float)travel.y, (float)swerve};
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
                        double from, double dt)
{
    set->risky.count = 0;
    if (set->has_motors)
        sweep_motors(solver, set, dt);
    const struct p2_hull_batch *fixed = set->batches[P2_FIXED_CONTACT].at;
    for (size_t i = 0; set->has_motors && i < set->batches[P2_FIXED_CONTACT].count * P2_BATCH; i++)
        narrow_motor_sweep(solver, fixed[i / P2_BATCH].all.a[i % P2_BATCH] / sizeof(p2_quad),
                           fixed[i / P2_BATCH].all.b[i % P2_BATCH] / sizeof(p2_quad), from, dt);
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
