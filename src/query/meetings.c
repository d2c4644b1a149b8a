/* All pairs of edges that touch or cross, found with a strip tree and the exact test of segments.
 * Memory is linear in the edges, however many pairs there are. */
#include "query/pairs.h"
#include "query/strip_tree.h"
#include "world/pins.h"

#include <phys2d/query.h>

struct search {
    const phys2d_world *world;
    struct p2_strip_tree index;
    struct p2_pins pins;
    p2_indices near; /* candidates for the current entry */
};

/* A segment, with what is needed to cull nodes. */
struct probe {
    vec a, b, normal;
    struct p2_aabb box;
    double slack;
};

static bool has_edges(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return body->kind != PHYS2D_BALL && body->kind != PHYS2D_ARC && !p2_is_joint(body->kind) &&
           !(body->flags & PHYS2D_WALL);
}

static bool begin(struct search *search)
{
    return p2_strip_tree_build(&search->index, search->world, has_edges) &&
           P2_RESERVE(search->near, search->index.entries.count) &&
           p2_find_pins(&search->pins, search->world);
}

static void end(struct search *search)
{
    p2_strip_tree_free(&search->index);
    P2_FREE(search->near);
    p2_pins_free(&search->pins);
}

static bool misses_strip(const struct probe *probe, const struct p2_strip_node *node)
{
    double a = vec_dot(node->normal, probe->a), b = vec_dot(node->normal, probe->b);
    return p2_min(a, b) > node->high + probe->slack || p2_max(a, b) < node->low - probe->slack;
}

/* Whether the probe's whole line passes by a box. */
static bool passes_by(const struct probe *probe, struct p2_aabb box)
{
    vec half = vec_scale(vec_sub(box.high, box.low), 0.5), normal = probe->normal;
    double offset = vec_dot(normal, vec_sub(vec_add(box.low, half), probe->a));
    double reach = fabs(normal.x) * half.x + fabs(normal.y) * half.y;
    return fabs(offset) > reach + probe->slack + p2_strip_slack(box);
}

/* What holds one end of a segment: a link's ball, or else the body itself. */
static uint32_t holder_of(const phys2d_world *world, uint32_t slot, size_t end)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->kind != PHYS2D_LINK)
        return slot;
    return end ? world->links.at[body->index].b : world->links.at[body->index].a;
}

static bool are_attached(const struct search *search, uint32_t slot, uint32_t other)
{
    for (size_t i = 0; i < 4; i++) {
        const uint32_t a = holder_of(search->world, slot, i / 2),
                       b = holder_of(search->world, other, i % 2);
        if (a == b || p2_are_held_together(search->world, &search->pins, a, b))
            return true;
    }
    return false;
}

static struct probe probe_of(const struct p2_piece *piece)
{
    vec along = vec_sub(piece->b, piece->a), none = {0, 0};
    vec normal = vec_length_squared(along) > DBL_MIN ? vec_unit(vec_perp(along), none) : none;
    struct p2_aabb box = p2_segment_aabb(piece->a, piece->b, 0);
    return (struct probe){piece->a, piece->b, normal, box, p2_strip_slack(box)};
}

/* Lists the entries of later rank that may meet this one and pass the filter. */
static void find_near(struct search *search, const struct p2_strip_entry *entry)
{
    const struct p2_strip_tree *index = &search->index;
    struct probe probe = probe_of(&entry->piece);
    uint32_t body = entry->piece.body;
    search->near.count = 0;
    for (uint32_t g = 0; g < index->nodes.count;) {
        const struct p2_strip_node *node = &index->nodes.at[g];
        if (!p2_aabbs_overlap(probe.box, node->box) || node->body == body ||
            misses_strip(&probe, node) || passes_by(&probe, node->box)) {
            g = node->skip;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const struct p2_piece *other = &index->entries.at[i].piece;
            if (index->entries.at[i].rank > entry->rank && other->body != body &&
                p2_aabbs_overlap(probe.box, p2_segment_aabb(other->a, other->b, 0)) &&
                !are_attached(search, body, other->body))
                search->near.at[search->near.count++] = i;
        }
        g++;
    }
}

bool p2_count_crossings(const phys2d_world *world, uint64_t *count)
{
    struct search search = {.world = world};
    bool ready = begin(&search);
    const struct p2_strip_entry *entries = search.index.entries.at;
    *count = 0;
    for (size_t i = 0; ready && i < search.index.entries.count; i++) {
        find_near(&search, &entries[i]);
        for (size_t k = 0; k < search.near.count; k++) {
            const struct p2_piece *s = &entries[i].piece, *t = &entries[search.near.at[k]].piece;
            *count += phys2d_segments_meet(s->a, s->b, t->a, t->b, NULL) == PHYS2D_CROSS;
        }
    }
    end(&search);
    return ready;
}

static int compare_ranks(const void *a, const void *b, const void *context)
{
    const struct p2_strip_entry *entries = context;
    uint32_t left = entries[*(const uint32_t *)a].rank, right = entries[*(const uint32_t *)b].rank;
    return (left > right) - (left < right);
}

/* Visits one entry's meetings with those of later rank. False if the visitor asks to stop. */
static bool visit_meetings_of(struct search *search, const struct p2_strip_entry *entry,
                              phys2d_meeting_visitor *visit, void *context)
{
    const phys2d_world *world = search->world;
    find_near(search, entry);
    P2_SORT(search->near, compare_ranks, search->index.entries.at);
    for (size_t k = 0; k < search->near.count; k++) {
        const struct p2_piece *s = &entry->piece;
        const struct p2_piece *t = &search->index.entries.at[search->near.at[k]].piece;
        vec point = {0, 0};
        phys2d_meeting_kind kind = phys2d_segments_meet(s->a, s->b, t->a, t->b, &point);
        if (kind == PHYS2D_APART)
            continue;
        phys2d_meeting meeting = {.struct_size = sizeof meeting,
                                  .kind = kind,
                                  .a = p2_id_of(world, s->body),
                                  .b = p2_id_of(world, t->body),
                                  .a_name = p2_name_of(world, s->body),
                                  .b_name = p2_name_of(world, t->body),
                                  .a_edge = s->edge,
                                  .b_edge = t->edge,
                                  .point = point};
        if (!visit(context, &meeting))
            return false;
    }
    return true;
}

phys2d_status phys2d_world_meetings(const phys2d_world *world, phys2d_meeting_visitor *visit,
                                    void *context)
{
    if (!world || !visit)
        return PHYS2D_ERR_RANGE;
    struct search search = {.world = world};
    p2_indices by_rank = {0};
    bool ready = begin(&search) && P2_RESIZE(by_rank, search.index.entries.count);
    const struct p2_strip_entry *entries = search.index.entries.at;
    for (uint32_t i = 0; i < by_rank.count; i++)
        by_rank.at[entries[i].rank] = i;
    for (size_t rank = 0; rank < by_rank.count; rank++)
        if (!visit_meetings_of(&search, &entries[by_rank.at[rank]], visit, context))
            break;
    P2_FREE(by_rank);
    end(&search);
    return ready ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
}
