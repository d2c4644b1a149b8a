/* Rigid impact zones, as in Provot's cloth: whatever the solvers did, no point crosses an edge.
 *
 * Take every point straight from where it is to its planned end. If one would meet an edge, their
 * bodies are joined into a group that moves as one rigid piece, in which nothing can cross: at its
 * mean velocity, along with a motor, or not at all if anything fixed takes part. That repeats until
 * all is clear. Fixed things overrule motors, which is how a crushed body slips through a motor. */
#include "base/union_find.h"
#include "rig/contact.h"

/* A point keeps this fraction of its reach from an edge. One that is nearer may still halve its
 * distance, so that it can slide, down to the second share. */
#define CLEARANCE 0.05
#define MIN_CLEARANCE 1e-3

/* How often a doubtful path is halved, and the rounds after which everything waits a substep. */
enum { MAX_HALVINGS = 4, MAX_ROUNDS = 32 };

/* The ends of an edge, as seen from a point. */
struct view {
    vec a, b;
};

static vec nearest_in(struct view view)
{
    return p2_from_segment(view.a, view.b, (vec){0, 0});
}

/* The point stays off the edge if it stays off its line: a × b is then a quadratic in time whose
 * Bernstein coefficients share a sign. It also does if it stays before both ends. */
static bool stays_off(struct view from, struct view to, int halvings)
{
    double first = vec_cross(from.a, from.b), last = vec_cross(to.a, to.b);
    double middle = vec_cross(from.a, to.b) + vec_cross(to.a, from.b);
    bool beside = vec_dot(from.a, vec_sub(from.a, from.b)) > 0 &&
                  vec_dot(from.b, vec_sub(from.b, from.a)) > 0;
    if (beside && ((first > 0 && middle > 0 && last > 0) || (first < 0 && middle < 0 && last < 0)))
        return true;
    vec away = nearest_in(from);
    if (vec_dot(away, to.a) < 0 && vec_dot(away, to.b) < 0)
        return true;
    if (halvings == 0)
        return false;
    struct view half = {vec_scale(vec_add(from.a, to.a), 0.5),
                        vec_scale(vec_add(from.b, to.b), 0.5)};
    return stays_off(from, half, halvings - 1) && stays_off(half, to, halvings - 1);
}

static bool is_safe(const struct p2_rig *rig, const struct probe *probe)
{
    const struct point *points = rig->points.at;
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    struct view from = {vec_sub(a->position, p->position), vec_sub(b->position, p->position)};
    struct view to = {vec_sub(a->end, p->end), vec_sub(b->end, p->end)};
    struct touch touch = p2_rig_touch(rig, probe, (vec){0, 0}, from.a, from.b);
    vec after = nearest_in(to);
    if (touch.distance <= ON_THE_LINE * probe->reach)
        return vec_dot(touch.normal, after) >= -ON_THE_LINE * probe->reach / 2;
    double least =
        p2_clamp(touch.distance / 2, MIN_CLEARANCE * probe->reach, CLEARANCE * probe->reach);
    return vec_length(after) >= p2_min(least, touch.distance) && stays_off(from, to, MAX_HALVINGS);
}

static bool start_groups(struct p2_rig *rig)
{
    if (!p2_rig_got(rig, P2_RESIZE(rig->groups, rig->body_end) &&
                             p2_union_find_reset(&rig->group_parents, rig->body_end)))
        return false;
    for (uint32_t i = 1; i < rig->body_end; i++) {
        const struct body *body = &rig->bodies.at[i];
        bool pivoted = body->inverse_mass == 0;
        double mass = pivoted ? 1 : 1 / rig->motions.at[i].inverse_mass;
        rig->groups.at[i] =
            (struct group){.leader = pivoted ? GROUND : P2_NONE,
                           .mass = mass,
                           .move = vec_scale(vec_sub(body->end, body->position), mass),
                           .momentum = vec_scale(rig->motions.at[i].velocity, mass),
                           .again = body->held};
    }
    return true;
}

static struct group *group_of(struct p2_rig *rig, uint32_t body)
{
    return &rig->groups.at[p2_find_root(&rig->group_parents, body)];
}

/* These three return whether anything changed. */
static bool follow(struct group *group, uint32_t leader)
{
    bool yields = leader != P2_NONE && leader != group->leader &&
                  (group->leader == P2_NONE || leader == GROUND);
    if (yields)
        group->leader = leader;
    return yields;
}

static bool merge(struct p2_rig *rig, struct group *group, struct group *other)
{
    if (group == other)
        return false;
    rig->group_parents.at[other - rig->groups.at] = (uint32_t)(group - rig->groups.at);
    group->mass += other->mass;
    group->move = vec_add(group->move, other->move);
    group->momentum = vec_add(group->momentum, other->momentum);
    group->again |= other->again;
    follow(group, other->leader);
    return true;
}

