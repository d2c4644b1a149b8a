/* Resolves the impacts of one moment, with the links and lasting contacts that back them.
 *
 * Impulses λ that stop every approach are found first, then scaled by (1 + e)(-λ·v)/(λ·Aλ), where v
 * holds the speeds before and Aλ their change. For one contact that is Newton's law. For any number
 * it keeps the energy when e is 1 and never adds to it, however roughly λ was found.
 *
 * All that takes part is a cluster, with a row for each contact or link. A link's `pair` is
 * P2_NONE. A row's biases hold how the bodies' velocities now differ from those at the substep's
 * middle. */
#include "rig/contact.h"

/* An impact is felt through at most this many links and lasting contacts. What lies beyond them
 * takes it up afterwards, without a bounce. */
enum { MAX_BACKING = 32 };

/* Passes over a cluster, and over one in a crowd, end when impulses change by less than SETTLED. */
enum { MAX_PASSES = 200, CROWD_PASSES = 8, FRICTION_PASSES = 8 };
#define SETTLED 1e-14

/* Opposed contacts, as in a wedge, can call for any scale. Less only loses energy. */
#define MAX_SCALE 100

/* After this many lossy impacts in a substep a body is crowded, which ends inelastic collapse. */
enum { MAX_LOSSES = 16 };

static void enlist(struct p2_rig *rig, uint32_t body)
{
    if (p2_rig_can_move(rig, body) && !rig->bodies.at[body].clustered)
        rig->bodies.at[body].clustered = p2_rig_got(rig, P2_PUSH(rig->clustered, body));
}

static void add_row(struct p2_rig *rig, struct contact row)
{
    p2_contact_weigh(&row, rig->motions.at);
    row.approach = -(p2_contact_speeds(&row, rig->motions.at).x + row.normal_bias);
    if (!p2_rig_got(rig, P2_PUSH(rig->cluster, row)))
        return;
    enlist(rig, row.a);
    enlist(rig, row.b);
    enlist(rig, row.c);
}

static void add_contact(struct p2_rig *rig, uint32_t pair, double time, bool strikes)
{
    const struct probe *probe = &rig->probes.at[pair];
    uint32_t own = rig->points.at[probe->p].body, other = rig->points.at[probe->a].body;
    struct touch touch = p2_rig_touch(rig, probe, p2_rig_point_at(rig, probe->p, time).position,
                                      p2_rig_point_at(rig, probe->a, time).position,
                                      p2_rig_point_at(rig, probe->b, time).position);
    struct contact row = {0};
    p2_rig_shape(rig, &row, pair, touch, p2_rig_body_at(rig, own, time).position,
                 p2_rig_body_at(rig, other, time).position);
    vec velocity_offset = vec_scale(vec_sub(rig->bodies.at[own].bend, rig->bodies.at[other].bend),
                                    time - rig->step_context.dt / 2);
    row.normal_bias = vec_dot(touch.normal, velocity_offset);
    row.tangent_bias = vec_cross(touch.normal, velocity_offset);
    row.strikes = strikes;
    rig->pairs.at[pair].stamp = rig->stamp;
    if (strikes) {
        rig->pairs.at[pair].due = INFINITY;
        rig->pairs.at[pair].hold =
            (struct p2_warm_start){.allowance = rig->pairs.at[pair].hold.allowance};
    }
    add_row(rig, row);
}

static void add_link(struct p2_rig *rig, struct edge *edge, double time)
{
    vec along = vec_sub(p2_rig_point_at(rig, edge->a, time).position,
                        p2_rig_point_at(rig, edge->b, time).position);
    struct contact row = {.normal = vec_unit(along, (vec){1, 0}),
                          .a = rig->points.at[edge->a].body,
                          .b = rig->points.at[edge->b].body,
                          .pair = P2_NONE};
    edge->stamp = rig->stamp;
    add_row(rig, row);
}

/* Adds what strikes a point now, and what backs it while there is room. A link that can snap is
 * left to the solver, which weighs the jerk. */
