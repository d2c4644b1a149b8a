/* The obstacles that each ball may reach within the slice, and who deals with each. */
#include "balls/envelope.h"
#include "balls/view.h"

enum {
    CHUNK_EDGES = 12, /* with more obstacles near a chunk, its balls ask one by one */
    MOST_EDGES = 256  /* with more near one ball, it is left to the sweep */
};

struct nearby {
    uint32_t edges[MOST_EDGES + 1];
    size_t count;
};

/* False if there are more than `most`. */
static bool ask_trees(const phys2d_world *world, struct p2_box box, size_t most,
                      struct nearby *nearby)
{
    /* Motors come first, so that where both press, the fixed obstacle has the last word. */
    const struct p2_tree *trees[] = {&world->motor_tree, &world->fixed_tree};
    nearby->count = 0;
    for (size_t t = 0; t < P2_COUNT(trees); t++) {
        for (uint32_t cursor = 0, i; (i = p2_tree_next(trees[t], box, &cursor)) != P2_NONE;) {
            nearby->edges[nearby->count++] = i;
            if (nearby->count > most)
                return false;
        }
    }
    return true;
}

static bool may_reach(const struct p2_flock *flock, const struct p2_obstacle *edge, vec place,
                      double roam)
{
    double reach = roam + edge->radius;
    if (edge->motor != P2_NONE) {
        const struct p2_outline *motor = &flock->world->outlines.at[edge->motor];
        double turn = p2_min(fabs(motor->spin) * flock->slice.span, 2);
        reach += vec_length(motor->velocity) * flock->slice.span + turn * motor->extent;
    }
    struct p2_box near = p2_box_about(edge->a, edge->b, reach);
    return p2_boxes_meet(near, (struct p2_box){place, place}) &&
           vec_square(p2_from_segment(edge->a, edge->b, place)) <= reach * reach;
}

static void list_edges(struct p2_flock *flock, struct p2_part *part, uint32_t ball, vec place,
                       double roam, const struct nearby *nearby)
{
    for (size_t i = 0; i < nearby->count; i++)
        if (may_reach(flock, &flock->world->obstacles.at[nearby->edges[i]], place, roam))
            p2_part_expect(part, P2_PUSH(part->edges, (struct p2_pair){ball, nearby->edges[i]}));
}

static void search_chunk(struct p2_flock *flock, struct p2_part *part, uint32_t first,
                         struct p2_box box)
{
    struct nearby nearby;
    bool shared = ask_trees(flock->world, box, CHUNK_EDGES, &nearby);
    if (nearby.count == 0)
        return;
    for (uint32_t i = first; i < first + P2_CHUNK && i < part->end; i++) {
        const struct p2_placement *placement = p2_placement_of(flock, i);
        vec place = {placement->x, placement->y};
        double roam = p2_roam(flock, place, fabsf(placement->roam));
        if (!flock->lazy && (flock->tracks.at[i].flags & (P2_ABSENT | P2_ASLEEP)))
            continue;
        if (shared ||
            ask_trees(flock->world, p2_box_about(place, place, roam), MOST_EDGES, &nearby))
            list_edges(flock, part, i, place, roam, &nearby);
        else
            p2_part_expect(part, P2_PUSH(part->restless, i));
    }
}

static void find_edges(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    part->edges.count = part->restless.count = part->overlaps.count = 0;
    for (uint32_t first = part->first; first < part->end; first += P2_CHUNK)
        search_chunk(flock, part, first, flock->chunks.at[first / P2_CHUNK + index]);
    p2_part_expect(part, P2_RESIZE(part->edge_verdicts, part->edges.count) &&
                             P2_RESIZE(part->pair_verdicts, part->pairs.count));
    if (!part->failed)
        p2_judge_edges(flock, part);
}

bool p2_find_edges(struct p2_flock *flock)
{
    return p2_flock_run(flock, find_edges);
}
