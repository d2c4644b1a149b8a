/* The rig's narrow phase. It gives each near pair to the event loop or to the contact solver. */
#include "rig/contact.h"

#include <float.h>

/* A pair is near within a fraction of its reach, plus what it closes in some substeps, plus a
 * fraction of how far it moves in them in any direction. */
#define MARGIN 0.005
#define SUBSTEPS_AHEAD 1.5
#define SWERVE 0.125

/* A pair should close by at most this fraction of its reach or gap in a substep. */
#define MAX_CLOSING 0.5

/* The least overlap that is eased apart, as a fraction of a pair's size. */
#define MIN_EASED 6e-3

/* What slides over a seam has sunk a little into one edge, and would trip on the next one's end. So
 * ends are lowered by this fraction of a substep's slide, up to this fraction of the size. */
#define SEAM_OF_SLIDE 0.1
#define SEAM_OF_SIZE 0.005

/* Pairs are sifted this many at a time, into the bits of a word, which takes no branches. */
enum { BATCH = 64 };

/* Measures a pair, and notes how far its points can go before it needs measuring again. Past the
 * end of a link, its ball takes over. This is the rig's busiest code, so it has no branches. */
static bool is_near(const struct point *points, struct probe *probe, double ahead)
{
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    vec along = vec_sub(b->position, a->position), offset = vec_sub(p->position, a->position);
    double forward = vec_dot(offset, along) / (vec_length_squared(along) + DBL_MIN);
    double fraction = (fabs(forward) - fabs(forward - 1) + 1) / 2; /* held between 0 and 1 */
    vec away = vec_mul_add(offset, along, -fraction);
    double distance = vec_length(away), gap = distance - probe->reach;
    probe->clear = gap + (p->mileage + a->mileage + b->mileage);

    vec move =
        vec_scale(p2_passing_velocity(p->velocity, a->velocity, b->velocity, fraction), ahead);
    double travel = p2_rough_length(move), closing = -vec_dot(away, move);
    double spare = gap - MARGIN * probe->reach - SWERVE * travel;
    bool near = spare * distance <= (closing + fabs(closing)) / 2;

    double beyond = (double)(probe->kind == PAIR_LINK) * (fabs(forward - 0.5) - 0.5);
    bool past = beyond * fabs(beyond) * vec_length_squared(along) > travel * travel;
    return near > past;
}

/* An overlap that no force of the solver's let happen is allowed, and eased away without speed.
 * Easing is only roughly linear, and an impact zone may undo it: neither error may become a push.
 */
static void allow_overlap(struct p2_rig *rig, uint32_t index, double overlap)
{
    const struct probe *probe = &rig->probes.at[index];
    struct pair *pair = &rig->pairs.at[index];
    struct p2_warm_start *hold = &pair->hold;
    if (pair->seen != rig->step_context.count) {
        bool laid = rig->step_context.count == 0 || !pair->linked;
        *hold = (struct p2_warm_start){.allowance = laid ? overlap : 0};
    } else if ((rig->eased && hold->normal == 0) ||
               (hold->allowance > 0 && (rig->bodies.at[rig->points.at[probe->p].body].held ||
                                        rig->bodies.at[rig->points.at[probe->a].body].held))) {
        hold->allowance = overlap;
    }
    hold->allowance = p2_min(hold->allowance, overlap);
    rig->overlapped |= hold->allowance > MIN_EASED * pair->size;
    if (overlap - hold->allowance > rig->fault * pair->tolerance)
        rig->fault = (overlap - hold->allowance) / pair->tolerance;
    pair->seen = rig->step_context.count + 1;
    pair->sunk = overlap > 0;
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
    b->pressure = p2_max(b->pressure, (1 - contact->fraction) * stiffness);
    c->pressure = p2_max(c->pressure, contact->fraction * stiffness);
}

/* The bodies' velocities are still those of the last substep, and tell how far it slipped. */
static void add_contact(struct p2_rig *rig, uint32_t index, struct touch touch, vec velocity)
{
    const struct probe *probe = &rig->probes.at[index];
    struct p2_warm_start *hold = &rig->pairs.at[index].hold;
    struct contact *contact = &rig->contacts.at[rig->contacts.count++];
    p2_rig_shape(rig, contact, index, touch, rig->bodies.at[rig->points.at[probe->p].body].position,
                 rig->bodies.at[rig->points.at[probe->a].body].position);
    contact->approach =
        hold->normal == 0 && contact->gap > 0 ? -vec_dot(touch.normal, velocity) : 0;
    contact->room = contact->gap + hold->allowance;
    contact->curve = 0;
    if (p2_manifold_is_round(touch))
        allow_for_curve(rig, contact, touch, velocity);

    if (hold->mean > 0)
        note_pressure(rig, contact, hold->mean / rig->pairs.at[index].tolerance);
    if (hold->normal == 0)
        hold->mean = p2_step_mean(&rig->step_context, hold->mean, 0);
    if (hold->parked)
        hold->twist += rig->step_context.last * p2_rig_rolling_speed(rig, contact);
    if (hold->stuck)
        hold->slip += rig->step_context.last * p2_contact_speeds(contact, rig->motions.at).y;
}

static void examine(struct p2_rig *rig, uint32_t index)
{
    const struct probe *probe = &rig->probes.at[index];
    const struct point *points = rig->points.at;
    const struct point *p = &points[probe->p], *a = &points[probe->a], *b = &points[probe->b];
    struct touch touch = p2_rig_touch(rig, probe, p->position, a->position, b->position);
    vec velocity = p2_passing_velocity(p->velocity, a->velocity, b->velocity, touch.fraction);
    double gap = touch.distance - probe->reach, approach = -vec_dot(touch.normal, velocity);
    double integrate = MAX_CLOSING * p2_max(gap, probe->reach);
    if (approach > rig->demand * integrate)
        rig->demand = approach / integrate;

    bool sudden = approach > 0 && p2_rig_may_bounce(rig, index) &&
                  approach > p2_rig_impact_speed(rig, index, touch.normal);
    if (sudden)
        rig->hot.at[rig->hot.count++] = index;
    if (probe->kind == PAIR_LINK && p2_manifold_is_round(touch))
        return;

    struct p2_warm_start *hold = &rig->pairs.at[index].hold;
    allow_overlap(rig, index, p2_max(-gap, 0));
    if (sudden && !rig->step_context.closing)
        *hold = (struct p2_warm_start){.allowance = hold->allowance};
    if (!sudden && !(rig->step_context.closing && hold->normal == 0))
        add_contact(rig, index, touch, velocity);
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