static void gather_at(struct p2_rig *rig, uint32_t point, double time, int *room)
{
    bool crowded = rig->bodies.at[rig->points.at[point].body].crowded;
    for (uint32_t i = rig->points.at[point].first_pair; i != P2_NONE;
         i = p2_rig_next_pair(rig, i, point)) {
        const struct pair *pair = &rig->pairs.at[i];
        rig->impact_budget--;
        if (pair->stamp == rig->stamp)
            continue;
        if (p2_rig_strikes(rig, i, time))
            add_contact(rig, i, time, true);
        else if (crowded && pair->hold.normal > 0 && pair->seen == rig->step_context.count &&
                 (*room)-- > 0)
            add_contact(rig, i, time, false);
    }
    if (!p2_rig_is_ball(rig, point))
        return;
    for (uint32_t i = rig->first_spoke.at[point]; i < rig->first_spoke.at[point + 1] && *room > 0;
         i++) {
        struct edge *edge = &rig->edges.at[rig->spokes.at[i]];
        const struct link *link = &rig->links.at[edge->link];
        if (edge->stamp != rig->stamp && !link->gone && link->source->stiffness == 0 &&
            link->source->strength == 0) {
            add_link(rig, edge, time);
            --*room;
        }
    }
}

/* Returns whether the cluster is whole and uncrowded, and so worth solving exactly. */
static bool gather(struct p2_rig *rig, uint32_t pair, double time)
{
    rig->cluster.count = rig->clustered.count = 0;
    rig->stamp++;
    add_contact(rig, pair, time, true);
    int room = MAX_BACKING;
    bool crowded = false;
    for (size_t i = 0; i < rig->clustered.count; i++) {
        const struct body *body = &rig->bodies.at[rig->clustered.at[i]];
        crowded |= body->crowded;
        for (uint32_t j = 0; j < body->point_count && rig->impact_budget > 0; j++)
            gather_at(rig, body->first_point + j, time, &room);
    }
    return room > 0 && !crowded;
}

static void stop_approaches(struct p2_rig *rig, int passes)
{
    struct motion *motions = rig->motions.at;
    for (int pass = 0; pass < passes; pass++) {
        double changed = 0, total = 0;
        for (size_t i = 0; i < rig->cluster.count; i++) {
            struct contact *row = &rig->cluster.at[i];
            double change;
            if (row->pair == P2_NONE) {
                change = -row->normal_mass * (p2_contact_speeds(row, motions).x + row->normal_bias);
                row->normal_impulse += change;
                p2_contact_push(row, motions, change, 0);
            } else {
                change = p2_contact_part(row, motions);
            }
            changed += fabs(change);
            total += fabs(row->normal_impulse);
        }
        rig->impact_budget -= (int64_t)rig->cluster.count;
        if (changed <= SETTLED * total || rig->impact_budget <= 0)
            return;
    }
}

/* Returns the restitution: that of the impacts, weighted by what each would lose. */
static double rebound(struct p2_rig *rig)
{
    double work = 0, stiffness = 0, lost = 0, returned = 0;
    for (size_t i = 0; i < rig->cluster.count; i++) {
        const struct contact *row = &rig->cluster.at[i];
        double speed = p2_contact_speeds(row, rig->motions.at).x + row->normal_bias;
        stiffness += row->normal_impulse * (speed + row->approach);
        work += row->normal_impulse * row->approach;
        if (row->strikes) {
            lost += row->normal_impulse * row->approach;
            returned += row->normal_impulse * row->approach * rig->pairs.at[row->pair].bounce;
        }
    }
    double bounce = lost > 0 ? returned / lost : 0;

    double scale = stiffness > 0 ? p2_clamp((1 + bounce) * work / stiffness, 0, MAX_SCALE) : 0;
    for (size_t i = 0; i < rig->cluster.count; i++) {
        struct contact *row = &rig->cluster.at[i];
        p2_contact_push(row, rig->motions.at, (scale - 1) * row->normal_impulse, 0);
        row->normal_impulse *= scale;
    }
    return bounce;
}

