/* Greedy graph colouring of the contacts into SIMD batches, and noting those that end too deep.
 * Contacts of one colour share no ball. A ball that has run out of colours takes a batch for each
 * further contact. */
#include "collision/manifold.h"

enum { COLOURS = 31, RECORD = sizeof(struct p2_change) };

/* Balls that were laid overlapping, and bear less than so many times their weight, are eased apart
 * as if they bore nothing, since the push would give them speed. */
#define LIGHT_LOAD 10.0

static void colour(struct p2_colouring *colouring, uint32_t *taken, uint32_t counts[COLOURS + 1])
{
    struct p2_contact *contact = colouring->contacts.at;
    for (size_t left = colouring->contacts.count; left-- > 0; contact++) {
        uint32_t a = taken[contact->a], b = taken[contact->b];
        uint32_t lowest = (uint32_t)__builtin_ctz(~(a | b)),
                 bit = (1U << lowest) & ~(1U << COLOURS);
        taken[contact->a] = a | bit;
        taken[contact->b] = b | bit;
        contact->colour = lowest;
    }

    /* In the loop above, these stores would hold up each next load until their place was known. */
    for (size_t i = 0; i < colouring->contacts.count; i++)
        counts[colouring->contacts.at[i].colour]++;
}

static void add_to_batch(struct p2_batch *batches, uint32_t place, struct p2_contact contact)
{
    struct p2_batch *batch = &batches[place / P2_BATCH];
    batch->a[place % P2_BATCH] = contact.a * RECORD;
    batch->b[place % P2_BATCH] = contact.b * RECORD;
    batch->contact[place % P2_BATCH] = contact.load * RECORD;
}

/* Turns each colour's count into its first place, and seats the dummy wherever a lane is spare. */
static bool lay_out(struct p2_colouring *colouring, uint32_t counts[COLOURS + 1],
                    struct p2_contact dummy)
{
    if (!P2_RESERVE(colouring->batches, colouring->contacts.count / P2_BATCH + COLOURS +
                                            counts[COLOURS] + 1 + P2_BATCHES_AHEAD))
        return false;
    uint32_t place = 0;
    for (size_t i = 0; i < COLOURS; i++) {
        uint32_t first = place;
        for (place += counts[i]; place % P2_BATCH != 0; place++)
            add_to_batch(colouring->batches.at, place, dummy);
        counts[i] = first;
    }
    uint32_t end = place + counts[COLOURS] * P2_BATCH;
    for (counts[COLOURS] = place; place < end; place++)
        add_to_batch(colouring->batches.at, place, dummy);
    colouring->batches.count = end / P2_BATCH;
    return true;
}

void p2_colouring_fill(struct p2_context *ctx, struct p2_partition *part,
                       struct p2_colouring *colouring)
{
    const size_t count = colouring->contacts.count;
    uint32_t next[COLOURS + 1] = {0};
    uint32_t dummy = p2_dummy_state(ctx, (size_t)(part - ctx->parts));
    if (count == 0)
        return;
    colour(colouring, ctx->solver.colours.at, next);
    if (!lay_out(colouring, next,
                 (struct p2_contact){dummy, dummy, (uint32_t)part->solver.first_load, 0})) {
        part->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        struct p2_contact contact = colouring->contacts.at[i];
        add_to_batch(colouring->batches.at, next[contact.colour], contact);
        __builtin_prefetch(&colouring->batches.at[next[contact.colour] / P2_BATCH + 1], 1);
        next[contact.colour] += contact.colour < COLOURS ? 1 : P2_BATCH;
    }
    ctx->kernels.prepare(colouring->batches.at, colouring->batches.count, &ctx->solver.records,
                         &ctx->solver.substep);
}

/* A pair that ends very deep goes back to the event loop, whose guard it may need. */
void p2_colouring_empty(struct p2_context *ctx, struct p2_partition *part,
                        struct p2_colouring *colouring)
{
    struct p2_impulse_summary store_impulses = ctx->kernels.store_impulses(
        colouring->batches.at, colouring->batches.count, &ctx->solver.records, &ctx->solver.substep,
        part->solver.overlapping.at);
    part->solver.peak_strain = p2_max(part->solver.peak_strain, store_impulses.peak);
    part->solver.strain_sum += store_impulses.sum;
    for (size_t i = 0; i < store_impulses.overlaps; i++) {
        struct p2_overlap overlap = part->solver.overlapping.at[i];
        uint32_t pair = ctx->solver.pair_of.at[overlap.contact];
        if (overlap.fraction > 2 * P2_CRUSHED)
            part->pair_routes.at[pair] = P2_SWEPT;
        p2_note_squeeze(ctx, part, part->pairs.at[pair], overlap);
    }
}

void p2_note_squeeze(struct p2_context *ctx, struct p2_partition *part, struct p2_pair pair,
                     struct p2_overlap overlap)
{
    const struct p2_body_state *ball = &ctx->states.at[pair.a];
    if ((ball->flags & P2_SPAWN_OVERLAP) &&
        overlap.load * ball->radius < LIGHT_LOAD * vec_length(ctx->world->settings.gravity)) {
        ctx->solver.loads.at[overlap.contact].mean *= -1;
        overlap.load = 0;
    }
    if (overlap.fraction > (overlap.load < P2_NO_LOAD ? P2_EASED_OVERLAP : P2_CRUSHED))
        p2_part_expect(part, P2_PUSH(part->overlaps, pair));
    if (overlap.fraction > P2_MAX_BIAS)
        part->solver.urgent_strain = p2_max(part->solver.urgent_strain, overlap.load);
    if (overlap.fraction > P2_RESTING_OVERLAP)
        p2_part_expect(part, P2_PUSH(part->solver.squeezed, pair.a));
}
