#include "solver/paths.h"
#include "collision/bounds.h"
#include "motion/flight.h"

void p2_restore_momentum(struct p2_solver *solver, const struct p2_group *group)
{
    enum { CLEAR, SUM, SHARE, PASSES };
    for (int pass = CLEAR; pass < PASSES; pass++) {
        for (const struct p2_set *set = solver->sets.at + group->sets.first;
             set < solver->sets.at + group->sets.end; set++) {
            for (size_t k = 0; k < set->adrift.count; k++) {
                uint32_t i = set->adrift.at[k];
                struct p2_member *member = &solver->members.at[i];
                struct p2_island *island =
                    member->pressed ? p2_island_of(solver, member->body) : NULL;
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

/* Each axis of the value, or 0 where its comparison was false. */
P2_INLINE p2_axes kept_if(p2_axes value, p2_axis_bits truths)
{
    return (p2_axes)((p2_axis_bits)value & truths);
}

/* What all the paths of an interval share. */
struct publishing {
    struct p2_bodies bodies;
    double from, to, dt, rate;
    p2_axes noise; /* m/s: the speed that floats leave to a body at rest, by which it would creep */
    p2_axes drift; /* m: of the bounds' frame by the middle of the interval */
    p2_axes drift_travel; /* m: and within the interval */
    const struct p2_bound *bounds;
    double units;
};

/* Under steady forces the path is the parabola that they give. After an impact within the interval,
 * a parabola through both ends could bulge far from where the body went, so the path is straight.
 */
P2_INLINE struct p2_motion follow_member(struct publishing *job, const struct p2_member *member)
{
    struct p2_state *state = &job->bodies.states.at[member->body];
    struct p2_extension *extension = &job->bodies.extensions.at[member->body];
    struct p2_motion start = p2_pose_and_velocity_at(&job->bodies, member->body, job->from);
    const double rate = job->rate;
    p2_axes speed = p2_axes_of(member->velocity), first = p2_axes_of(start.path.velocity),
            mean = (p2_axes_of(member->position) - p2_axes_of(start.path.position)) * rate;
    p2_axes turning = {member->spin, (member->angle - start.angle) * rate};
    p2_axis_bits moves = p2_axes_abs(speed) + p2_axes_abs(mean) >= job->noise;
    p2_axes rims = p2_axes_abs(turning * member->rim), end = kept_if(speed, moves);
    mean = kept_if(mean, moves);
    turning = kept_if(turning, rims + (p2_axes){rims[1], rims[0]} >= job->noise);

    p2_axes gain = end - first, misfit = mean - gain * 0.5 - first;
    p2_axes excess = misfit * misfit - gain * gain * (P2_STEADY_MISFIT * P2_STEADY_MISFIT);
    gain = kept_if(gain, excess + (p2_axes){excess[1], excess[0]} <= 0);
    double spin_gain = turning[0] - start.spin;
    p2_axes spins = p2_axes_abs((p2_axes){turning[1] - spin_gain / 2 - start.spin, spin_gain});
    spin_gain = kept_if((p2_axes){spin_gain}, spins <= P2_STEADY_MISFIT * spins[1])[0];
    p2_axes velocity = mean - gain * 0.5;
    struct p2_motion path = {{start.path.position, p2_vec_of(velocity), p2_vec_of(gain * rate)},
                             start.angle,
                             turning[1] - spin_gain / 2,
                             spin_gain * rate};

    state->flags |= P2_EXTENDED | P2_CONSTRAINED | P2_NEXT_SUPPORTED;
    *extension = (struct p2_extension){path.path.acceleration,
                                       p2_vec_of(end - (velocity + gain)),
                                       path.spin_rate,
                                       turning[0] - (path.spin + spin_gain),
                                       job->to,
                                       job->to};
    state->velocity = path.path.velocity;
    state->spin = path.spin;
    if (job->from > 0)
        p2_set_motion(&job->bodies, member->body, job->from, path);
    return path;
}

static struct p2_motion release_member(struct p2_bodies *bodies, uint32_t body, double from,
                                       double to)
{
    p2_extend(bodies, body)->end = to;
    p2_launch(bodies, body, from);
    return p2_motion_at(bodies, body, from);
}

/* Whether a ball keeps within its first bound, given the middle of its travel and half of that. */
P2_INLINE bool ball_fits(const struct publishing *job, uint32_t ball, p2_axes middle, p2_axes half)
{
    struct p2_bound bound = job->bounds[ball];
    p2_axes centre = middle * job->units, far = p2_axes_abs(centre);
    if (!(far[0] + far[1] < 0x1p48))
        return false;
    p2_axes off = {(int32_t)((uint32_t)(int64_t)centre[0] - bound.x),
                   (int32_t)((uint32_t)(int64_t)centre[1] - bound.y)};
    p2_axes needed =
        p2_axes_abs(off) + (half + job->bodies.states.at[ball].radius) * job->units + 2;
    return (needed[0] <= bound.half_width) & (needed[1] <= bound.half_height);
}

/* Stores a member's sweep, and returns whether it keeps within its first bounds. */
P2_INLINE bool sweep(const struct p2_solver *solver, const struct publishing *job, uint32_t body,
                     const struct p2_motion *motion, p2_quad *out)
{
    const double dt = job->dt;
    p2_axes pull = p2_axes_of(motion->path.acceleration), size = p2_axes_abs(pull);
    p2_axes travel = (p2_axes_of(motion->path.velocity) + pull * (dt / 2)) * dt;
    double bulge = (size[0] + size[1]) * (dt * dt / 8);
    p2_axes half = p2_axes_abs(travel - job->drift_travel) * 0.5 + bulge;
    p2_axes middle = p2_axes_of(motion->path.position) + travel * 0.5 - job->drift;
    *out = p2_quad_of(travel, (p2_axes){bulge, job->to});
    if (p2_is_ball(&job->bodies, body))
        return ball_fits(job, body, middle, half);
    const struct p2_fat_bound *fat = &solver->fat_bounds.at[body - job->bodies.first_outline];
    double turn = p2_turn_bound(motion, dt);
    (*out)[P2_SWERVE] = (float)(bulge + turn * fat->extent);
    p2_axes needed = p2_axes_abs(middle - p2_axes_of(fat->middle)) + half +
                     p2_max(p2_min(fabs(motion->angle) + turn, 2) - fat->turn, 0) * fat->extent;
    return (needed[0] <= fat->half_width) & (needed[1] <= fat->half_height);
}

void p2_publish_paths(struct p2_solver *solver, struct p2_set *set, const struct p2_group *group,
                      double from, double to)
{
    const struct p2_broad_phase *broad = solver->contacts->broad;
    const uint32_t sliced = group->pace.intervals > 1 ? P2_SLICED : 0;
    const double noise =
        P2_FLOAT_NOISE * vec_length(solver->bodies->gravity) * p2_substep_of(solver, group);
    struct publishing job = {*solver->bodies,
                             from,
                             to,
                             to - from,
                             1 / (to - from),
                             {noise, noise},
                             p2_axes_of(broad->drift) * ((from + to) / 2),
                             p2_axes_of(broad->drift) * (to - from),
                             broad->grid.bounds.at,
                             broad->grid.units};
    set->strayed.count = set->expiring.count = 0;
    for (uint32_t i = set->members.first, end = set->members.end; i < end; i++) {
        const struct p2_member *member = &solver->members.at[i];
        const uint32_t body = member->body;
        struct p2_state *state = &job.bodies.states.at[body];
        state->changes++;

        /* A motor will go on crushing, so its body keeps its losses and rejoins at its next event.
         */
        bool crushed = (state->flags & P2_IN_ZONE) && job.bodies.histories.at[body].crushed;
        state->flags =
            (state->flags & ~(uint32_t)(P2_IN_ZONE | (crushed ? 0 : P2_HAS_HISTORY))) | sliced;
        struct p2_motion motion = member->pressed ? follow_member(&job, member)
                                                  : release_member(solver->bodies, body, from, to);
        bool expires = !member->pressed && job.bodies.extensions.at[body].until < to;
        if (!sweep(solver, &job, body, &motion, &solver->records.sweeps[i]) ||
            !member->has_margin || expires)
            state->flags |= P2_STRAYED;
        if (state->flags & P2_STRAYED)
            set->failed |= !P2_PUSH(set->strayed, body);
        if (expires)
            set->failed |= !P2_PUSH(set->expiring, body);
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
    double near = p2_properties_of(bodies, body).extent + bodies->states.at[body].radius +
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
    for (size_t i = 0; i < set->contacts.count; i++)
        __builtin_prefetch(round->loads[set->contacts.at[i]].mean_normal, 0, 2);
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
            if (kind == P2_FIXED_CONTACT || set->all_in_pile)
                continue;
            mark_in_pile(solver->members.at, batch->a, report.a_in_pile);
            mark_in_pile(solver->members.at, batch->b, report.b_in_pile);
        }
    }
}
