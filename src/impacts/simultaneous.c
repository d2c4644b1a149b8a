/* Impacts that happen together, after Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on
 * Simultaneous Impact" (2012): find the impulses that would just stop every closing pair, and scale
 * them for the rebound. Pairs that close only afterwards make the next round. */
#include "impacts/event_loop.h"

enum { MAX_PASSES = 200, FEWEST_PASSES = 4, HITS_TIMES_PASSES = 20000 };

/* Of the fastest closing speed: a pass that changes no more has converged. */
#define CONVERGED 1e-15

static size_t passes_for(struct p2_impact_group group)
{
    if (group.count <= 1)
        return 1;
    size_t passes = HITS_TIMES_PASSES / group.count;
    return passes > MAX_PASSES ? MAX_PASSES : passes < FEWEST_PASSES ? FEWEST_PASSES : passes;
}

static double closing_of(struct p2_impact_group group, const struct p2_hit *hit)
{
    return vec_dot(vec_sub(group.members[hit->b].value, group.members[hit->a].value), hit->normal);
}

static inline void push(struct p2_impact_group group, const struct p2_hit *hit, vec direction,
                        double impulse)
{
    struct p2_member *a = &group.members[hit->a], *b = &group.members[hit->b];
    a->value = vec_mul_add(a->value, direction, impulse * a->mobility);
    b->value = vec_mul_add(b->value, direction, -impulse * b->mobility);
}

/* Each of these two adjusts one hit, and returns the change in speed. */
static double stop_closing(struct p2_impact_group group, struct p2_hit *hit)
{
    double mobility = group.members[hit->a].mobility + group.members[hit->b].mobility;
    if (mobility == 0)
        return 0;
    double change = p2_max(closing_of(group, hit) / mobility, -hit->impulse);
    hit->impulse += change;
    push(group, hit, hit->normal, change);
    return fabs(change) * mobility;
}

static double stop_slipping(struct p2_impact_group group, struct p2_hit *hit)
{
    struct p2_member *a = &group.members[hit->a], *b = &group.members[hit->b];
    double mobility = a->mobility + b->mobility + a->rim_mobility + b->rim_mobility;
    double cached = hit->friction * hit->impulse;
    if (mobility == 0 || cached == 0)
        return 0;
    double slip = vec_cross(hit->normal, vec_sub(a->value, b->value)) - a->rim - b->rim;
    double change = p2_clamp(hit->tangent - slip / mobility, -cached, cached) - hit->tangent;
    hit->tangent += change;
    push(group, hit, vec_perp(hit->normal), change);
    a->rim -= change * a->rim_mobility;
    b->rim -= change * b->rim_mobility;
    return fabs(change) * mobility;
}

static inline void relax(struct p2_impact_group group,
                         double adjust(struct p2_impact_group, struct p2_hit *))
{
    double first = 0;
    for (size_t passes = passes_for(group); passes-- > 0;) {
        double largest = 0;
        for (size_t i = 0; i < group.count; i++)
            largest = p2_max(largest, adjust(group, &group.hits[i]));
        *group.work += group.count / 4;
        first = p2_max(first, largest);
        if (largest <= CONVERGED * first)
            return;
    }
}

void p2_impact_group_stop(struct p2_impact_group group)
{
    for (size_t i = 0; i < group.count; i++)
        group.hits[i].impulse = 0;
    relax(group, stop_closing);
}

static void scale_impulse(struct p2_impact_group group, struct p2_hit *hit, double factor)
{
    push(group, hit, hit->normal, hit->impulse * (factor - 1));
    hit->impulse *= factor;
}

/* Impulses P change the energy by -P.c + P'AP/2, for closing speeds c. Scaled by
 * (1 + e) P.c / P'AP, they lose just what a restitution of e should: nothing, for e = 1, even if
 * the passes have not converged or the hits differ in restitution. */
static void balance_energy(struct p2_impact_group group)
{
    double work = 0, rebound = 0, response = 0;
    for (size_t i = 0; i < group.count; i++) {
        const struct p2_hit *hit = &group.hits[i];
        work += hit->impulse * hit->closing;
        rebound += hit->impulse * hit->closing * (1 + hit->bounce);
        response += hit->impulse * (hit->closing - closing_of(group, hit));
    }
    if (!(work > 0 && response > 0))
        return;
    double factor = p2_clamp(rebound, 0, 2 * work) / response;
    for (size_t i = 0; i < group.count; i++)
        scale_impulse(group, &group.hits[i], factor);
}

void p2_impact_group_bounce(struct p2_impact_group group)
{
    for (size_t i = 0; i < group.count; i++)
        group.hits[i].closing = closing_of(group, &group.hits[i]);
    p2_impact_group_stop(group);
    for (size_t i = 0; i < group.count; i++)
        scale_impulse(group, &group.hits[i], 1 + group.hits[i].bounce);
    if (group.count > 1)
        balance_energy(group);
    relax(group, stop_slipping);
}
