#include "collision/broad_phase.h"
#include "collision/bounds.h"
#include "collision/cell_size.h"
#include "collision/first_bounds.h"
#include "collision/kernels.h"
#include "collision/pair_sort.h"
#include "collision/slabs.h"
#include "motion/joints.h"

static void fill_grid(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    struct p2_range range = p2_part_range(broad->grid.count, broad->part_count, index);
    p2_grid_fill(&broad->grid, broad->traits.at, range.first, range.end);
}

static bool make_room_for_pairs(struct p2_pairing_part *part, size_t count)
{
    part->failed |= !P2_RESERVE(part->free_pairs, part->free_pairs.count + count) ||
                    !P2_RESERVE(part->other_pairs, part->other_pairs.count + count) ||
                    !P2_RESERVE(part->jointed_pairs, part->jointed_pairs.count + count);
    return !part->failed;
}

static void add_pairs(const struct p2_broad_phase *broad, struct p2_pairing_part *part,
                      uint32_t shape, const uint32_t *others, size_t count)
{
    if (!make_room_for_pairs(part, count))
        return;
    for (size_t i = 0; i < count; i++) {
        struct p2_shape_pair pair = p2_ordered_pair(shape, others[i]);
        p2_list_pair(part, pair, broad->traits.at[pair.a],
                     pair.b & P2_STATIC ? P2_DORMANT : broad->traits.at[pair.b]);
    }
}

/* Whether a shape with many neighbours was laid on top of them, and does not just lie among dust.
 */
static bool is_heaped(const struct p2_shapes *shapes, uint32_t shape, const uint32_t *others,
                      size_t count)
{
    const struct p2_bodies *bodies = shapes->bodies;
    if (count < P2_MAX_SPAWN_PAIRS || p2_shape_is_link(shapes, shape) ||
        !(p2_shape_flags(shapes, shape) & P2_SPAWNED))
        return false;
    uint32_t body = p2_carriers_of(shapes, shape).first;
    const struct p2_state *own = &bodies->states.at[body];
    for (size_t i = 0; i < P2_MAX_SPAWN_PAIRS; i++) {
        uint32_t other = p2_carriers_of(shapes, others[i]).first;
        const struct p2_state *state = &bodies->states.at[other];
        if (other != body && !p2_shape_is_link(shapes, others[i]) &&
            vec_length(vec_sub(own->position, state->position)) <
                p2_min(own->radius, state->radius))
            return true;
    }
    return false;
}

static void pair_crowded_entry(const struct p2_broad_phase *broad, struct p2_pairing_part *part,
                               uint32_t entry)
{
    uint32_t shape = broad->grid.items.at[entry];
    size_t count = p2_grid_later_items(&broad->grid, entry, P2_MAX_SPAWN_PAIRS, part->found.at);
    if (is_heaped(broad->shapes, shape, part->found.at, count))
        part->failed |= !P2_PUSH(part->heaped, shape);
    else if (count >= P2_MAX_SPAWN_PAIRS)
        count = p2_grid_later_items(&broad->grid, entry, SIZE_MAX, part->found.at);
    add_pairs(broad, part, shape, part->found.at, count);
}

static void pair_in_grid(void *context, size_t index)
{
    const struct p2_broad_phase *broad = context;
    struct p2_pairing_part *part = &((struct p2_broad_phase *)context)->parts[index];
    const struct p2_grid *grid = &broad->grid;
    const struct p2_range range = p2_part_range(grid->count, broad->part_count, index);
    struct p2_tagged_pairs pairs;
    part->failed |= !P2_RESERVE(part->found, broad->shapes->count + P2_BATCH);
    for (uint32_t next = range.first; next < range.end && !part->failed;) {
        const uint32_t first = next;
        const size_t count = grid->kernels->pair(grid, &next, range.end, &pairs);
        if (!make_room_for_pairs(part, count))
            return;
        grid->kernels->list_pairs(&pairs, count, part);
        if (next == first)
            pair_crowded_entry(broad, part, next++);
    }
}

/* Of the overflow grid's shapes, it leaves out those whose slabs the box is clear of. */
static size_t search_overflow(const struct p2_broad_phase *broad, struct p2_aabb box,
                              uint32_t *found)
{
    vec half = vec_scale(vec_sub(box.high, box.low), 0.5);
    size_t count = p2_overflow_search(&broad->overflow, box, found), kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct p2_slab slab = p2_slab_of(broad->shapes, broad->drift, found[i]);
        found[kept] = found[i];
        kept += p2_slab_meets(slab, vec_add(vec_sub(box.low, slab.point), half), half);
    }
    return kept;
}

