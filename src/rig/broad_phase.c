/* The rig's broad phase, in AABB trees. Each point has a swept bound about a straight path, and
 * every two things whose bounds could overlap are a pair. A point that leaves its bound gets a new
 * one and is searched again, so no pair is missed however speeds change. Within a slice the list
 * only grows. */
#include "rig/state.h"

/* A swept bound's skin is this fraction of the point's size, plus this fraction of its path. */
#define SKIN_OF_SIZE 0.25
#define SKIN_OF_PATH 0.15

/* A promise covers a path of at most this many sizes, but at least this many substeps. */
#define LONGEST_PATH 16
#define FEWEST_SUBSTEPS 3

/* A ball stops looking for others once this many of like size lie within this fraction of their
 * reach. Only a heap laid on one spot has such, and it has enough to ease apart from. */
enum { MAX_INTRUDERS = 12 };
#define INTRUSION 0.8

/* The candidates that a slice may look at, and the pairs that it may hold, in all and per point. */
enum { LOOKS = 4000000, LOOKS_EACH = 1000, PAIRS = 100000, PAIRS_EACH = 48 };

static vec promised(const struct bound *bound, double time)
{
    return vec_mul_add(bound->origin, bound->velocity, time);
}

/* The promise holds the path from where the point is to its planned end, and straight on. */
static void promise(struct p2_rig *rig, uint32_t index)
{
    const struct point *point = &rig->points.at[index];
    double now = rig->step_context.now, step = 1 / rig->rate, size = rig->nodes.at[index].size;
    double speed = vec_length(point->velocity), term = rig->slice.dt - now + 2 * step;
    if (speed * term > LONGEST_PATH * size)
        term = LONGEST_PATH * size / speed;
    term = p2_max(term, FEWEST_SUBSTEPS * p2_max(step, rig->step_context.dt));

    struct bound *bound = &rig->bounds.at[index];
    bound->velocity = point->velocity;
    bound->origin = vec_mul_add(point->end, point->velocity, -(now + rig->step_context.dt));
    bound->expiry = now + term;
    bound->skin = SKIN_OF_SIZE * size + SKIN_OF_PATH * speed * term +
                  vec_length(vec_sub(promised(bound, now), point->position));
}

/* It looks one substep past the planned end, for the sake of the next one's contacts. */
static bool strays(const struct p2_rig *rig, uint32_t index, double step)
{
    const struct point *point = &rig->points.at[index];
    const struct bound *bound = &rig->bounds.at[index];
    double end = rig->step_context.now + rig->step_context.dt, skin = bound->skin;
    vec off = vec_sub(point->end, promised(bound, end));
    vec later = vec_mul_add(off, vec_sub(point->velocity, bound->velocity), step);
    return end + step > bound->expiry ||
           p2_max(vec_length_squared(off), vec_length_squared(later)) > skin * skin;
}

static struct p2_aabb bound_box(const struct p2_rig *rig, uint32_t point, double radius)
{
    const struct bound *bound = &rig->bounds.at[point];
    double expiry = point < rig->point_end ? bound->expiry : 0;
    return p2_segment_aabb(promised(bound, rig->step_context.now), promised(bound, expiry),
                           radius + bound->skin);
}

static struct p2_aabb point_box(const struct p2_rig *rig, uint32_t point)
{
    return bound_box(rig, point, rig->nodes.at[point].surface.radius);
}

static struct p2_aabb edge_box(const struct p2_rig *rig, uint32_t index)
{
    const struct edge *edge = &rig->edges.at[index];
    return p2_aabb_union(bound_box(rig, edge->a, edge->surface.radius),
                         bound_box(rig, edge->b, edge->surface.radius));
}

/* They cannot meet if the point is clear of both ends, along one direction, now and at expiry. */
static bool could_meet(const struct p2_rig *rig, uint32_t point, uint32_t first, uint32_t second,
                       double radius)
{
    if (rig->points.at[point].body >= rig->body_end || rig->points.at[first].body >= rig->body_end)
        return true; /* a motor makes no promise */
    const struct bound *p = &rig->bounds.at[point];
    const struct bound *a = &rig->bounds.at[first], *b = &rig->bounds.at[second];
    double reach =
        rig->nodes.at[point].surface.radius + radius + p->skin + p2_max(a->skin, b->skin);
    double now = rig->step_context.now, expiry = p2_min(p->expiry, p2_min(a->expiry, b->expiry));
    vec away = p2_from_segment(promised(a, now), promised(b, now), promised(p, now));
    double square = vec_length_squared(away);
    if (square <= reach * reach)
        return true;
    vec last = promised(p, expiry);
    double front = p2_min(vec_dot(away, vec_sub(last, promised(a, expiry))),
                          vec_dot(away, vec_sub(last, promised(b, expiry))));
    return front <= 0 || front * front <= reach * reach * square;
}

