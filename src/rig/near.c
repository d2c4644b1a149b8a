/* Measures the pairs, and gives each near one to the sweep, as an impact, or to the solver. */
#include "rig/contact.h"

/* A pair is near within this share of its reach, plus this many substeps of its relative motion. */
#define MARGIN 0.1
#define SUBSTEPS_AHEAD 1.5

/* A pair should close by at most this share of its reach or gap in a substep. */
#define MOST_CLOSING 0.5

/* The overlap that the rate of substeps aims to stay under, and the least that is eased apart, as
 * shares of a pair's size. */
#define OVERLAP_TOLERANCE 0.01
#define LEAST_EASED 1e-3

/* What slides over a seam has sunk a little into one edge, and would trip on the next one's end. So
 * ends are lowered by this share of a substep's slide, up to this share of the size. */
#define SEAM_OF_SLIDE 0.1
#define SEAM_OF_SIZE 0.005

static bool is_near(const struct point *points, const struct probe *probe, double ahead)
{
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    vec along = vec_sub(b->position, a->position), offset = vec_sub(p->position, a->position);
    double share = p2_clamp(vec_dot(offset, along) / (vec_square(along) + 1e-300), 0, 1);
    vec velocity =
        vec_step(vec_sub(p->velocity, a->velocity), vec_sub(a->velocity, b->velocity), share);
    double range = (1 + MARGIN) * probe->reach + ahead * (fabs(velocity.x) + fabs(velocity.y));
    return vec_square(vec_step(offset, along, -share)) < range * range;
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
    pair->hold.allowance = p2_min(pair->hold.allowance, overlap);
    rig->overlapped |= pair->hold.allowance > LEAST_EASED * pair->size;
    if (overlap - pair->hold.allowance > rig->fault * OVERLAP_TOLERANCE * pair->size)
        rig->fault = (overlap - pair->hold.allowance) / (OVERLAP_TOLERANCE * pair->size);
}

/* The gap that sliding round a ball or an end opens within a substep, beyond the straight line. */
static double leeway_of(const struct p2_rig *rig, const struct pair *pair, struct touch touch,
                        vec velocity)
{
    if (!p2_touch_is_round(touch))
        return 0;
    double slide = fabs(vec_cross(touch.normal, velocity)) / rig->rate;
    double curve = slide < 2 * touch.distance ? slide * slide / (2 * touch.distance) : slide;
    if (pair->edge == P2_NONE)
        return curve;
    return curve + p2_min(SEAM_OF_SLIDE * slide, SEAM_OF_SIZE * pair->size);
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
    remember(rig, pair, gap);
    if (sudden && !rig->beat.closing)
        pair->hold = (struct p2_hold){.allowance = pair->hold.allowance};
    if (sudden || (rig->beat.closing && pair->hold.normal == 0))
        return;

    struct contact *contact = &rig->contacts.at[rig->contacts.count++];
    p2_rig_shape(rig, contact, index, touch, rig->bodies.at[p->body].position,
                 rig->bodies.at[a->body].position);
    contact->leeway = leeway_of(rig, pair, touch, velocity);
    contact->approach = pair->hold.normal == 0 && gap > 0 ? approach : 0;
    if (pair->hold.stuck)
        pair->hold.slip += rig->beat.last * p2_contact_speeds(contact, rig->motions.at).y;
}

void p2_rig_find_contacts(struct p2_rig *rig)
{
    rig->contacts.count = rig->hot.count = 0;
    rig->overlapped = false;
    rig->fault = 0;
    if (!p2_rig_got(rig, P2_RESERVE(rig->contacts, rig->pairs.count) &&
                             P2_RESERVE(rig->hot, rig->pairs.count)))
        return;
    double ahead = SUBSTEPS_AHEAD / rig->rate;
    for (uint32_t i = 0; i < rig->probes.count; i++) {
        const struct probe *probe = &rig->probes.at[i];
        if (probe->kind != PAIR_GONE && is_near(rig->points.at, probe, ahead))
            examine(rig, i);
    }
}
