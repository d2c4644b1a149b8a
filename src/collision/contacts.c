/* Runs the narrow phase on each pair at the start of the tick, eight pairs of hulls at a time, and
 * gathers what classify.c makes of them. */
#include "collision/contacts.h"
#include "collision/candidate.h"
#include "collision/classify.h"
#include "collision/curves.h"
#include "collision/flush.h"
#include "collision/piles.h"
#include "collision/surfaces.h"

#include "world/events.h"

enum { MAX_WAITING = 4 * P2_BATCH };

/* Pairs that wait, in order, for the manifolds of those among them that are hulls. */
struct waiting {
    struct p2_hull own_hulls[2][P2_BATCH];
    struct p2_hull_queries queries;
    struct p2_proximity proximities[MAX_WAITING];
    size_t count, lanes;
    uint8_t owners[P2_BATCH]; /* by lane */
};

/* Two balls are judged along the line between them where they pass closest, if they miss. */
static void measure_balls(const struct p2_bodies *bodies, struct p2_proximity *proximity)
{
    const struct p2_state *a = &bodies->states.at[proximity->pair.a],
                          *b = &bodies->states.at[proximity->pair.b];
    vec apart = vec_sub(b->position, a->position), velocity = vec_sub(a->velocity, b->velocity);
    double reach = p2_reach(&proximity->pair), towards = vec_dot(apart, velocity);
    double time = towards > 0 ? p2_min(towards / vec_length_squared(velocity), bodies->dt) : 0;
    vec passing = vec_mul_add(apart, velocity, -time);
    proximity->normal =
        vec_unit(vec_length_squared(passing) > reach * reach ? passing : apart, (vec){0, 1});
    proximity->velocity = velocity;
    proximity->separation = proximity->gaps[0] = vec_dot(apart, proximity->normal) - reach;
    proximity->closing[0] = vec_dot(velocity, proximity->normal);
    proximity->round = true;
}

static void measure_link(const struct p2_shapes *shapes, struct p2_proximity *proximity)
{
    struct p2_manifold manifold;
    p2_collide(shapes, &proximity->pair, 0, &manifold);
    const struct p2_point *point = manifold.points;
    proximity->velocity = (vec){0, 0};
    for (size_t i = 0; i < 3; i++) {
        const struct p2_state *state = &shapes->bodies->states.at[proximity->pair.bodies[i]];
        vec arm =
            p2_is_ball(shapes->bodies, proximity->pair.bodies[i]) ? (vec){0, 0} : point->arms[i];
        proximity->velocity = vec_mul_add(proximity->velocity,
                                          vec_mul_add(state->velocity, vec_perp(arm), state->spin),
                                          -point->weights[i]);
    }
    proximity->normal = point->normal;
    proximity->separation = proximity->gaps[0] = point->gap;
    proximity->closing[0] = vec_dot(proximity->velocity, point->normal);
    proximity->round = manifold.round;
}

/* Fills a lane; `origin` is that of the second hull. Returns the velocity of the first body past
 * the second. */
static vec place_query(const struct p2_bodies *bodies, const struct p2_pair *pair, vec origin,
                       size_t lane, struct p2_hull_queries *queries)
{
    const uint32_t *both = pair->bodies;
    const struct p2_state *a = &bodies->states.at[both[0]], *b = &bodies->states.at[both[1]];
    vec velocity = p2_velocity_past(a, b);
    vec first = p2_rotation_of(bodies, both[0], 0), second = p2_rotation_of(bodies, both[1], 0);
    queries->x[lane] = (float)(a->position.x - origin.x);
    queries->y[lane] = (float)(a->position.y - origin.y);
    queries->travel_x[lane] = (float)(velocity.x * bodies->dt);
    queries->travel_y[lane] = (float)(velocity.y * bodies->dt);
    queries->turn[lane] = pair->b & P2_STATIC ? 0 : (float)((a->spin - b->spin) * bodies->dt);
    queries->a_cosine[lane] = (float)first.x, queries->a_sine[lane] = (float)first.y;
    queries->b_cosine[lane] = (float)second.x, queries->b_sine[lane] = (float)second.y;
    queries->a_radius[lane] = (float)pair->a_radius;
    queries->b_radius[lane] = (float)pair->b_radius;
    queries->tolerance[lane] = (float)P2_GRAZE * (float)pair->size;
    return velocity;
}

