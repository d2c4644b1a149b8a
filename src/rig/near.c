/* Measures the pairs, and gives each near one to the sweep, as an impact, or to the solver. */
#include "rig/contact.h"

#include <float.h>

/* A pair is near within this share of its reach, plus this many substeps of its relative motion. */
#define MARGIN 0.005
#define SUBSTEPS_AHEAD 1.5

/* A pair should close by at most this share of its reach or gap in a substep. */
#define MOST_CLOSING 0.5

/* The least overlap that is eased apart, as a share of a pair's size. */
#define LEAST_EASED 6e-3

/* What slides over a seam has sunk a little into one edge, and would trip on the next one's end. So
 * ends are lowered by this share of a substep's slide, up to this share of the size. */
#define SEAM_OF_SLIDE 0.1
#define SEAM_OF_SIZE 0.005

/* Pairs are sifted this many at a time, into the bits of a word, which takes no branches. */
enum { BATCH = 64 };

/* Measures a pair, and notes how far its points can go before it needs measuring again. */
static bool is_near(const struct point *points, struct probe *probe, double ahead)
{
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    vec along = vec_sub(b->position, a->position), offset = vec_sub(p->position, a->position);
    double forward = vec_dot(offset, along) / (vec_square(along) + DBL_MIN);
    double share = (fabs(forward) - fabs(forward - 1) + 1) / 2; /* held to 0..1 */
    vec velocity =
        vec_step(vec_sub(p->velocity, a->velocity), vec_sub(a->velocity, b->velocity), share);
    vec away = vec_step(offset, along, -share);
    double distance = vec_length(away), gap = distance - probe->reach,
           travel = ahead * p2_rough_length(velocity);
    double closing = -ahead * vec_dot(away, velocity),
           spare = gap - MARGIN * probe->reach - travel / 8;
    probe->clear = gap + (p->mileage + a->mileage + b->mileage);
    double past_link = (double)(probe->kind == PAIR_LINK) * (fabs(forward - 0.5) - 0.5);
    bool past = past_link * fabs(past_link) * vec_square(along) > travel * travel;
    return (2 * spare * distance <= closing + fabs(closing)) > past;
}

/* An overlap that no force of the solver's let happen is allowed, and eased away without speed. */
static void remember(struct p2_rig *rig, struct pair *pair, double gap)
{
    double overlap = p2_max(-gap, 0);
    if (pair->seen != rig->beat.count) {
        bool laid = rig->beat.count == 0 || !pair->linked;
        pair->hold = (struct p2_hold){.allowance = laid ? overlap : 0};
    }
    pair->seen = rig->beat.count + 1;
    pair->sunk = overlap > 0;
    if (pair->hold.normal == 0 && pair->hold.usual > 0)
        pair->hold.usual = p2_beat_usual(&rig->beat, pair->hold.usual, 0);
    pair->hold.allowance = p2_min(pair->hold.allowance, overlap);
    rig->overlapped |= pair->hold.allowance > LEAST_EASED * pair->size;
    if (overlap - pair->hold.allowance > rig->fault * pair->tolerance)
        rig->fault = (overlap - pair->hold.allowance) / pair->tolerance;
}

/* Sliding round a ball or an end opens the gap by more than a straight line would. */
static void allow_for_curve(const struct p2_rig *rig, struct contact *contact, struct touch touch,
                            vec velocity)
{
    const struct pair *pair = &rig->pairs.at[contact->pair];
    double slide = fabs(vec_cross(touch.normal, velocity)) / rig->rate;
    contact->curve = slide < 2 * touch.distance ? slide * slide / (2 * touch.distance) : slide;
    if (pair->edge != P2_NONE)
        contact->room += p2_min(SEAM_OF_SLIDE * slide, SEAM_OF_SIZE * pair->size);
}

static void note_pressure(struct p2_rig *rig, const struct contact *contact, double stiffness)
{
    struct motion *a = &rig->motions.at[contact->a], *b = &rig->motions.at[contact->b],
                  *c = &rig->motions.at[contact->c];
    a->pressure = p2_max(a->pressure, stiffness);
    b->pressure = p2_max(b->pressure, (1 - contact->share) * stiffness);
    c->pressure = p2_max(c->pressure, contact->share * stiffness);
}