/* A motor that meets a link with a fixed end carries the other along, and the link stretches. */
static bool join(struct p2_rig *rig, const struct probe *probe)
{
    uint32_t ends[] = {probe->p, probe->a, probe->b}, leader = P2_NONE;
    struct group *group = NULL;
    bool changed = false;
    for (size_t i = 0; i < P2_COUNT(ends); i++) {
        uint32_t body = rig->points.at[ends[i]].body;
        if (!p2_rig_can_move(rig, body))
            leader = leader == P2_NONE ? body : leader;
        else if (group)
            changed |= merge(rig, group, group_of(rig, body));
        else
            group = group_of(rig, body);
    }
    if (!group)
        return false;
    changed |= follow(group, leader) || !group->joined;
    group->joined = true;
    return changed;
}

static void replan(struct p2_rig *rig, uint32_t index, const struct group *group)
{
    struct body *body = &rig->bodies.at[index];
    body->end = body->position;
    if (body->kind == BODY_OUTLINE)
        body->end_angle = body->angle;
    if (group->leader == P2_NONE) {
        body->end = vec_mul_add(body->position, group->move, 1 / group->mass);
    } else if (group->leader != GROUND) {
        const struct body *motor = &rig->bodies.at[group->leader];
        double turn = motor->end_angle - motor->angle;
        body->end = vec_add(
            motor->end, vec_rotate(vec_sub(body->position, motor->position), p2_rotation(turn)));
        body->end_angle += body->kind == BODY_OUTLINE ? turn : 0;
    }
    body->end_turn = p2_rotation(body->end_angle);
    for (uint32_t i = 0; i < body->point_count; i++)
        p2_rig_plan_point(rig, body->first_point + i);
}

static void replan_groups(struct p2_rig *rig)
{
    for (uint32_t i = 1; i < rig->body_end; i++)
        if (group_of(rig, i)->joined)
            replan(rig, i, group_of(rig, i));
    p2_rig_search_strays(rig, 1, rig->point_end - 1);
}

/* Returns whether any group changed. */
static bool join_unsafe(struct p2_rig *rig)
{
    bool changed = false;
    for (size_t i = 0; i < rig->probes.count; i++) {
        const struct probe *probe = &rig->probes.at[i];
        if (p2_least_gap(rig->outlooks.at, probe) > (CLEARANCE - 1) * probe->reach ||
            probe->kind == PAIR_BALLS || is_safe(rig, probe))
            continue;
        if (rig->groups.count == 0 && !start_groups(rig))
            return false;
        changed |= join(rig, probe);
    }
    return changed;
}

/* A body held once keeps its velocity, for the solvers to deal with next time. If they cannot, it
 * takes its group's, or it would gather speed while it stands. */
static void settle(struct p2_rig *rig, uint32_t index)
{
    struct body *body = &rig->bodies.at[index];
    struct motion *motion = &rig->motions.at[index];
    const struct group *group = group_of(rig, index);
    body->held = group->joined;
    if (!group->joined || !group->again)
        return;
    motion->velocity = group->leader == P2_NONE ? vec_scale(group->momentum, 1 / group->mass)
                                                : vec_scale(vec_sub(body->end, body->position),
                                                            rig->step_context.inverse_dt);
    if (body->kind == BODY_OUTLINE)
        motion->spin = (body->end_angle - body->angle) * rig->step_context.inverse_dt;
    for (uint32_t i = 0; i < body->point_count; i++)
        p2_rig_plan_point(rig, body->first_point + i);
}

static void stop_all(struct p2_rig *rig)
{
    (void)p2_union_find_reset(&rig->group_parents, rig->body_end);
    for (uint32_t i = 1; i < rig->body_end; i++) {
        rig->groups.at[i] =
            (struct group){.leader = GROUND, .joined = true, .again = rig->bodies.at[i].held};
    }
}

void p2_rig_impact_zones(struct p2_rig *rig)
{
    rig->groups.count = 0;
    for (int round = 0; round <= MAX_ROUNDS && !rig->jammed && join_unsafe(rig); round++) {
        if (round == MAX_ROUNDS)
            stop_all(rig);
        rig->search_budget -= (int64_t)(rig->pairs.count + rig->point_end);
        rig->jammed |= rig->search_budget < 0;
        replan_groups(rig);
    }
    rig->world->counters.impact_zones += rig->groups.count > 0;
    for (uint32_t i = 1; i < rig->body_end; i++) {
        if (rig->groups.count > 0)
            settle(rig, i);
        else
            rig->bodies.at[i].held = false;
    }
}