static void ask_for_manifold(const struct p2_shapes *shapes, struct waiting *waiting,
                             struct p2_proximity *proximity)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_pair *pair = &proximity->pair;
    struct p2_hull_queries *queries = &waiting->queries;
    size_t lane = waiting->lanes++;
    waiting->owners[lane] = (uint8_t)(proximity - waiting->proximities);
    vec origin = bodies->states.at[pair->bodies[1]].position;
    queries->a[lane] =
        p2_feature_hull(shapes, pair->a, pair->a_corner, &waiting->own_hulls[0][lane]);
    if (pair->b & P2_STATIC) {
        origin = p2_static_hull(shapes, pair, &waiting->own_hulls[1][lane]);
        queries->b[lane] = &waiting->own_hulls[1][lane];
    } else {
        queries->b[lane] = p2_whole_hull(shapes, pair->b);
    }
    proximity->velocity = place_query(bodies, pair, origin, lane, queries);
}

static bool lies_within(const struct p2_core *inner, const struct p2_core *outer)
{
    for (uint32_t i = 0; i < outer->count; i++) {
        vec along = vec_sub(outer->points[(i + 1) % outer->count], outer->points[i]);
        for (uint32_t k = 0; k < inner->count; k++)
            if (vec_cross(along, vec_sub(inner->points[k], outer->points[i])) <= 0)
                return false;
    }
    return outer->count > 2;
}

/* Returns whether either is. A flush core may lie within one that it only coincides with. */
static bool note_if_occupied(struct p2_contacts_part *part, const struct p2_pair *pair)
{
    const struct p2_core cores[] = {p2_core_at(part->shapes, pair->a, 0),
                                    p2_core_at(part->shapes, pair->b, 0)};
    for (size_t i = 0; i < 2; i++) {
        if ((p2_flags_of(part->shapes->bodies, pair->bodies[1 - i]) & P2_FLUSH) ||
            !lies_within(&cores[1 - i], &cores[i]))
            continue;
        part->failed |= !P2_PUSH(part->occupied, pair->bodies[i]);
        return true;
    }
    return false;
}

/* Of the manifold's two points. */
static void closing_speeds(const struct p2_bodies *bodies, const uint32_t both[2],
                           const struct p2_hull_queries *queries, size_t lane, double closing[2])
{
    const struct p2_state *a = &bodies->states.at[both[0]], *b = &bodies->states.at[both[1]];
    double a_spin = p2_is_ball(bodies, both[0]) ? 0 : a->spin;
    closing[0] =
        vec_dot(vec_sub(a->velocity, b->velocity), (vec){queries->nx[lane], queries->ny[lane]}) +
        a_spin * queries->a_arm[lane] - b->spin * queries->b_arm[lane];
    closing[1] = closing[0] + (a_spin - b->spin) * queries->spread[lane];
}

static void take_manifold(struct p2_contacts_part *part, const struct p2_hull_queries *queries,
                          size_t lane, struct p2_proximity *proximity)
{
    proximity->normal = (vec){queries->nx[lane], queries->ny[lane]};
    proximity->gaps[0] = queries->gaps[0][lane];
    proximity->gaps[1] = queries->gaps[1][lane];
    closing_speeds(part->shapes->bodies, proximity->pair.bodies, queries, lane, proximity->closing);
    proximity->separation = queries->separation[lane];
    proximity->round = queries->round[lane];
    const bool occupied = proximity->separation < -p2_reach(&proximity->pair) &&
                          note_if_occupied(part, &proximity->pair);
    if (proximity->separation < 0 && !occupied)
        p2_note_flush(part, &proximity->pair, proximity->separation);
    if (proximity->separation < 0 &&
        (!occupied || p2_shape_is_ball(part->shapes, proximity->pair.a)))
        p2_note_nudge(part, &proximity->pair);
}

static void judge_waiting(struct p2_contacts_part *part, const struct p2_collision_kernels *kernels,
                          struct waiting *waiting)
{
    if (waiting->lanes > 0)
        kernels->collide(&waiting->queries);
    for (size_t lane = 0; lane < waiting->lanes; lane++)
        take_manifold(part, &waiting->queries, lane, &waiting->proximities[waiting->owners[lane]]);
    for (size_t i = 0; i < waiting->count; i++)
        p2_classify(part, &waiting->proximities[i]);
    waiting->count = waiting->lanes = 0;
}

