#include "query/strip_tree.h"

enum {
    LEAF_SIZE = 8,
    /* Deeper than this, pieces are spread so unevenly that halving the list is the safer split. */
    DEEPEST_CHOSEN_SPLIT = 64
};

/* Pieces this many times shorter than a node's longest do not belong in its strip. */
#define LENGTH_RATIO 4.0

struct range {
    double low, high;
};
#define EMPTY_RANGE ((struct range){INFINITY, -INFINITY})

/* The keys that a node can be split by. */
enum key { MIDDLE_X, MIDDLE_Y, SQUARED_LENGTH, TAIL_OFFSET, HEAD_OFFSET, KEY_COUNT };

struct spread {
    struct range of[KEY_COUNT];
    vec normal; /* of the longest piece; zero if the pieces are short beside their spread */
};

static void widen(struct range *range, double value)
{
    *range = (struct range){p2_min(range->low, value), p2_max(range->high, value)};
}

static double width(struct range range)
{
    return range.high - range.low;
}

/* The offsets are across the strip, of the ends that come first and last along it. */
static inline double key_of(const struct p2_piece *piece, enum key key, vec normal)
{
    vec along = vec_sub(piece->b, piece->a);
    switch (key) {
    case MIDDLE_X:
        return (piece->a.x + piece->b.x) / 2;
    case MIDDLE_Y:
        return (piece->a.y + piece->b.y) / 2;
    case SQUARED_LENGTH:
        return vec_length_squared(along);
    default:
        return vec_dot(normal, (vec_cross(along, normal) > 0) == (key == TAIL_OFFSET) ? piece->a
                                                                                      : piece->b);
    }
}

static struct spread spread_of(const struct p2_strip_entry *entries, size_t count)
{
    struct range x = EMPTY_RANGE, y = x, squares = x, tails = x, heads = x;
    vec longest = {0, 0}, normal = {0, 0};
    for (const struct p2_strip_entry *entry = entries; entry < entries + count; entry++) {
        double square = key_of(&entry->piece, SQUARED_LENGTH, normal);
        if (square > squares.high)
            longest = vec_sub(entry->piece.b, entry->piece.a);
        widen(&squares, square);
        widen(&x, key_of(&entry->piece, MIDDLE_X, normal));
        widen(&y, key_of(&entry->piece, MIDDLE_Y, normal));
    }
    if (squares.high > DBL_MIN && 2 * sqrt(squares.high) > p2_max(width(x), width(y))) {
        normal = vec_unit(vec_perp(longest), normal);
        for (const struct p2_strip_entry *entry = entries; entry < entries + count; entry++) {
            widen(&tails, key_of(&entry->piece, TAIL_OFFSET, normal));
            widen(&heads, key_of(&entry->piece, HEAD_OFFSET, normal));
        }
    }
    return (struct spread){{x, y, squares, tails, heads}, normal};
}

/* Short pieces are split by position. Long ones are split first by length, then by offset. */
static enum key best_key(const struct spread *spread)
{
    const struct range *of = spread->of;
    enum key by_place = width(of[MIDDLE_X]) > width(of[MIDDLE_Y]) ? MIDDLE_X : MIDDLE_Y;
    if (vec_is_zero(spread->normal))
        return by_place;
    if (of[SQUARED_LENGTH].low < of[SQUARED_LENGTH].high / (LENGTH_RATIO * LENGTH_RATIO))
        return SQUARED_LENGTH;
    enum key by_side = width(of[TAIL_OFFSET]) > width(of[HEAD_OFFSET]) ? TAIL_OFFSET : HEAD_OFFSET;
    return width(of[by_side]) > 0 ? by_side : by_place;
}

/* Moves one part of the entries to the front, and counts it. */
static size_t split(struct p2_strip_entry *entries, size_t count, const struct spread *spread)
{
    enum key key = best_key(spread);
    struct range range = spread->of[key];
    double limit = key == SQUARED_LENGTH ? range.high / (LENGTH_RATIO * LENGTH_RATIO)
                                         : (range.low + range.high) / 2;
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        struct p2_strip_entry entry = entries[i];
        entries[i] = entries[front];
        entries[front] = entry;
        front += key_of(&entry.piece, key, spread->normal) < limit;
    }
    return front == 0 || front == count ? count / 2 : front;
}

static struct p2_strip_node node_of(const struct p2_strip_entry *entry)
{
    const struct p2_piece *piece = &entry->piece;
    return (struct p2_strip_node){.box = p2_segment_aabb(piece->a, piece->b, 0),
                                  .radius = piece->radius,
                                  .body = piece->body,
                                  .dynamic = entry->dynamic};
}

static struct p2_strip_node join(struct p2_strip_node a, struct p2_strip_node b)
{
    return (struct p2_strip_node){.box = p2_aabb_union(a.box, b.box),
                                  .radius = p2_max(a.radius, b.radius),
                                  .body = a.body == b.body ? a.body : P2_NONE,
                                  .dynamic = a.dynamic || b.dynamic};
}

static void set_strip(struct p2_strip_node *node, const struct spread *spread)
{
    if (vec_is_zero(spread->normal))
        return;
    struct range tails = spread->of[TAIL_OFFSET], heads = spread->of[HEAD_OFFSET];
    node->normal = spread->normal;
    node->low = p2_min(tails.low, heads.low) - p2_strip_slack(node->box);
    node->high = p2_max(tails.high, heads.high) + p2_strip_slack(node->box);
}

static bool build_subtree(struct p2_strip_tree *index, size_t first, size_t count, int depth)
{
    struct p2_strip_entry *entries = &index->entries.at[first];
    struct spread spread = spread_of(entries, count);
    struct p2_strip_node node = node_of(entries);
    size_t place = index->nodes.count;
    if (!P2_PUSH(index->nodes, node))
        return false;

    if (count <= LEAF_SIZE) {
        for (size_t i = 1; i < count; i++)
            node = join(node, node_of(&entries[i]));
        node.first = (uint32_t)first;
        node.count = (uint32_t)count;
    } else {
        size_t front = depth < DEEPEST_CHOSEN_SPLIT ? split(entries, count, &spread) : count / 2;
        if (!build_subtree(index, first, front, depth + 1) ||
            !build_subtree(index, first + front, count - front, depth + 1))
            return false;
        const struct p2_strip_node *left = &index->nodes.at[place + 1];
        node = join(*left, index->nodes.at[left->skip]);
    }
    set_strip(&node, &spread);
    node.skip = (uint32_t)index->nodes.count;
    index->nodes.at[place] = node;
    return true;
}

bool p2_strip_tree_build(struct p2_strip_tree *index, const phys2d_world *world,
                         p2_body_filter *wanted)
{
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        if (!wanted(world, slot))
            continue;
        bool dynamic = p2_is_dynamic(world, slot);
        for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);) {
            struct p2_strip_entry entry = {walk.piece, (uint32_t)index->entries.count, dynamic};
            if (!P2_PUSH(index->entries, entry))
                return false;
        }
    }
    return index->entries.count == 0 || build_subtree(index, 0, index->entries.count, 0);
}

void p2_strip_tree_free(struct p2_strip_tree *index)
{
    P2_FREE(index->entries);
    P2_FREE(index->nodes);
}