size_t p2_search_grids(const struct p2_broad_phase *broad, struct p2_aabb box, uint32_t *found)
{
    size_t count = p2_grid_search(&broad->grid, box, found);
    if (broad->overflow.entries.count > 0)
        count += search_overflow(broad, box, found + count);
    return count;
}

static bool find_obstacles(struct p2_broad_phase *broad, struct p2_aabb box)
{
    const struct p2_tree *tree = &broad->shapes->bodies->world->fixed_tree;
    for (uint32_t cursor = 0, i; (i = p2_tree_next(tree, box, &cursor)) != P2_NONE;)
        if (!P2_PUSH(broad->found, P2_STATIC | i))
            return false;
    return true;
}

/* Each large shape pairs with the grid and with the large ones before it. */
static void pair_large_shapes(struct p2_broad_phase *broad)
{
    struct p2_pairing_part *part = broad->parts;
    for (size_t entry = broad->grid.count; entry < broad->shapes->count; entry++) {
        uint32_t shape = broad->grid.items.at[entry];
        if (isnan(broad->grid.bounds.at[shape].half_width))
            continue;
        struct p2_aabb box = p2_shape_bound(broad->shapes, broad->drift, shape, 0);
        size_t count = p2_search_grids(broad, box, broad->found.at);
        if (is_heaped(broad->shapes, shape, broad->found.at, count)) {
            part->failed |= !P2_PUSH(part->heaped, shape);
            count = P2_MAX_SPAWN_PAIRS;
        } else {
            p2_overflow_put(&broad->overflow, shape, box);
            count = p2_keep_in_slab(&broad->grid, p2_slab_of(broad->shapes, broad->drift, shape),
                                    box, broad->found.at, count);
        }
        add_pairs(broad, part, shape, broad->found.at, count);
    }
}

static void pair_shape_with_obstacles(struct p2_broad_phase *broad, uint32_t shape)
{
    struct p2_aabb box = p2_shape_bound(broad->shapes, broad->drift, shape, 0);
    broad->found.count = 0;
    broad->parts->failed |=
        !find_obstacles(broad, p2_drifted(box, broad->drift, 0, broad->shapes->bodies->dt));
    add_pairs(broad, broad->parts, shape, broad->found.at, broad->found.count);
}

/* Whichever are fewer, obstacles or shapes, do the searching. */
static void pair_with_obstacles(struct p2_broad_phase *broad)
{
    const struct p2_shapes *shapes = broad->shapes;
    const struct p2_tree *tree = &shapes->bodies->world->fixed_tree;
    if (tree->nodes.count > 2 * (size_t)(shapes->count - shapes->bodies->first_free_ball)) {
        for (uint32_t shape = shapes->bodies->first_free_ball; shape < shapes->count; shape++)
            if (p2_shape_has_bound(shapes, shape) && !(broad->traits.at[shape] & P2_DORMANT) &&
                !(p2_shape_flags(shapes, shape) & P2_HEAPED))
                pair_shape_with_obstacles(broad, shape);
        return;
    }
    for (const struct p2_tree_node *node = tree->nodes.at;
         tree->nodes.count && node < tree->nodes.at + tree->nodes.count; node++) {
        if (node->item == P2_NONE)
            continue;
        struct p2_aabb box =
            p2_drifted(node->box, vec_scale(broad->drift, -1), 0, shapes->bodies->dt);
        size_t count = p2_search_grids(broad, box, broad->found.at);
        if (count == 0)
            continue;
        count =
            p2_keep_in_slab(&broad->grid, p2_slab_of(shapes, broad->drift, P2_STATIC | node->item),
                            box, broad->found.at, count);
        add_pairs(broad, broad->parts, P2_STATIC | node->item, broad->found.at, count);
    }
}

/* A shape in a heap can no longer be found, and meets only obstacles. */
static void set_heaps_aside(struct p2_broad_phase *broad)
{
    struct p2_bodies *bodies = broad->shapes->bodies;
    for (const struct p2_pairing_part *part = broad->parts; part < broad->parts + broad->part_count;
         part++) {
        for (size_t i = 0; i < part->heaped.count; i++) {
            const uint32_t shape = part->heaped.at[i],
                           body = p2_carriers_of(broad->shapes, shape).first;
            bodies->states.at[body].flags |= P2_HEAPED;
            bodies->counters.crowded_starts++;
            bodies->counters.crowded_start_body = p2_id_of_body(bodies, body);
            p2_grid_remove(&broad->grid, shape);
            pair_shape_with_obstacles(broad, shape);
        }
    }
}

