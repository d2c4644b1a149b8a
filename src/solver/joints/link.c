/* Stepping a group's bundles of chains. The kernels treat every link as rigid. Springs, slack links
 * and snapping amend what they have weighed, before it is applied. */
#include "solver/groups.h"
#include "solver/joints/spring.h"

double p2_link_rate_squared(const struct p2_bodies *bodies, uint32_t link)
{
    const struct p2_link_state *ends = &bodies->links.at[link];
    const struct p2_state *a = &bodies->states.at[ends->a], *b = &bodies->states.at[ends->b];
    const struct p2_ball_material *materials = bodies->world->ball_materials.at;
    double springing = ends->springy ? p2_spring_frequency_squared(bodies, link) /
                                           (P2_SPRING_PHASE * P2_SPRING_PHASE)
                                     : 0;
    if (ends->length == 0)
        return springing;
    vec along = vec_sub(b->position, a->position);
    double inverse_square = 1 / p2_max(vec_length_squared(along), ends->length * ends->length / 4);
    double turning = vec_cross(along, vec_sub(b->velocity, a->velocity)) * inverse_square *
                     (1 / P2_SUBSTEP_TURN);
    double ringing = p2_max(ends->load.tension, fabs(ends->load.last)) *
                     (materials[ends->a].inverse_mass + materials[ends->b].inverse_mass) *
                     sqrt(inverse_square) * (1 / (P2_TENSION_PHASE * P2_TENSION_PHASE));
    return p2_max(p2_max(turning * turning, ringing), springing);
}

double p2_agility_of_links(const struct p2_bodies *bodies, uint32_t body)
{
    double most = 0;
    for (struct p2_range own = p2_links_of(bodies, body); own.first < own.end; own.first++) {
        const struct p2_link_state *link = &bodies->links.at[bodies->links_by_ball.at[own.first]];
        const double mobility = p2_properties_of(bodies, link->a).inverse_mass +
                                p2_properties_of(bodies, link->b).inverse_mass;
        if (!link->springy)
            most = p2_max(most, mobility / (link->length * link->length));
    }
    return most;
}

static struct p2_chains chains_of(const struct p2_solver *solver, uint32_t bundle)
{
    struct p2_range rows = solver->bundles.at[bundle].rows;
    return (struct p2_chains){solver->rows.at + rows.first, solver->rows.at + rows.end - 1,
                              solver->row_settings.at + rows.first, solver->unknowns.at};
}

/* It goes backwards, since the bundles that were solved last are still in the cache. */
void p2_aim_links(struct p2_solver *solver, const struct p2_group *group,
                  const struct p2_round *round, struct p2_substep substep)
{
    const struct p2_chain_kernels *kernels = solver->chain_kernels;
    const bool starts_round = substep.time < substep.h;
    bool damped = false;
    for (uint32_t i = group->bundles.end; i-- > group->bundles.first;) {
        if (starts_round)
            kernels->begin(chains_of(solver, i), round, solver->members.at);
        if (starts_round && round->starts_interval && solver->bundles.at[i].rubs) {
            kernels->damp(chains_of(solver, i), round, round->length * (float)group->pace.rounds);
            damped = true;
        }
        kernels->aim(chains_of(solver, i), round, substep);
    }
    for (uint32_t k = group->sets.first; damped && k < group->sets.end; k++)
        for (struct p2_range own = solver->sets.at[k].members; own.first < own.end; own.first++)
            round->records.changes[own.first] += round->records.earlier[own.first];
}

P2_INLINE vec place_of(const struct p2_solver *solver, struct p2_link_lane at, size_t end,
                       double time)
{
    uint32_t member = p2_member_at(at, end);
    return p2_member_position(&solver->members.at[member], solver->records.offsets[member], time);
}

/* A slack link may straighten within the substep, and go no further, unless the event loop watches
 * for that. */
P2_INLINE void weigh_yielding_link(struct p2_solver *solver, struct p2_link_lane at, double slack,
                                   struct p2_substep substep)
{
    struct p2_link_rows *row = at.row;
    const size_t i = at.lane;
    const struct p2_link *link = &solver->bodies->world->links.at[at.link];
    vec span =
        vec_sub(place_of(solver, at, 1, substep.time), place_of(solver, at, 0, substep.time));
    double excess = vec_length(span) - (link->length + slack);
    if (link->stiffness > 0) {
        p2_weigh_spring(solver, &at, excess, substep.h);
        return;
    }
    if (solver->bodies->links.at[at.link].taken_side != 0) {
        *at.value = -row->impulse[i];
        return;
    }
    double leeway = p2_min(excess / substep.h - row->swing[i] / 4, 0) - p2_min(row->mending[i], 0);
    *at.value = (float)p2_max(*at.value + leeway / (p2_mobility_at(at) + row->compliance[i]),
                              -row->impulse[i]);
}

/* Leaves each link's whole change of impulse in its `value`. */
static void substitute_back(struct p2_chains chains)
{
    for (ptrdiff_t i = chains.last - chains.first; i-- > 1;) {
        struct p2_link_unknowns *own = chains.unknowns + i;
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            own[-1].value[lane] += own->coupling[lane] * own->value[lane];
            own->coupling[lane] = 0;
        }
    }
}