static void examine(struct p2_rig *rig, uint32_t index)
{
    const struct probe *probe = &rig->probes.at[index];
    const struct point *points = rig->points.at;
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    struct touch touch = p2_rig_touch(rig, probe, p->position, a->position, b->position);
    struct pair *pair = &rig->pairs.at[index];
    vec velocity =
        vec_step(vec_sub(p->velocity, a->velocity), vec_sub(a->velocity, b->velocity), touch.share);
    double gap = touch.distance - probe->reach, approach = -vec_dot(touch.normal, velocity);

    if (approach > rig->demand * MOST_CLOSING * p2_max(gap, probe->reach))
        rig->demand = approach / (MOST_CLOSING * p2_max(gap, probe->reach));

    bool sudden = approach > 0 && p2_rig_may_bounce(rig, index) &&
                  approach > p2_rig_impact_speed(rig, index, touch.normal);
    if (sudden)
        rig->hot.at[rig->hot.count++] = index;

    /* Past the end of a link, its ball takes over. */
    if (probe->kind == PAIR_LINK && p2_touch_is_round(touch)) {
        pair->hold.normal = 0;
        return;
    }
    /* Easing is only roughly linear, and the guard may undo it: neither error may become a push. */
    bool undone =
        pair->hold.allowance > 0 && (rig->bodies.at[p->body].held || rig->bodies.at[a->body].held);
    if (undone || (rig->eased && pair->hold.normal == 0))
        pair->hold.allowance = probe->reach;
    remember(rig, pair, gap);
    if (sudden && !rig->beat.closing)
        pair->hold = (struct p2_hold){.allowance = pair->hold.allowance};
    if (sudden || (rig->beat.closing && pair->hold.normal == 0))
        return;

    struct contact *contact = &rig->contacts.at[rig->contacts.count++];
    p2_rig_shape(rig, contact, index, touch, rig->bodies.at[p->body].position,
                 rig->bodies.at[a->body].position);
    if (pair->hold.usual > 0)
        note_pressure(rig, contact, pair->hold.usual / pair->tolerance);
    contact->room = gap + pair->hold.allowance;
    contact->curve = 0;
    if (p2_touch_is_round(touch))
        allow_for_curve(rig, contact, touch, velocity);
    contact->approach = pair->hold.normal == 0 && gap > 0 ? approach : 0;
    if (pair->hold.parked)
        pair->hold.twist += rig->beat.last * p2_rig_rolling_speed(rig, contact);
    if (pair->hold.stuck)
        pair->hold.slip += rig->beat.last * p2_contact_speeds(contact, rig->motions.at).y;
}

static void examine_batch(struct p2_rig *rig, uint32_t first, double ahead)
{
    struct probe *probes = &rig->probes.at[first];
    size_t count = rig->probes.count - first < BATCH ? rig->probes.count - first : BATCH;
    uint64_t doubtful = 0, near = 0;
    for (size_t i = 0; i < count; i++)
        doubtful |=
            (uint64_t)(p2_least_gap(rig->outlooks.at, &probes[i]) <= MARGIN * probes[i].reach) << i;
    for (; doubtful; doubtful &= doubtful - 1) {
        int i = __builtin_ctzll(doubtful);
        near |= (uint64_t)is_near(rig->points.at, &probes[i], ahead) << i;
    }
    for (; near; near &= near - 1)
        examine(rig, first + (uint32_t)__builtin_ctzll(near));
}

void p2_rig_find_contacts(struct p2_rig *rig)
{
    rig->contacts.count = rig->hot.count = 0;
    rig->eased = rig->overlapped;
    rig->overlapped = false;
    rig->fault = 0;
    if (!p2_rig_got(rig, P2_RESERVE(rig->contacts, rig->pairs.count) &&
                             P2_RESERVE(rig->hot, rig->pairs.count)))
        return;
    double ahead = SUBSTEPS_AHEAD / rig->rate;
    for (size_t i = 0; i < rig->points.count; i++)
        rig->outlooks.at[i] =
            rig->points.at[i].mileage + ahead * p2_rough_length(rig->points.at[i].velocity);

    for (size_t first = 0; first < rig->probes.count; first += BATCH)
        examine_batch(rig, (uint32_t)first, ahead);
}