static void keep_unjoined_pairs(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    struct p2_pairing_part *part = &broad->parts[index];
    const p2_shape_pairs pairs = part->jointed_pairs;
    part->failed |= !P2_RESERVE(part->other_pairs, part->other_pairs.count + pairs.count);
    if (part->failed)
        return;
    const struct p2_shapes shapes = *broad->shapes;
    const struct p2_bodies bodies = *shapes.bodies;
    p2_shape_pairs kept = part->other_pairs;
    for (size_t i = 0; i < pairs.count; i++) {
        const struct p2_shape_pair pair = kept.at[kept.count] = pairs.at[i];
        kept.count += !p2_are_joined(&bodies, p2_body_of_shape(&shapes, pair.a),
                                     p2_body_of_shape(&shapes, pair.b));
    }
    part->other_pairs = kept;
}

static bool reset(struct p2_broad_phase *broad, struct p2_shapes *shapes)
{
    struct p2_grid_plan plan = p2_plan_grid(shapes);
    broad->shapes = shapes;
    broad->drift = plan.drift;
    broad->part_count = p2_part_count(shapes->count);
    broad->grid.kernels = p2_choose_collision_kernels(shapes->bodies->world->widest_lanes);
    for (struct p2_pairing_part *part = broad->parts; part < broad->parts + broad->part_count;
         part++) {
        part->failed = false;
        part->free_pairs.count = part->other_pairs.count = part->jointed_pairs.count =
            part->heaped.count = part->expiring.count = 0;
    }
    return P2_RESIZE(broad->traits, shapes->count) &&
           P2_RESERVE(broad->found, (size_t)shapes->count + P2_BATCH) &&
           p2_grid_reset(&broad->grid, plan.cell, plan.region, shapes->count) &&
           p2_overflow_reset(&broad->overflow, 2 * plan.cell, shapes->count);
}

bool p2_find_pairs(struct p2_broad_phase *broad, struct p2_shapes *shapes)
{
    struct p2_bodies *bodies = shapes->bodies;
    if (!reset(broad, shapes))
        return false;
    p2_draw_first_bounds(broad);
    p2_grid_sort(&broad->grid);
    p2_thread_pool_run(bodies->pool, fill_grid, broad, broad->part_count);
    p2_thread_pool_run(bodies->pool, pair_in_grid, broad, broad->part_count);
    pair_large_shapes(broad);
    set_heaps_aside(broad);
    pair_with_obstacles(broad);
    if (bodies->joints.count > 0)
        p2_thread_pool_run(bodies->pool, keep_unjoined_pairs, broad, broad->part_count);
    for (size_t i = 0; i < broad->part_count; i++)
        if (broad->parts[i].failed)
            return false;

    return p2_sort_pairs(broad);
}

bool p2_find_neighbours(struct p2_broad_phase *broad, uint32_t shape, double time)
{
    const struct p2_shapes *shapes = broad->shapes;
    struct p2_aabb box = p2_shape_bound(shapes, broad->drift, shape, time);
    broad->found.count = 0;
    if (!(p2_shape_flags(shapes, shape) & P2_HEAPED)) {
        broad->found.count = p2_search_grids(broad, box, broad->found.at);
        if (!p2_grid_update(&broad->grid, shape, box))
            p2_overflow_put(&broad->overflow, shape, box);
    }
    return find_obstacles(broad, p2_drifted(box, broad->drift, time, shapes->bodies->dt));
}

bool p2_find_near(struct p2_broad_phase *broad, uint32_t shape, double time)
{
    const struct p2_aabb box = p2_shape_bound(broad->shapes, broad->drift, shape, time);
    broad->found.count = p2_search_grids(broad, box, broad->found.at);
    return find_obstacles(broad, p2_drifted(box, broad->drift, time, time));
}

void p2_broad_phase_free(struct p2_broad_phase *broad)
{
    for (size_t i = 0; i < P2_MAX_PARTS; i++) {
        P2_FREE_ARRAYS(P2_PAIRING_PART_ARRAYS, &broad->parts[i]);
        P2_FREE_ARRAYS(P2_SORTER_ARRAYS, &broad->sorters[i]);
    }
    P2_FREE_ARRAYS(P2_GRID_ARRAYS, &broad->grid);
    P2_FREE_ARRAYS(P2_OVERFLOW_ARRAYS, &broad->overflow);
    P2_FREE_ARRAYS(P2_BROAD_PHASE_ARRAYS, broad);
}