static void measure(struct p2_contacts_part *part, const struct p2_collision_kernels *kernels,
                    struct waiting *waiting, const struct p2_pair *pair)
{
    const struct p2_shapes *shapes = part->shapes;
    bool link = p2_shape_is_link(shapes, pair->b);
    struct p2_proximity *proximity = &waiting->proximities[waiting->count++];
    proximity->pair = *pair;
    proximity->gaps[1] = INFINITY;
    proximity->closing[1] = proximity->curvature = 0;
    if (pair->surface & P2_CURVE)
        p2_measure_curve(shapes, proximity);
    else if (link)
        measure_link(shapes, proximity);
    else if (p2_shape_is_ball(shapes, pair->b))
        measure_balls(shapes->bodies, proximity);
    else
        ask_for_manifold(shapes, waiting, proximity);
    if (waiting->lanes == P2_BATCH || waiting->count == MAX_WAITING)
        judge_waiting(part, kernels, waiting);
}

/* The pairs of one shape stay in one part. */
static size_t part_boundary(const struct p2_contacts *contacts, size_t index)
{
    const p2_shape_pairs *pairs = &contacts->broad->pairs;
    size_t at = pairs->count * index / p2_part_count(pairs->count / 3);
    while (at > 0 && at < pairs->count && pairs->at[at].a == pairs->at[at - 1].a)
        at++;
    return at;
}

static uint32_t first_body_of_part(const struct p2_contacts *contacts, size_t index)
{
    const struct p2_shapes *shapes = contacts->broad->shapes;
    if (index == 0)
        return 0;
    const size_t at = part_boundary(contacts, index);
    if (index == contacts->part_count || at == contacts->broad->pairs.count ||
        p2_shape_is_link(shapes, contacts->broad->pairs.at[at].a))
        return shapes->bodies->ground;
    return p2_body_of_shape(shapes, contacts->broad->pairs.at[at].a);
}

static void judge_run(const struct p2_contacts *contacts, struct p2_contacts_part *part,
                      size_t index)
{
    const struct p2_broad_phase *broad = contacts->broad;
    const struct p2_shapes *shapes = broad->shapes;
    struct waiting waiting = {0};
    for (size_t lane = 0; lane < P2_BATCH; lane++)
        waiting.queries.a[lane] = waiting.queries.b[lane] = &p2_point_hull;
    size_t first = part_boundary(contacts, index), end = part_boundary(contacts, index + 1);
    const struct p2_shape_pair *left = broad->pairs.at;
    if (first < end && contacts->pile_shapes.count > 0) {
        part->failed |= !p2_classify_piles(contacts, part, left + first, end - first);
        left = part->left.at;
        first = 0, end = part->left.count;
    }
    for (size_t i = first; i < end; i++) {
        struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
        size_t count = p2_filter_pair(shapes, left[i], pairs);
        for (size_t k = 0; k < count; k++)
            measure(part, broad->grid.kernels, &waiting, &pairs[k]);
    }
    judge_waiting(part, broad->grid.kernels, &waiting);
    p2_classify_track(part);
}

/* The order of the contacts depends on where the runs end, so one thread takes the same runs. */
static void judge_part(void *context, size_t index)
{
    struct p2_contacts *contacts = context;
    struct p2_contacts_part *part = &contacts->parts[index];
    part->shapes = contacts->broad->shapes;
    part->failed = false;
    part->cursor = 0;
    part->contacts.count = part->loads.count = part->watched.count = part->overlaps.count = 0;
    part->impacts.count = part->squeezed.count = part->touched.count = part->occupied.count =
        part->targets.count = part->flush.count = part->crossed.count = part->nudges.count =
            part->track.count = 0;
    for (size_t run = index; run < p2_part_count(contacts->broad->pairs.count / 3);
         run += contacts->part_count)
        judge_run(contacts, part, run);
    part->bodies = (struct p2_range){first_body_of_part(contacts, index),
                                     first_body_of_part(contacts, index + 1)};
}

static void gather_part(void *context, size_t index)
{
    struct p2_contacts *contacts = context;
    const struct p2_contacts_part *part = &contacts->parts[index];
    size_t count = part->contacts.count;
    if (count == 0)
        return;
    p2_copy_bytes(contacts->contacts.at + part->found.first, part->contacts.at,
                  count * sizeof(struct p2_contact));
    p2_copy_bytes(contacts->loads.at + part->found.first, part->loads.at,
                  count * sizeof(struct p2_load));
}

