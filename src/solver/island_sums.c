#include "solver/island_sums.h"
#include "motion/joints.h"
#include "solver/joints/joint.h"

#include <float.h>
#include <string.h>

/* The least power of 2 that is not under a square of slices, by its exponent. */
P2_INLINE uint32_t level_of(float square)
{
    int32_t bits;
    memcpy(&bits, &square, sizeof bits);
    int32_t level = ((bits - 1) >> (FLT_MANT_DIG - 1)) - (FLT_MAX_EXP - 2);
    level = level > 0 ? level : 0;
    return (uint32_t)(level < P2_DEMANDS ? level : P2_DEMANDS - 1);
}

/* What only a body with links, joints or a pivot adds to its island. Returns whether it is nearly
 * still. If it is not, `lasting` falls to what its joints and an impact at its speed ask for. */
P2_INLINE bool add_tied_body(struct p2_island *island, const struct p2_bodies *bodies,
                             uint32_t body, const struct p2_demand *demand, float *lasting)
{
    const struct p2_state *state = &bodies->states.at[body];
    struct p2_properties own = p2_properties_of(bodies, body);
    own.size = p2_contact_size_of(bodies, body);
    struct p2_range links = p2_links_of(bodies, body);
    double speed =
        fabs(state->velocity.x) + fabs(state->velocity.y) + fabs(state->spin) * own.extent;

    island->linked += links.first < links.end;
    island->jointed += (state->flags & P2_LINKED) != 0;
    island->tied.held |= demand->held | ((state->flags & P2_PIVOTED) != 0);
    island->tied.touched |= demand->work > demand->tied_work;
    island->anchored |= island->tied.held;
    island->springy |= demand->springy;
    island->tied.least_rate_squared =
        p2_maxf(island->tied.least_rate_squared, demand->least_rate_squared);
    island->tied.agility = p2_maxf(island->tied.agility, demand->agility);
    if (bodies->joints.count > 0 && own.inverse_mass > 0) {
        const double mass = 1 / own.inverse_mass;
        island->tied.mass += mass;
        island->tied.mobility = p2_maxf(island->tied.mobility, (float)own.inverse_mass);
        island->tied.momentum = vec_mul_add(island->tied.momentum, state->velocity, mass);
        island->tied.twice_energy += mass * vec_length_squared(state->velocity);
    }
    island->limited |= demand->limited;
    island->bouncy |= own.bounce > 0 && ((state->flags & P2_LINKED) || p2_swings(bodies, body));
    if (state->flags & P2_SPAWNED)
        return false;
    if (speed * bodies->dt <= P2_IMPACT_SQUEEZE * own.size)
        return true;
    const double impact = speed / (P2_IMPACT_SQUEEZE * own.size);
    *lasting = (float)p2_clamp(impact * impact, demand->tied_rate_squared, *lasting);
    const double slice = bodies->dt / P2_SLICE,
                 squeezing =
                     vec_length(bodies->gravity) * own.inverse_mass / (P2_LOAD_SQUEEZE * own.size);
    island->demand_per_kg = p2_maxf(island->demand_per_kg, (float)(2 * squeezing * slice * slice));
    return false;
}

/* Adds to those sums the bodies from the first on, for as long as they are in its island. Returns
 * where it has stopped. The sums stay in registers meanwhile. */
P2_INLINE uint32_t add_run(struct p2_island *island, const struct p2_islands *islands,
                           const struct p2_bodies *bodies, uint32_t body, uint32_t end, bool balls)
{
    const uint32_t *island_of = islands->island_of.at, index = island_of[body];
    const struct p2_last_island *last = bodies->world->cache->islands.at;
    const float per_rate = (float)(bodies->dt * (1.0 / P2_SLICE)), per_square = per_rate * per_rate;
    const float gravity = (float)(fabs(bodies->gravity.x) + fabs(bodies->gravity.y));
    float most_lasting = island->lasting_demand, heaviest = island->heaviest;
    double force = island->force;
    uint32_t work = 0, bearing = 0, last_slices = 0;
    p2_axes velocities = p2_axes_of(island->velocities);
    bool anchored = false;
    island->size -= body;
    do {
        const struct p2_state *state = &bodies->states.at[body];
        const struct p2_demand *demand = &islands->demands.at[body];
        P2_PREFETCH_AHEAD(state);
        const struct p2_properties own =
            balls ? p2_properties_of_ball(bodies, body) : p2_properties_of(bodies, body);
        const uint32_t flags = state->flags;
        float mass = 1 / (float)own.inverse_mass, pull = gravity, lasting = demand->rate_squared;
        bool still = false;
        if (__builtin_expect((flags & (P2_EXTENDED | P2_LINKED | P2_PIVOTED)) != 0, 0)) {
            vec acceleration = p2_acceleration_of(bodies, body);
            pull = (float)(fabs(acceleration.x) + fabs(acceleration.y));
            mass = flags & P2_PIVOTED ? (float)bodies->world->bodies.at[own.slot].mass : mass;
            if (flags & (P2_LINKED | P2_PIVOTED))
                still = add_tied_body(island, bodies, body, demand, &lasting);
        }
        island->demands[!still][level_of(demand->rate_squared * per_square)]++;
        most_lasting = p2_maxf(most_lasting, lasting * per_square);
        work += demand->work;
        velocities += p2_axes_of(state->velocity);
        if (!balls)
            island->turning |=
                state->spin * state->spin * own.extent > P2_STILL_BODY * P2_STILL_BODY * gravity;
        bearing += demand->loads > 1 || (own.bounce <= 0 && !(flags & P2_LINKED));
        force += mass * pull;
        heaviest = p2_maxf(heaviest, mass);
        last_slices += flags & P2_SUPPORTED ? last[own.slot].slices : 1;
        anchored |= demand->anchored;
    } while (++body < end && island_of[body] == index);
    island->size += body;
    island->lasting_demand = most_lasting, island->force = force, island->heaviest = heaviest;
    island->work += work, island->bearing += bearing, island->last_slices += last_slices;
    island->velocities = p2_vec_of(velocities);
    island->anchored |= anchored;
    return body;
}

