/* Packing contacts into batches, and seeing to those that end too deep.
 * Contacts of one colour share no ball. A ball that has run out of colours takes a batch for each
 * further contact. */
#include "balls/touch.h"

enum { COLOURS = 31, RECORD = sizeof(struct p2_change) };

/* Balls that were laid overlapping, and bear less than so many times their weight, are eased apart
 * as if they bore nothing, since the push would give them speed. */
#define LIGHT_LOAD 10.0

static void colour(struct p2_lot *lot, uint32_t *taken, uint32_t counts[COLOURS + 1])
{
    struct p2_contact *contact = lot->contacts.at;
    for (size_t left = lot->contacts.count; left-- > 0; contact++) {
        uint32_t a = taken[contact->a], b = taken[contact->b];
        uint32_t lowest = (uint32_t)__builtin_ctz(~(a | b)),
                 bit = (1U << lowest) & ~(1U << COLOURS);
        taken[contact->a] = a | bit;
        taken[contact->b] = b | bit;
        contact->colour = lowest;
    }

    /* In the loop above, these stores would hold up each next load until their place was known. */
    for (size_t i = 0; i < lot->contacts.count; i++)
        counts[lot->contacts.at[i].colour]++;
}

static void seat(struct p2_batch *batches, uint32_t place, struct p2_contact contact)
{
    struct p2_batch *batch = &batches[place / P2_BATCH];
    batch->a[place % P2_BATCH] = contact.a * RECORD;
    batch->b[place % P2_BATCH] = contact.b * RECORD;
    batch->contact[place % P2_BATCH] = contact.load * RECORD;
}

/* Turns each colour's count into its first place, and seats the dummy wherever a lane is spare. */
static bool lay_out(struct p2_lot *lot, uint32_t counts[COLOURS + 1], struct p2_contact dummy)
{
    if (!P2_RESERVE(lot->batches, lot->contacts.count / P2_BATCH + COLOURS + counts[COLOURS] + 1 +
                                      P2_BATCHES_AHEAD))
        return false;
    uint32_t place = 0;
    for (size_t i = 0; i < COLOURS; i++) {
        uint32_t first = place;
        for (place += counts[i]; place % P2_BATCH != 0; place++)
            seat(lot->batches.at, place, dummy);
        counts[i] = first;
    }
    uint32_t end = place + counts[COLOURS] * P2_BATCH;
    for (counts[COLOURS] = place; place < end; place++)
        seat(lot->batches.at, place, dummy);
    lot->batches.count = end / P2_BATCH;
    return true;
}

void p2_lot_fill(struct p2_flock *flock, struct p2_part *part, struct p2_lot *lot)
{
    const size_t count = lot->contacts.count;
    uint32_t next[COLOURS + 1] = {0};
    uint32_t dummy = p2_dummy_track(flock, (size_t)(part - flock->parts));
    if (count == 0)
        return;
    colour(lot, flock->solver.colours.at, next);
    if (!lay_out(lot, next,
                 (struct p2_contact){dummy, dummy, (uint32_t)part->solver.first_load, 0})) {
        part->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        struct p2_contact contact = lot->contacts.at[i];
        seat(lot->batches.at, next[contact.colour], contact);
        __builtin_prefetch(&lot->batches.at[next[contact.colour] / P2_BATCH + 1], 1);
        next[contact.colour] += contact.colour < COLOURS ? 1 : P2_BATCH;
    }
    flock->kernels.prime(lot->batches.at, lot->batches.count, &flock->solver.records,
                         &flock->solver.substep);
}

/* A pair that ends very deep goes back to the sweep, whose guard it may need. */
void p2_lot_empty(struct p2_flock *flock, struct p2_part *part, struct p2_lot *lot)
{
    struct p2_survey survey =
        flock->kernels.survey(lot->batches.at, lot->batches.count, &flock->solver.records,
                              &flock->solver.substep, part->solver.surveyed.at);
    part->solver.peak_strain = p2_max(part->solver.peak_strain, survey.peak);
    part->solver.strain_sum += survey.sum;
    for (size_t i = 0; i < survey.overlaps; i++) {
        struct p2_overlap overlap = part->solver.surveyed.at[i];
        uint32_t pair = flock->solver.pair_of.at[overlap.contact];
        if (overlap.share > 2 * P2_CRUSHED)
            part->pair_verdicts.at[pair] = P2_SWEPT;
        p2_note_squeeze(flock, part, part->pairs.at[pair], overlap);
    }
}

void p2_note_squeeze(struct p2_flock *flock, struct p2_part *part, struct p2_pair pair,
                     struct p2_overlap overlap)
{
    const struct p2_track *ball = &flock->tracks.at[pair.a];
    if ((ball->flags & P2_LAID) &&
        overlap.load * ball->radius < LIGHT_LOAD * vec_length(flock->world->settings.gravity)) {
        flock->solver.loads.at[overlap.contact].usual *= -1;
        overlap.load = 0;
    }
    if (overlap.share > (overlap.load < P2_NO_LOAD ? P2_EASED_OVERLAP : P2_CRUSHED))
        p2_part_expect(part, P2_PUSH(part->overlaps, pair));
    if (overlap.share > P2_MOST_BIAS)
        part->solver.urgent_strain = p2_max(part->solver.urgent_strain, overlap.load);
    if (overlap.share > P2_RESTING_OVERLAP)
        p2_part_expect(part, P2_PUSH(part->solver.squeezed, pair.a));
}