/* Returns whether friction took anything. */
static bool rub(struct p2_rig *rig)
{
    bool rubbed = false;
    for (int pass = 0; pass < FRICTION_PASSES && (pass == 0 || rubbed); pass++) {
        for (size_t i = 0; i < rig->cluster.count; i++) {
            struct contact *row = &rig->cluster.at[i];
            if (!row->strikes)
                continue;
            double sliding = p2_contact_speeds(row, rig->motions.at).y + row->tangent_bias;
            double most = rig->pairs.at[row->pair].friction * row->normal_impulse;
            double before = row->tangent_impulse;
            row->tangent_impulse = p2_clamp(before - row->tangent_mass * sliding, -most, most);
            p2_contact_push(row, rig->motions.at, 0, row->tangent_impulse - before);
            rubbed |= row->tangent_impulse != 0;
        }
    }
    return rubbed;
}

static bool same_bodies(const struct p2_rig *rig, uint32_t first, uint32_t second)
{
    uint32_t a = rig->nodes.at[rig->probes.at[first].p].surface.slot;
    uint32_t b = p2_rig_target(rig, first)->slot;
    uint32_t c = rig->nodes.at[rig->probes.at[second].p].surface.slot;
    uint32_t d = p2_rig_target(rig, second)->slot;
    return (a == c && b == d) || (a == d && b == c);
}

/* Two bodies that meet at several points at once make one event. */
static void report(struct p2_rig *rig, double time)
{
    struct contact *rows = rig->cluster.at;
    for (size_t i = 0; i < rig->cluster.count; i++) {
        if (!rows[i].strikes || rows[i].normal_impulse <= 0)
            continue;
        double impulse = rows[i].normal_impulse;
        for (size_t j = i + 1; j < rig->cluster.count && j <= i + MAX_BACKING; j++) {
            if (rows[j].strikes && same_bodies(rig, rows[i].pair, rows[j].pair)) {
                impulse += rows[j].normal_impulse;
                rows[j].strikes = false;
            }
        }
        vec point = p2_rig_point_at(rig, rig->probes.at[rows[i].pair].p, time).position;
        p2_rig_report(rig, rows[i].pair, time, point, rows[i].normal, impulse);
    }
}

/* Keeps a body where it is at that time while its velocity changes: called with +1 before the
 * change and -1 after. */
static void anchor_paths(struct p2_rig *rig, double time, double sign)
{
    for (size_t i = 0; i < rig->clustered.count; i++) {
        struct body *body = &rig->bodies.at[rig->clustered.at[i]];
        const struct motion *motion = &rig->motions.at[rig->clustered.at[i]];
        body->shift = vec_mul_add(body->shift, motion->velocity, sign * time);
        body->twist += sign * time * motion->spin;
    }
}

static void dismiss(struct p2_rig *rig, uint32_t index, double time, bool lossy)
{
    struct body *body = &rig->bodies.at[index];
    body->clustered = false;
    if (lossy && ++body->losses > MAX_LOSSES) {
        rig->world->counters.inelastic_collapses += !body->collapsed;
        body->collapsed = body->crowded = true;
    }
    for (uint32_t i = body->first_point; i < body->first_point + body->point_count; i++)
        p2_rig_note_travel(rig, i, p2_rig_point_at(rig, i, time).position);
}

void p2_rig_resolve(struct p2_rig *rig, uint32_t pair, double time)
{
    bool exact = gather(rig, pair, time);
    anchor_paths(rig, time, 1);
    stop_approaches(rig, exact ? MAX_PASSES : CROWD_PASSES);
    bool lossy = rebound(rig) < 1;
    lossy |= rub(rig);
    anchor_paths(rig, time, -1);
    report(rig, time);
    for (size_t i = 0; i < rig->clustered.count; i++)
        dismiss(rig, rig->clustered.at[i], time, lossy);
}
