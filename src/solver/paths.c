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

/* A motor will go on crushing, and one substep will not clear a jam. So the body then keeps its
 * losses, and rejoins its impact zone at its next event. */
static void clear_history(const struct p2_partition *partition, uint32_t body)
{
    uint32_t *flags = &partition->bodies->states.at[body].flags;
    struct p2_history *history = &partition->bodies->histories.at[body];
    const bool jammed = (*flags & P2_IN_ZONE) &&
                        (history->crushed || partition->to - partition->from < 2 * partition->h);
    *flags &= ~(uint32_t)(P2_IN_ZONE | (jammed ? 0 : P2_HAS_HISTORY));
    if (jammed)
        history->struck = false;
}

/* For a member that was not pressed. Returns whether its path ends before the interval does. */
static bool set_flying(struct p2_set *set, const struct p2_partition *partition, uint32_t body)
{
    struct p2_state *state = &partition->bodies->states.at[body];
    struct p2_extension *extension = p2_extend(partition->bodies, body);
    state->changes++;
    state->flags |= p2_sliced_flag(partition);
    extension->end = partition->to;
    p2_launch(partition->bodies, body, partition->from);
    if (extension->until < partition->to)
        set->failed |= !P2_PUSH(set->expiring, body);
    return extension->until < partition->to;
}

void p2_publish_paths(const struct p2_solver *solver, struct p2_set *set,
                      const struct p2_partition *shared)
{
    const struct p2_member *members = shared->members;
    struct p2_state *states = solver->bodies->states.at;
    set->strayed.count = set->expiring.count = 0;
    set->failed |= !P2_RESERVE(set->strayed, set->members.end - set->members.first + P2_BLOCK);
    for (size_t i = set->members.first, end = set->members.end; i < end; i++) {
        const uint32_t body = members[i].body, flags = states[body].flags;
        P2_PREFETCH_AHEAD(&states[body]);
        if (members[i].pressed && !(flags & (P2_IN_ZONE | P2_HAS_HISTORY | P2_STRAYED)))
            continue;
        clear_history(shared, body);
        if ((!members[i].pressed && set_flying(set, shared, body)) || (flags & P2_STRAYED))
            shared->rooms[i / P2_BLOCK].left[i % P2_BLOCK] = -INFINITY;
    }
    if (!set->failed)
        set->strayed.count = set->kernels->members.publish(shared, set->strayed.at);
    for (size_t i = 0; i < set->strayed.count; i++)
        states[set->strayed.at[i]].flags |= P2_STRAYED;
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

/* A contact knows only the stretch of a fixed edge that was near when the tick began. */
static unsigned strayed_lanes(const struct p2_solver *solver, const struct p2_set *set,
                              struct p2_batch *batch)
{
    unsigned lanes = 0;
    for (size_t lane = 0; lane < set->kernels->width; lane++) {
        const uint32_t body =
            solver->members.at[P2_LANE(set, batch, a, lane) / sizeof(p2_quad)].body;
        lanes |= (p2_flags_of(solver->bodies, body) & P2_STRAYED ? 1U : 0U) << lane;
    }
    return lanes;
}

static void note_risky(const struct p2_solver *solver, struct p2_set *set, struct p2_setup *setup,
                       unsigned lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        const struct p2_contact *contact =
            p2_contact_in(solver, set, setup, (size_t)__builtin_ctz(lanes));
        if (contact)
            set->failed |= !P2_PUSH(set->risky, p2_ordered_pair(contact->a, contact->b));
    }
}

void p2_report_contacts(struct p2_solver *solver, struct p2_set *set, const struct p2_round *round,
                        double from, double dt)
{
    set->risky.count = 0;
    if (set->has_motors)
        sweep_motors(solver, set, dt);
    struct p2_hull_batch *fixed = set->batches[P2_FIXED_CONTACT].at;
    const size_t width = set->kernels->width;
    for (size_t i = 0; set->has_motors && i < set->batches[P2_FIXED_CONTACT].count; i += width)
        for (size_t lane = 0; lane < width; lane++)
            narrow_motor_sweep(solver, P2_LANES(fixed + i, all.a, width)[lane] / sizeof(p2_quad),
                               P2_LANES(fixed + i, all.b, width)[lane] / sizeof(p2_quad), from, dt);
    set->kernels->store(set->order.at, set->order.count, round);
    for (size_t i = 0; i < set->order.count; i++) {
        const struct p2_listed_batch report = set->order.at[i];
        const bool may_pass = report.kind == P2_FIXED_CONTACT && set->strayed.count > 0;
        note_risky(solver, set, report.setup,
                   report.risky | (may_pass ? strayed_lanes(solver, set, report.batch) : 0));
        if (set->all_in_pile || report.kind == P2_FIXED_CONTACT)
            continue;
        mark_in_pile(solver->members.at, &P2_LANE(set, report.batch, a, 0), report.a_in_pile);
        mark_in_pile(solver->members.at, &P2_LANE(set, report.batch, b, 0), report.b_in_pile);
    }
}
