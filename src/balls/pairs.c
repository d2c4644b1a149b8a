/* The pairs of balls whose envelopes meet. */
#include "balls/envelope.h"

void p2_flock_search(struct p2_flock *flock, struct p2_circle circle)
{
    flock->found.count = 0;
    if (flock->tracks.count == 0)
        return;
    flock->found.count = p2_grid_search(&flock->grid, &flock->kernels, circle, flock->found.at);
    if (flock->loft.lodgers.count > 0)
        p2_loft_search(&flock->loft, circle, &flock->found);
}

/* A ball that found as many pairs as it may has them all in a row. */
static void mark_smothered(struct p2_flock *flock, struct p2_part *part)
{
    const struct p2_pair *pairs = part->pairs.at;
    for (size_t i = 0; i + P2_MOST_PAIRS / 2 < part->pairs.count; i += P2_MOST_PAIRS / 2) {
        if (pairs[i].a != pairs[i + P2_MOST_PAIRS / 2 - 1].a)
            continue;
        size_t first = i;
        while (first > 0 && pairs[first - 1].a == pairs[i].a)
            first--;
        size_t last = first + P2_MOST_PAIRS - 1;
        if (last < part->pairs.count && pairs[last].a == pairs[i].a) {
            flock->tracks.at[pairs[i].a].flags |= P2_SMOTHERED;
            part->flags |= P2_SMOTHERED;
        }
    }
}

static void pair_in_grid(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    uint32_t end = part->end < flock->grid.count ? part->end : flock->grid.count;
    part->pairs.count = 0;
    for (uint32_t first = part->first; first < end; first += P2_PAIRING_RUN) {
        uint32_t run = end - first < P2_PAIRING_RUN ? end - first : P2_PAIRING_RUN;
        if (!P2_RESERVE(part->pairs, part->pairs.count + (size_t)run * P2_MOST_PAIRS + P2_WIDEST)) {
            part->failed = true;
            return;
        }
        part->pairs.count += flock->kernels.pair(&flock->grid, first, first + run,
                                                 part->pairs.at + part->pairs.count);
    }
    mark_smothered(flock, part);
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
    struct p2_track *track = &flock->tracks.at[a];
    p2_flock_search(flock, p2_envelope_of(flock, track));
    size_t deep = 0, most_deep = P2_MOST_PAIRS + flock->grid.count / (part->end - part->first);
    for (size_t i = 0; i < flock->found.count; i++) {
        uint32_t b = flock->found.at[i];
        if (b >= a)
            continue;
        if (!P2_PUSH(part->pairs, (struct p2_pair){a, b}))
            return false;
        deep += lies_deep_in(track, &flock->tracks.at[b]);
        if (deep > most_deep) {
            track->flags |= P2_SMOTHERED;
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
        if (!(flock->tracks.at[a].flags & P2_ABSENT) && !pair_in_loft(flock, last, a))
            return false;
    return true;
}
