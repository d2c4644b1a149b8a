/* Packing contacts into batches, and unpacking what they bore.
 * Contacts of one colour share no ball. A ball that has run out of colours takes a batch for each
 * further contact. */
#include "balls/touch.h"

enum { COLOURS = 31, CACHE_LINE = 64 };

static void colour(struct p2_flock *flock, const struct p2_part *part, struct p2_lot *lot,
                   uint32_t counts[COLOURS + 1])
{
    uint32_t *taken = flock->solver.colours.at;
    struct p2_contact *first = lot->contacts.at;
    const size_t count = lot->contacts.count;
    for (size_t i = 0; i < count; i++) {
        struct p2_pair pair = part->pairs.at[first[i].pair];
        taken[pair.a] = taken[pair.b] = 0;
    }
    for (size_t i = 0; i < count; i++) {
        struct p2_pair pair = part->pairs.at[first[i].pair];
        uint32_t lowest = (uint32_t)__builtin_ctz(~(taken[pair.a] | taken[pair.b]));
        uint32_t bit = (1U << lowest) & ~(1U << COLOURS);
        taken[pair.a] |= bit;
        taken[pair.b] |= bit;
        first[i].place = lowest;
        counts[lowest]++;
    }
}

/* A spare lane holds a contact of the dummy with itself, which is too far apart to act. */
static void pad(struct p2_batch *batch, uint32_t dummy)
{
    *batch = (struct p2_batch){0};
    for (size_t lane = 0; lane < P2_BATCH; lane++) {
        batch->a[lane] = batch->b[lane] = dummy;
        batch->x[lane] = 1;
    }
}

/* Turns each colour's count into its first place. */
static bool lay_out(struct p2_lot *lot, uint32_t counts[COLOURS + 1], uint32_t dummy)
{
    size_t most = lot->contacts.count / P2_BATCH + COLOURS + counts[COLOURS] + 1;
    if (!P2_RESERVE(lot->storage, most))
        return false;
    char *start = (char *)lot->storage.at;
    lot->batches = (struct p2_batch *)(void *)(start + (-(uintptr_t)start & (CACHE_LINE - 1)));

    uint32_t batches = 0;
    for (size_t i = 0; i <= COLOURS; i++) {
        uint32_t count = counts[i], end = i < COLOURS ? (count + P2_BATCH - 1) / P2_BATCH : count;
        counts[i] = batches * P2_BATCH;
        for (uint32_t k = i < COLOURS ? count / P2_BATCH : 0; k < end; k++)
            pad(&lot->batches[batches + k], dummy);
        batches += end;
    }
    lot->batch_count = batches;
    return true;
}

static void pack(struct p2_flock *flock, struct p2_pair pair, const struct p2_contact *contact,
                 struct p2_batch *batch, size_t lane)
{
    const struct p2_track *a = &flock->tracks.at[pair.a], *b = &flock->tracks.at[pair.b];
    const struct p2_load *load = &flock->solver.loads.at[contact->load];
    batch->a[lane] = pair.a;
    batch->b[lane] = pair.b;
    batch->x[lane] = (float)(b->path.position.x - a->path.position.x);
    batch->y[lane] = (float)(b->path.position.y - a->path.position.y);
    batch->vx[lane] = (float)(b->path.velocity.x - a->path.velocity.x);
    batch->vy[lane] = (float)(b->path.velocity.y - a->path.velocity.y);
    batch->rim[lane] = (float)(a->spin * a->radius + b->spin * b->radius);
    batch->reach[lane] = (float)(a->radius + b->radius);
    batch->friction[lane] = (float)(a->friction * b->friction);
    batch->bias[lane] = contact->radius;
    batch->normal[lane] = load->normal;
    batch->tangent[lane] = load->tangent;
    batch->usual[lane] = load->usual;
}

void p2_lot_fill(struct p2_flock *flock, struct p2_part *part, struct p2_lot *lot)
{
    uint32_t next[COLOURS + 1] = {0};
    lot->batch_count = 0;
    if (lot->contacts.count == 0)
        return;
    colour(flock, part, lot, next);
    if (!lay_out(lot, next, p2_dummy_body(flock, (size_t)(part - flock->parts)))) {
        part->failed = true;
        return;
    }
    for (size_t i = 0; i < lot->contacts.count; i++) {
        struct p2_contact *contact = &lot->contacts.at[i];
        uint32_t place = next[contact->place];
        next[contact->place] += contact->place < COLOURS ? 1 : P2_BATCH;
        contact->place = place;
        pack(flock, part->pairs.at[contact->pair], contact, &lot->batches[place / P2_BATCH],
             place % P2_BATCH);
    }
    flock->kernels.prime(lot->batches, lot->batch_count, flock->solver.bodies,
                         &flock->solver.substep);
}

/* A pair that ends too deep goes back to the sweep, whose guard it may need. */
static void treat_overlap(struct p2_part *part, const struct p2_contact *contact, double share,
                          const struct p2_load *load)
{
    if (share > P2_CRUSHED || load->usual < P2_NO_LOAD * contact->radius)
        p2_part_expect(part, P2_PUSH(part->overlaps, part->pairs.at[contact->pair]));
    if (share > 2 * P2_CRUSHED)
        part->pair_verdicts.at[contact->pair] = P2_SWEPT;
    if (share > P2_RESTING_OVERLAP)
        p2_part_expect(part, P2_PUSH(part->solver.squeezed, part->pairs.at[contact->pair].a));
}

void p2_lot_empty(struct p2_flock *flock, struct p2_part *part, struct p2_lot *lot)
{
    flock->kernels.survey(lot->batches, lot->batch_count, flock->solver.bodies,
                          &flock->solver.substep);
    for (size_t i = 0; i < lot->contacts.count; i++) {
        const struct p2_contact *contact = &lot->contacts.at[i];
        const struct p2_batch *batch = &lot->batches[contact->place / P2_BATCH];
        size_t lane = contact->place % P2_BATCH;
        struct p2_load *load = &flock->solver.loads.at[contact->load];
        load->normal = batch->normal[lane];
        load->tangent = batch->tangent[lane];
        load->usual = batch->usual[lane];
        if (-batch->bias[lane] > (float)P2_EASED_OVERLAP * contact->radius)
            treat_overlap(part, contact, -batch->bias[lane] / contact->radius, load);
    }
}
