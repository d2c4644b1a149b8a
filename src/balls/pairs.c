/* The pairs of balls whose envelopes meet. */
#include "balls/envelope.h"
#include "balls/touch.h"
#include "balls/view.h"

void p2_flock_search(struct p2_flock *flock, struct p2_circle circle)
{
    flock->found.count = 0;
    if (flock->tracks.count == 0)
        return;
    flock->found.count = p2_grid_search(&flock->grid, &flock->kernels, circle, flock->found.at);
    if (flock->loft.lodgers.count > 0)
        p2_loft_search(&flock->loft, circle, &flock->found);
}

static bool pair_run(struct p2_flock *flock, struct p2_part *part, uint32_t first, uint32_t end,
                     size_t most)
{
    if (!P2_RESERVE(part->pairs, part->pairs.count + (end - first) * most + 2 * (size_t)P2_WIDEST))
        return false;
    part->pairs.count +=
        flock->kernels.pair(&flock->grid, first, end, most, part->pairs.at + part->pairs.count);
    return true;
}

/* The first of the pairs from one on whose ball found as many as it may, or their count. */
static size_t first_glutted(const p2_pairs *pairs, size_t from)
{
    for (size_t i = from; i + P2_MOST_PAIRS <= pairs->count; i++) {
        if (pairs->at[i].a == pairs->at[i + P2_MOST_PAIRS - 1].a)
            return i;
        if (pairs->at[i + P2_MOST_PAIRS / 2].a != pairs->at[i + P2_MOST_PAIRS - 1].a)
            i += P2_MOST_PAIRS / 2;
    }
    return pairs->count;
}

/* Given a ball's first P2_MOST_PAIRS pairs. */
static bool is_in_a_heap(const struct p2_flock *flock, const struct p2_pair *pairs)
{
    const struct p2_ball *a = p2_ball_of(flock, pairs->a);
    size_t overlaps = 0;
    for (size_t i = 0; i < P2_MOST_PAIRS; i++) {
        const struct p2_ball *b = p2_ball_of(flock, pairs[i].b);
        double near = a->radius + b->radius - P2_CRUSHED * p2_min(a->radius, b->radius);
        overlaps += vec_square(vec_sub(a->position, b->position)) < near * near;
    }
    return (a->flags & P2_LAID) && overlaps >= P2_MOST_PAIRS / 16;
}

/* A ball with too many pairs was either laid in a heap, or lies among dust and must have them all.
 * Returns the entry to go on from. */
static uint32_t pair_some(struct p2_flock *flock, struct p2_part *part, uint32_t first,
                          uint32_t end)
{
    size_t next = part->pairs.count;
    p2_part_expect(part, pair_run(flock, part, first, end, P2_MOST_PAIRS));
    for (; (next = first_glutted(&part->pairs, next)) < part->pairs.count; next += P2_MOST_PAIRS) {
        uint32_t entry = part->pairs.at[next].a;
        if (!is_in_a_heap(flock, part->pairs.at + next)) {
            part->pairs.count = next;
            p2_part_expect(part, pair_run(flock, part, entry, entry + 1, flock->grid.count));
            return entry + 1;
        }
        flock->tracks.at[entry].flags |= P2_SMOTHERED;
        part->flags |= P2_SMOTHERED;
    }
    return end;
}

static void pair_in_grid(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    uint32_t end = part->end < flock->grid.count ? part->end : flock->grid.count;
    part->pairs.count = 0;
    for (uint32_t first = part->first; first < end;)
        first = pair_some(flock, part, first,
                          end - first < P2_PAIRING_RUN ? end : first + P2_PAIRING_RUN);
}

static bool lies_deep_in(const struct p2_track *a, const struct p2_track *b)
{
    double deep = p2_max(a->radius, b->radius);
    return vec_square(vec_sub(a->path.position, b->path.position)) < deep * deep;
}

/* A ball of the loft pairs with the grid and with earlier balls of the loft. A giant may touch any
 * number, but only so many may lie deep inside it. */
static bool pair_in_loft(struct p2_flock *flock, struct p2_part *part, uint32_t a)
{
    struct p2_track spare;
    const struct p2_track *track = p2_track_view(flock, a, &spare);
    if (track->flags & P2_ABSENT)
        return true;
    p2_flock_search(flock, p2_envelope_of(flock, track));
    size_t deep = 0, most_deep = P2_MOST_PAIRS + flock->grid.count / (part->end - part->first);
    for (size_t i = 0; i < flock->found.count; i++) {
        uint32_t b = flock->found.at[i];
        if (b >= a)
            continue;
        if (!P2_PUSH(part->pairs, (struct p2_pair){a, b}))
            return false;
        deep += (track->flags & P2_LAID) && lies_deep_in(track, &flock->tracks.at[b]);
        if (deep > most_deep) {
            flock->tracks.at[a].flags |= P2_SMOTHERED;
            part->flags |= P2_SMOTHERED;
            p2_loft_move(&flock->loft, a, (struct p2_circle){track->path.position, NAN});
            break;
        }
    }
    return true;
}

static void hide_smothered(struct p2_flock *flock, const struct p2_part *part)
{
    for (uint32_t i = part->first; i < part->end && i < flock->grid.count; i++)
        if (flock->tracks.at[i].flags & P2_SMOTHERED)
            p2_grid_hide(&flock->grid, i);
}

bool p2_find_pairs(struct p2_flock *flock)
{
    if (!p2_flock_run(flock, pair_in_grid))
        return false;
    for (size_t i = 0; i < flock->part_count; i++)
        if (flock->parts[i].flags & P2_SMOTHERED)
            hide_smothered(flock, &flock->parts[i]);
    struct p2_part *last = &flock->parts[flock->part_count - 1];
    for (uint32_t a = flock->grid.count; a < last->end; a++)
        if (!pair_in_loft(flock, last, a))
            return false;
    return true;
}
