/* Eases apart what was laid overlapping. It runs the solver on a world at rest and keeps only the
 * disproxy, so nothing gains speed. */
#include "rig/contact.h"

/* An overlap shrinks at this rate, 1/s, and by at most this many sizes a second. */
#define EASE_RATE 24.0
#define EASE_SPEED 4.0

/* Contacts that may be visited per simulated second, within these numbers of passes a substep. */
#define EASE_WORK 1e7
#define FEWEST_PASSES 2
#define MAX_PASSES 256

/* Passes end when none changes a speed by this fraction of the fastest easing. */
#define SETTLED 0.002

/* Below this many sizes a second, easing does not keep a body awake. */
#define CREEPING 1e-3

static void update_normals(struct p2_rig *rig, struct contact *contact)
{
    const struct pair *pair = &rig->pairs.at[contact->pair];
    double rate = p2_min(EASE_RATE, rig->step_context.recovery);
    contact->normal_impulse = 0;
    contact->normal_bias = contact->gap > 0
                               ? contact->gap * rig->step_context.inverse_dt
                               : -p2_min(rate * pair->hold.allowance, EASE_SPEED * pair->size);
    p2_contact_weigh(contact, rig->motions.at);
}

static void part(struct p2_rig *rig)
{
    double affordable = EASE_WORK * rig->step_context.dt / (double)(rig->contacts.count + 1);
    for (int passes = (int)p2_clamp(affordable, FEWEST_PASSES, MAX_PASSES); passes > 0; passes--) {
        double fastest = 0, changed = 0;
        for (size_t i = 0; i < rig->contacts.count; i++) {
            struct contact *contact = &rig->contacts.at[i];
            double change = fabs(p2_contact_part(contact, rig->motions.at));
            fastest = p2_max(fastest, -contact->normal_bias);
            if (change > changed * contact->normal_mass)
                changed = change / contact->normal_mass;
        }
        if (changed <= SETTLED * fastest)
            return;
    }
}

/* Under a load too heavy for the passes to lift, they may only push the overlaps about. */
static bool helps(const struct p2_rig *rig)
{
    double gain = 0;
    for (size_t i = 0; i < rig->contacts.count; i++) {
        const struct contact *contact = &rig->contacts.at[i];
        gain += rig->pairs.at[contact->pair].hold.allowance *
                p2_contact_speeds(contact, rig->motions.at).x;
    }
    return gain > 0;
}

/* The allowance follows the move, so that the solver proper notices nothing. */
static void keep_displacements(struct p2_rig *rig)
{
    double dt = rig->step_context.dt;
    for (size_t i = 0; i < rig->contacts.count; i++) {
        const struct contact *contact = &rig->contacts.at[i];
        struct p2_warm_start *hold = &rig->pairs.at[contact->pair].hold;
        double opened = dt * p2_contact_speeds(contact, rig->motions.at).x;
        hold->allowance = p2_max(hold->allowance - opened, 0);
    }
    for (uint32_t i = 1; i < rig->body_end; i++) {
        rig->bodies.at[i].shift = vec_scale(rig->motions.at[i].velocity, dt);
        rig->bodies.at[i].twist = rig->motions.at[i].spin * dt;
        double size = rig->nodes.at[rig->bodies.at[i].first_point].size;
        rig->bodies.at[i].easing |= p2_rough_length(rig->motions.at[i].velocity) > CREEPING * size;
    }
}

void p2_rig_depenetrate(struct p2_rig *rig)
{
    if (!rig->overlapped || !p2_rig_got(rig, P2_COPY(rig->spare_motions, rig->motions)))
        return;
    for (size_t i = 0; i < rig->motions.count; i++) {
        rig->motions.at[i].velocity = (vec){0, 0};
        rig->motions.at[i].spin = 0;
    }
    for (size_t i = 0; i < rig->contacts.count; i++)
        update_normals(rig, &rig->contacts.at[i]);
    part(rig);
    p2_rig_keep_lengths(rig);
    if (helps(rig))
        keep_displacements(rig);
    P2_SWAP(rig->motions, rig->spare_motions);
}