/* As p2_tree_next, but it spends the budget, and finds nothing once that has jammed the rig. */
static uint32_t next_near(struct p2_rig *rig, const struct p2_tree *tree, struct p2_aabb box,
                          uint32_t *cursor)
{
    rig->jammed |=
        --rig->search_budget < 0 || rig->pairs.count > PAIRS + PAIRS_EACH * (size_t)rig->point_end;
    return rig->jammed || rig->failed ? P2_NONE : p2_tree_next(tree, box, cursor);
}

static void try_edge(struct p2_rig *rig, uint32_t point, uint32_t index)
{
    const struct edge *edge = &rig->edges.at[index];
    if (point != edge->a && point != edge->b && edge->solid &&
        could_meet(rig, point, edge->a, edge->b, edge->surface.radius))
        p2_rig_add_pair(rig, point, index, P2_NONE);
}

/* Stamps what is already paired with a point, or with an edge that ends at it. */
static void stamp_partners(struct p2_rig *rig, uint32_t point, uint32_t edge)
{
    rig->stamp++;
    for (uint32_t i = rig->points.at[point].first_pair; i != P2_NONE;
         i = p2_rig_next_pair(rig, i, point)) {
        const struct probe *probe = &rig->probes.at[i];
        uint32_t other = rig->pairs.at[i].edge;
        rig->search_budget--;
        if (other == edge)
            rig->nodes.at[probe->p == point ? probe->a : probe->p].stamp = rig->stamp;
        else if (edge == P2_NONE && probe->p == point)
            rig->edges.at[other].stamp = rig->stamp;
    }
}

/* Tries each obstacle in a box: the point against it or, if an edge is given instead of a point,
 * its ends against that edge. */
static void search_obstacles(struct p2_rig *rig, struct p2_aabb box, uint32_t point, uint32_t edge)
{
    const struct p2_tree *trees[] = {&rig->world->fixed_tree, &rig->world->motor_tree};
    for (size_t i = 0; i < P2_COUNT(trees); i++) {
        for (uint32_t cursor = 0, item;
             (item = next_near(rig, trees[i], box, &cursor)) != P2_NONE;) {
            uint32_t found = p2_rig_obstacle_edge(rig, item);
            if (found == P2_NONE)
                return;
            uint32_t a = rig->edges.at[found].a, b = rig->edges.at[found].b;
            if (edge == P2_NONE && rig->edges.at[found].stamp != rig->stamp)
                try_edge(rig, point, found);
            if (edge != P2_NONE && rig->nodes.at[a].stamp != rig->stamp)
                try_edge(rig, a, edge);
            if (edge != P2_NONE && b != a && rig->nodes.at[b].stamp != rig->stamp)
                try_edge(rig, b, edge);
        }
    }
}

static bool intrudes(const struct p2_rig *rig, uint32_t ball, uint32_t other)
{
    double radius = rig->nodes.at[ball].surface.radius, size = rig->nodes.at[other].surface.radius;
    double reach = INTRUSION * (radius + size);
    vec apart = vec_sub(rig->points.at[other].position, rig->points.at[ball].position);
    return vec_length_squared(apart) < reach * reach && 2 * size > radius;
}

static void search_balls(struct p2_rig *rig, uint32_t ball, struct p2_aabb box, bool afresh)
{
    uint32_t cursor = afresh ? rig->point_index.leaf_of.at[ball] + 1 : 0, intruders = 0;
    while (intruders < MAX_INTRUDERS) {
        uint32_t other = next_near(rig, &rig->point_index.tree, box, &cursor);
        if (other == P2_NONE)
            return;
        const struct node *node = &rig->nodes.at[other];
        if (other == ball || !p2_rig_is_ball(rig, other))
            continue;
        intruders += intrudes(rig, ball, other);
        if (node->stamp != rig->stamp && could_meet(rig, ball, other, other, node->surface.radius))
            p2_rig_add_pair(rig, ball, P2_NONE, other);
    }
}

/* When all search afresh, each ball need only look at those after it in the tree. */
static void search_point(struct p2_rig *rig, uint32_t point, bool afresh)
{
    struct p2_aabb box = point_box(rig, point);
    if (afresh)
        rig->stamp++;
    else
        stamp_partners(rig, point, P2_NONE);
    for (uint32_t cursor = 0, edge;
         (edge = next_near(rig, &rig->edge_index.tree, box, &cursor)) != P2_NONE;)
        if (rig->edges.at[edge].stamp != rig->stamp)
            try_edge(rig, point, edge);
    if (p2_rig_is_ball(rig, point))
        search_balls(rig, point, box, afresh);
    search_obstacles(rig, box, point, P2_NONE);
}