/* Waking has spread, so the balls of a link that can move are both asleep or both awake. */
static bool slot_sleeps(const struct p2_bodies *bodies, uint32_t slot)
{
    return p2_flags_of(bodies, p2_body_behind(bodies, slot)) & P2_ASLEEP;
}

static bool keep_sleepers_loads(struct p2_contacts *contacts, const struct p2_bodies *bodies)
{
    const struct p2_cache *cache = bodies->world->cache;
    for (size_t i = 0; (bodies->flags & P2_ASLEEP) && i < cache->loads.count; i++)
        if ((slot_sleeps(bodies, cache->loads.at[i].owner) ||
             slot_sleeps(bodies, cache->loads.at[i].partner)) &&
            !P2_PUSH(contacts->loads, cache->loads.at[i]))
            return false;
    return true;
}

bool p2_find_contacts(struct p2_contacts *contacts, const struct p2_broad_phase *broad)
{
    struct p2_bodies *bodies = broad->shapes->bodies;
    contacts->broad = broad;
    contacts->promised.count = 0;
    contacts->part_count = bodies->pool ? p2_part_count(broad->pairs.count / 3) : 1;

    /* One part takes its arrays back, which are still in the processor's cache. */
    if (contacts->part_count == 1)
        P2_SWAP(contacts->contacts, contacts->parts->contacts),
            P2_SWAP(contacts->loads, contacts->parts->loads);
    if (!p2_describe_piles(contacts))
        return false;
    p2_thread_pool_run(bodies->pool, judge_part, contacts, contacts->part_count);
    size_t count = 0;
    for (struct p2_contacts_part *part = contacts->parts;
         part < contacts->parts + contacts->part_count; part++) {
        if (part->failed)
            return false;
        part->found = (struct p2_range){(uint32_t)count, (uint32_t)(count + part->contacts.count)};
        count += part->contacts.count;
    }
    if (count >= UINT32_MAX / 2 / sizeof(struct p2_load))
        return false;
    if (contacts->part_count == 1) {
        P2_SWAP(contacts->contacts, contacts->parts->contacts);
        P2_SWAP(contacts->loads, contacts->parts->loads);
        return keep_sleepers_loads(contacts, bodies);
    }
    if (!P2_RESIZE(contacts->contacts, count) || !P2_RESIZE(contacts->loads, count))
        return false;
    p2_thread_pool_run(bodies->pool, gather_part, contacts, contacts->part_count);
    return keep_sleepers_loads(contacts, bodies);
}

bool p2_report_solver_impacts(const struct p2_contacts *contacts, struct p2_bodies *bodies)
{
    for (const struct p2_contacts_part *part = contacts->parts;
         part < contacts->parts + contacts->part_count; part++) {
        for (size_t i = 0; i < part->impacts.count; i++) {
            const struct p2_solver_impact *impact = &part->impacts.at[i];
            if (!(p2_flags_of(bodies, impact->bodies[0]) & p2_flags_of(bodies, impact->bodies[1]) &
                  P2_NEXT_SUPPORTED))
                continue;
            if (impact->time >= bodies->dt &&
                !p2_is_loaded(&contacts->loads.at[part->found.first + impact->contact]))
                continue;
            const double time = p2_min(impact->time, (1 - P2_SAME_MOMENT) * bodies->dt);
            bodies->counters.impacts++;
            if (!p2_impact_add(bodies->world, bodies->start + time, impact->slots[0],
                               impact->slots[1], impact->point, impact->normal, impact->impulse))
                return false;
        }
    }
    return true;
}

bool p2_add_promised_loads(struct p2_contacts *contacts)
{
    for (size_t i = 0; i < contacts->promised.count; i++)
        if (!P2_PUSH(contacts->loads, contacts->promised.at[i]))
            return false;
    return true;
}

void p2_contacts_free(struct p2_contacts *contacts)
{
    for (size_t i = 0; i < P2_MAX_PARTS; i++)
        P2_FREE_ARRAYS(P2_CONTACTS_PART_ARRAYS, &contacts->parts[i]);
    P2_FREE_ARRAYS(P2_CONTACTS_ARRAYS, contacts);
}