static void weigh(struct p2_solver *solver, uint32_t bundle, const struct p2_round *round,
                  struct p2_substep substep, bool first_in_substep)
{
    struct p2_chains chains = chains_of(solver, bundle);
    solver->chain_kernels->weigh(chains, round, first_in_substep);
    for (size_t lane = 0; solver->bundles.at[bundle].kind == P2_YIELDING && lane < P2_BATCH; lane++)
        if (chains.first->compliance[lane] > 0)
            weigh_yielding_link(solver, p2_link_lane_of(chains, chains.first, lane),
                                chains.settings->slack[lane], substep);
}

/* The tension that a link will have felt once it has taken its `value`. */
static double felt_after(const struct p2_bodies *bodies, struct p2_link_lane at, double h)
{
    uint32_t link = at.link;
    double filtered = bodies->link_records.at[link].filtered;
    double fraction = bodies->links.at[link].springy ? 1 : p2_min(h / P2_SNAP_TIME, 1);
    return filtered + fraction * ((at.row->impulse[at.lane] + *at.value) / h - filtered);
}

/* 0 if a link cannot snap. */
static double strength_of(const struct p2_bodies *bodies, struct p2_link_lane at)
{
    return at.row->compliance[at.lane] > 0 ? bodies->world->links.at[at.link].strength : 0;
}

static bool snap(struct p2_solver *solver, struct p2_link_lane at, struct p2_substep substep)
{
    struct p2_bodies *bodies = solver->bodies;
    struct p2_link_rows *row = at.row;
    const size_t i = at.lane;
    const struct p2_link *link = &bodies->world->links.at[at.link];
    vec middle = vec_scale(
        vec_add(place_of(solver, at, 0, substep.time), place_of(solver, at, 1, substep.time)), 0.5);
    p2_quad applied = {row->applied_x[i], row->applied_y[i]};
    solver->records.changes[p2_member_at(at, 0)] -= applied * row[0].mass[i];
    solver->records.changes[p2_member_at(at, 1)] += applied * row[1].mass[i];
    bodies->links.at[at.link].snapped = bodies->snapped = true;
    row->compliance[i] = row->impulse[i] = row->mean[i] = *at.value = row->inverse_length[i] = 0;
    row->nx[i] = row->ny[i] = row->applied_x[i] = row->applied_y[i] = 0;
    return p2_event_add(bodies->world, PHYS2D_SNAP, bodies->start + substep.now, link->a,
                        link->body, middle, link->strength * P2_SNAP_TIME);
}

/* Snaps the most overloaded link of each chain, and counts them. False if out of memory. */
static bool snap_worst(struct p2_solver *solver, struct p2_chains chains, struct p2_substep substep,
                       size_t *count)
{
    for (size_t lane = 0; lane < P2_BATCH; lane++) {
        struct p2_link_lane worst = {0};
        double overload = 1;
        for (struct p2_link_rows *row = chains.first; row <= chains.last; row++) {
            const struct p2_link_lane at = p2_link_lane_of(chains, row, lane);
            double strength = strength_of(solver->bodies, at);
            if (strength > 0 && felt_after(solver->bodies, at, substep.h) > overload * strength) {
                overload = felt_after(solver->bodies, at, substep.h) / strength;
                worst = at;
            }
            if (!worst.row || at.link != P2_NONE)
                continue;
            if (!snap(solver, worst, substep))
                return false;
            ++*count;
            worst.row = NULL;
            overload = 1;
        }
    }
    return true;
}

static bool snap_overloaded(struct p2_solver *solver, uint32_t bundle, const struct p2_round *round,
                            struct p2_substep substep)
{
    struct p2_bodies *bodies = solver->bodies;
    struct p2_chains chains = chains_of(solver, bundle);
    substitute_back(chains);
    for (int i = 0; i < P2_MAX_JOINT_PASSES; i++) {
        size_t count = 0;
        if (!snap_worst(solver, chains, substep, &count))
            return false;
        if (count == 0 || solver->bundles.at[bundle].kind == P2_YIELDING)
            break;
        weigh(solver, bundle, round, substep, false);
        substitute_back(chains);
    }
    for (struct p2_link_rows *row = chains.first; row < chains.last; row++) {
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            const struct p2_link_lane at = p2_link_lane_of(chains, row, lane);
            if (strength_of(bodies, at) > 0)
                bodies->link_records.at[at.link].filtered = felt_after(bodies, at, substep.h);
        }
    }
    return true;
}

bool p2_solve_links(struct p2_solver *solver, const struct p2_group *group,
                    const struct p2_round *round, struct p2_substep substep)
{
    const struct p2_bundle *bundles = solver->bundles.at;
    for (uint32_t i = group->bundles.first; i < group->bundles.end; i++) {
        weigh(solver, i, round, substep, true);
        if (bundles[i].breakable && !snap_overloaded(solver, i, round, substep))
            return false;
        solver->chain_kernels->apply(chains_of(solver, i), round);
    }

    /* The chains at hubs get a second pass, backwards, as contacts do. */
    for (uint32_t i = group->bundles.end;
         i-- > group->bundles.first && bundles[i].kind == P2_AT_HUB;) {
        weigh(solver, i, round, substep, false);
        solver->chain_kernels->apply(chains_of(solver, i), round);
    }
    return true;
}