static void search_edge(struct p2_rig *rig, uint32_t edge, bool afresh)
{
    struct p2_aabb box = edge_box(rig, edge);
    if (afresh) {
        rig->stamp++;
    } else {
        stamp_partners(rig, p2_rig_quieter_end(rig, edge), edge);
        for (uint32_t cursor = 0, point;
             (point = next_near(rig, &rig->point_index.tree, box, &cursor)) != P2_NONE;)
            if (rig->nodes.at[point].stamp != rig->stamp)
                try_edge(rig, point, edge);
    }
    search_obstacles(rig, box, P2_NONE, edge);
}

static bool finish_index(struct index *index, size_t items)
{
    if (!p2_tree_build(&index->tree) || !P2_RESIZE(index->leaf_of, items))
        return false;
    for (uint32_t i = 0; i < index->tree.nodes.count; i++)
        if (index->tree.nodes.at[i].item != P2_NONE)
            index->leaf_of.at[index->tree.nodes.at[i].item] = i;
    return true;
}

/* The branches above the leaf only grow. */
static void move_leaf(struct index *index, uint32_t item, struct p2_aabb box)
{
    struct p2_tree_node *nodes = index->tree.nodes.at;
    uint32_t leaf = index->leaf_of.at[item];
    for (uint32_t i = 0; i != leaf; i = leaf < nodes[i + 1].skip ? i + 1 : nodes[i + 1].skip)
        nodes[i].box = p2_aabb_union(nodes[i].box, box);
    nodes[leaf].box = box;
}

static bool build_indexes(struct p2_rig *rig)
{
    p2_tree_clear(&rig->point_index.tree);
    p2_tree_clear(&rig->edge_index.tree);
    for (uint32_t i = 1; i < rig->point_end; i++)
        if (!p2_tree_add(&rig->point_index.tree, point_box(rig, i), i))
            return false;
    for (uint32_t i = 0; i < rig->edge_end; i++)
        if (rig->edges.at[i].solid && !p2_tree_add(&rig->edge_index.tree, edge_box(rig, i), i))
            return false;
    return finish_index(&rig->point_index, rig->point_end) &&
           finish_index(&rig->edge_index, rig->edge_end) &&
           P2_RESERVE(rig->strays, rig->point_end) && P2_RESERVE(rig->stray_edges, rig->edge_end);
}

void p2_rig_search_all(struct p2_rig *rig)
{
    rig->search_budget = LOOKS + LOOKS_EACH * (int64_t)rig->point_end;
    for (uint32_t i = 1; i < rig->point_end; i++)
        promise(rig, i);
    if (!p2_rig_got(rig, build_indexes(rig)))
        return;
    for (uint32_t i = 1; i < rig->point_end; i++)
        search_point(rig, i, true);
    for (uint32_t i = 0; i < rig->edge_end; i++)
        if (rig->edges.at[i].solid)
            search_edge(rig, i, true);
}

static void renew(struct p2_rig *rig, uint32_t point)
{
    promise(rig, point);
    move_leaf(&rig->point_index, point, point_box(rig, point));
    rig->strays.at[rig->strays.count++] = point;
    for (uint32_t i = rig->first_spoke.at[point]; i < rig->first_spoke.at[point + 1]; i++) {
        struct edge *edge = &rig->edges.at[rig->spokes.at[i]];
        if (edge->solid && edge->renewal != rig->stamp) {
            edge->renewal = rig->stamp;
            rig->stray_edges.at[rig->stray_edges.count++] = rig->spokes.at[i];
        }
    }
}

void p2_rig_search_strays(struct p2_rig *rig, uint32_t first_point, uint32_t count)
{
    rig->strays.count = rig->stray_edges.count = 0;
    rig->stamp++;
    double step = 1 / rig->rate;
    for (uint32_t i = first_point; i < first_point + count; i++)
        if (strays(rig, i, step))
            renew(rig, i);
    for (size_t i = 0; i < rig->stray_edges.count; i++)
        move_leaf(&rig->edge_index, rig->stray_edges.at[i], edge_box(rig, rig->stray_edges.at[i]));
    for (size_t i = 0; i < rig->strays.count && !rig->jammed; i++)
        search_point(rig, rig->strays.at[i], false);
    for (size_t i = 0; i < rig->stray_edges.count && !rig->jammed; i++)
        search_edge(rig, rig->stray_edges.at[i], false);
}