static void merge_tied(struct p2_tied_sums *all, const struct p2_tied_sums *share)
{
    all->mass += share->mass;
    all->twice_energy += share->twice_energy;
    all->momentum = vec_add(all->momentum, share->momentum);
    all->agility = p2_maxf(all->agility, share->agility);
    all->mobility = p2_maxf(all->mobility, share->mobility);
    all->least_rate_squared = p2_maxf(all->least_rate_squared, share->least_rate_squared);
    all->held |= share->held, all->touched |= share->touched;
}

/* It must take all that add_run writes. */
static void merge(struct p2_island *all, const struct p2_island *share)
{
    for (size_t level = 0; level < P2_DEMANDS; level++) {
        all->demands[0][level] += share->demands[0][level];
        all->demands[1][level] += share->demands[1][level];
    }
    all->size += share->size, all->work += share->work, all->bearing += share->bearing;
    all->linked += share->linked, all->jointed += share->jointed;
    all->last_slices += share->last_slices, all->force += share->force;
    all->velocities = vec_add(all->velocities, share->velocities);
    all->lasting_demand = p2_maxf(all->lasting_demand, share->lasting_demand);
    all->demand_per_kg = p2_maxf(all->demand_per_kg, share->demand_per_kg);
    all->heaviest = p2_maxf(all->heaviest, share->heaviest);
    all->anchored |= share->anchored, all->bouncy |= share->bouncy, all->limited |= share->limited;
    all->turning |= share->turning, all->springy |= share->springy;
    merge_tied(&all->tied, &share->tied);
}

/* Returns the end of the run that starts at that body. */
static uint32_t add_any_run(struct p2_island *island, const struct p2_islands *all,
                            const struct p2_bodies *shared, uint32_t body, uint32_t end)
{
    const struct p2_bodies bodies = *shared;
    const struct p2_islands islands = *all;
    if (!p2_is_ball(&bodies, body))
        return add_run(island, &islands, &bodies, body, end, false);
    return add_run(island, &islands, &bodies, body,
                   end < bodies.first_outline ? end : bodies.first_outline, true);
}

struct summing {
    struct p2_islands *islands;
    const struct p2_bodies *bodies;
};

/* A part sums its share of the island of its middle body, which in a pile is nearly all that it
 * has. It lists the bodies of other islands in its stretch of `left`. */
static void sum_part(void *context, size_t index)
{
    const struct summing *summing = context;
    const struct p2_islands *islands = summing->islands;
    const uint32_t *island_of = islands->island_of.at;
    const struct p2_range own =
        p2_part_range(summing->bodies->ground, islands->shares.count, index);
    struct p2_island_share share = {.island = island_of[(own.first + own.end) / 2],
                                    .left = {own.first, own.first}};
    for (uint32_t body = own.first; body < own.end;) {
        if (island_of[body] == P2_NONE)
            body++;
        else if (island_of[body] == share.island)
            body = add_any_run(&share.sums, islands, summing->bodies, body, own.end);
        else
            islands->left.at[share.left.end++] = body++;
    }
    islands->shares.at[index] = share;
}

bool p2_sum_islands(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    if (!P2_RESIZE(islands->shares, p2_part_count(bodies->ground)))
        return false;
    p2_thread_pool_run(bodies->pool, sum_part, &(struct summing){islands, bodies},
                       islands->shares.count);
    for (size_t part = 0; part < islands->shares.count; part++) {
        const struct p2_island_share *share = &islands->shares.at[part];
        const uint32_t end = p2_part_range(bodies->ground, islands->shares.count, part).end;
        if (share->island != P2_NONE)
            merge(&islands->all.at[share->island], &share->sums);
        for (uint32_t i = share->left.first; i < share->left.end;) {
            const uint32_t body = islands->left.at[i];
            i += add_any_run(&islands->all.at[islands->island_of.at[body]], islands, bodies, body,
                             end) -
                 body;
        }
    }
    return true;
}
