/* Lasting contacts: one pass of sequential impulses, with Coulomb friction and rolling resistance.
 *
 * A contact may close its gap within the substep and no more. One that sticks remembers how far it
 * has slipped and takes that back, so that nothing creeps down a slope. */
#include "rig/contact.h"

/* A body is crowded when another presses it with this fraction of its weight. */
#define CROWDING 0.01

/* A preload shrinks for good when it exceeds this many times the usual force. */
#define MAX_PRELOAD 1.25

/* A contact that slides keeps this fraction of its slip. Two corners of a box that remembered
 * different slips would otherwise strain against each other at the very limit of friction, and
 * chatter. */
#define SLIP_KEPT 0.5

/* In tolerances: an overlap that is deep, and the deepest that is pushed back rather than eased. */
#define DEEP 3.0
#define DEEPEST 12.0

/* A body with more contacts at work than this is a hub. With its links, even two can set a ball
 * fluttering: too faintly to matter while it moves, but enough to keep it from sleep. */
enum { MAX_ON_BALL = 6, MAX_ON_OUTLINE = 2, MAX_ON_SETTLING_BALL = 1 };

/* A linked ball is settling below this fraction of sqrt(g r), which is well above that flutter. */
#define SETTLING_SPEED 0.02

static void resist_rolling(const struct p2_rig *rig, struct contact *contact, double change)
{
    struct motion *a = &rig->motions.at[contact->a], *b = &rig->motions.at[contact->b];
    a->spin += change * a->inverse_inertia;
    if (rig->probes.at[contact->pair].kind != PAIR_LINK)
        b->spin -= change * b->inverse_inertia;
}

static void solve_rolling(const struct p2_rig *rig, struct contact *contact,
                          const struct pair *pair)
{
    const struct motion *a = &rig->motions.at[contact->a];
    bool link = rig->probes.at[contact->pair].kind == PAIR_LINK;
    const struct motion *b = &rig->motions.at[link ? GROUND : contact->b];
    double inverse = a->inverse_inertia + b->inverse_inertia;
    double bias = rig->step_context.recovery * pair->hold.twist;
    double most = pair->rolling * contact->normal_impulse, before = contact->rolling_impulse;
    if (inverse > 0)
        contact->rolling_impulse =
            p2_clamp(before - (p2_rig_rolling_speed(rig, contact) + bias) / inverse, -most, most);
    resist_rolling(rig, contact, contact->rolling_impulse - before);
}

/* Shorter substeps and more inertia are stiffer, and would throw back what has sunk in faster than
 * it came. The depth that they would not have let happen is eased away instead. */
static void forgive(const struct p2_rig *rig, struct pair *pair, struct contact *contact)
{
    const struct body *bodies = rig->bodies.at;
    double gain =
        p2_max(bodies[contact->a].gain, p2_max(bodies[contact->b].gain, bodies[contact->c].gain));
    double stiffening = p2_max(rig->step_context.stiffening, 1) * p2_max(gain, 1);
    double room =
        p2_clamp(contact->room / stiffening, -DEEPEST * pair->tolerance, -DEEP * pair->tolerance);
    pair->hold.allowance += room - contact->room;
    pair->hold.slip *= room / contact->room;
    contact->room = room;
}

/* An idle contact may close its gap at once. One that bears a load is a spring on either side of
 * touching, since a kink there would make it buzz. */
static double normal_bias(const struct step_context *step_context, const struct pair *pair,
                          const struct contact *contact)
{
    if (step_context->closing)
        return 0;
    if (contact->room > 0 && pair->hold.normal == 0)
        return (contact->room + contact->curve) * step_context->inverse_dt;
    return contact->curve * step_context->inverse_dt + step_context->recovery * contact->room;
}

void p2_rig_warm_contacts(struct p2_rig *rig)
{
    const struct step_context step_context = rig->step_context;
    double warmth = p2_step_warmth(&step_context), leak = step_context.kick - warmth;
    for (size_t i = 0; i < rig->contacts.count; i++) {
        struct contact *contact = &rig->contacts.at[i];
        struct pair *pair = &rig->pairs.at[contact->pair];
        if (contact->room < -DEEP * pair->tolerance)
            forgive(rig, pair, contact);
        contact->normal_bias = normal_bias(&step_context, pair, contact);
        contact->active = false;
        contact->tangent_bias = step_context.recovery * pair->hold.slip;
        contact->normal_impulse = pair->hold.normal * warmth + pair->hold.preload.x * leak;
        contact->tangent_impulse = pair->hold.tangent * warmth + pair->hold.preload.y * leak;
        contact->rolling_impulse = pair->hold.rolling * warmth;
        if (pair->hold.normal > 0)
            p2_contact_push(contact, rig->motions.at, contact->normal_impulse,
                            contact->tangent_impulse);
        if (pair->hold.rolling != 0)
            resist_rolling(rig, contact, contact->rolling_impulse);
    }
}

static void solve(struct p2_rig *rig, struct contact *contact)
{
    struct motion *motions = rig->motions.at;
    vec speeds = p2_contact_speeds(contact, motions);
    double closing = -(speeds.x + contact->normal_bias);
    if (closing <= 0 && contact->normal_impulse == 0)
        return;

    const struct pair *pair = &rig->pairs.at[contact->pair];
    p2_contact_weigh(contact, motions);
    double normal = p2_max(contact->normal_mass * closing, -contact->normal_impulse);
    contact->normal_impulse += normal;
    double sliding = speeds.y + contact->tangent_bias + contact->mix * normal;
    double most = pair->friction * contact->normal_impulse, before = contact->tangent_impulse;
    contact->tangent_impulse = p2_clamp(before - contact->tangent_mass * sliding, -most, most);
    p2_contact_push(contact, motions, normal, contact->tangent_impulse - before);
    if (pair->rolling > 0)
        solve_rolling(rig, contact, pair);
    contact->active = true;
}

/* Turns the impulses into forces. Where the kick is short of a whole period, the old force stands
 * for the rest. */
static void hold(struct pair *pair, const struct contact *contact,
                 const struct step_context *step_context)
{
    double per_second = 1 / p2_step_period(step_context),
           old = 1 - step_context->kick / p2_step_period(step_context);
    struct p2_warm_start *hold = &pair->hold;
    if (contact->normal_impulse == 0) {
        *hold = (struct p2_warm_start){.mean = hold->mean, .allowance = hold->allowance};
        return;
    }
    hold->normal = old * hold->normal + per_second * contact->normal_impulse;
    hold->mean = p2_step_mean(step_context, hold->mean, hold->normal);
    hold->tangent = old * hold->tangent + per_second * contact->tangent_impulse;
    hold->rolling = old * hold->rolling + per_second * contact->rolling_impulse;
    hold->stuck = fabs(contact->tangent_impulse) < pair->friction * contact->normal_impulse;
    hold->parked = fabs(contact->rolling_impulse) < pair->rolling * contact->normal_impulse;
    hold->slip *= hold->stuck ? 1 : SLIP_KEPT;
    hold->twist *= hold->parked ? 1 : SLIP_KEPT;
    if (hold->preload.x > MAX_PRELOAD * hold->mean)
        hold->preload = vec_scale(hold->preload, MAX_PRELOAD * hold->mean / hold->preload.x);
}

static void mark_pressed(struct p2_rig *rig, const struct contact *contact, double weight)
{
    bool other_moves = p2_rig_can_move(rig, contact->b) || contact->c != GROUND;
    bool crowd = other_moves && p2_rig_can_move(rig, contact->a) &&
                 contact->normal_impulse > weight * contact->normal_mass;
    uint32_t bodies[] = {contact->a, contact->b, contact->c};
    for (size_t i = 0; i < P2_COUNT(bodies); i++) {
        struct body *body = &rig->bodies.at[bodies[i]];
        body->touching = true;
        body->crowded |= crowd && bodies[i] != GROUND;
    }
}

/* An impact that is the solver's, in a crowd or on a limp rope, is still an event. */
static void report_landing(struct p2_rig *rig, const struct contact *contact)
{
    if (contact->approach <= p2_rig_impact_speed(rig, contact->pair, contact->normal))
        return;
    double time = p2_min(contact->gap / contact->approach, rig->step_context.dt);
    const struct point *point = &rig->points.at[rig->probes.at[contact->pair].p];
    p2_rig_report(rig, contact->pair, time, vec_mul_add(point->position, point->velocity, time),
                  contact->normal, contact->normal_mass * contact->approach);
}

void p2_rig_solve_contacts(struct p2_rig *rig)
{
    struct motion *motions = rig->motions.at;
    for (size_t i = 0; i < rig->motions.count; i++)
        motions[i].contacts = 0;
    for (size_t i = 0; i < rig->contacts.count; i++) {
        struct contact *contact = &rig->contacts.at[i];
        solve(rig, contact);
        motions[contact->a].contacts += contact->active;
        motions[contact->b].contacts += contact->active;
        motions[contact->c].contacts += contact->active;
    }
}

void p2_rig_set_hub_limits(struct p2_rig *rig)
{
    double slow = SETTLING_SPEED * SETTLING_SPEED * vec_length(rig->world->settings.gravity);
    for (uint32_t i = 1; i < rig->ball_end; i++) {
        struct motion *motion = &rig->motions.at[i];
        bool settling = rig->bodies.at[i].linked && vec_length_squared(motion->velocity) <
                                                        slow * rig->nodes.at[i].surface.radius;
        motion->hub_limit = settling ? MAX_ON_SETTLING_BALL : MAX_ON_BALL;
    }
    for (uint32_t i = rig->ball_end; i < rig->body_end; i++)
        rig->motions.at[i].hub_limit = MAX_ON_OUTLINE;
}

static bool is_hub(const struct p2_rig *rig, uint32_t body)
{
    const struct motion *motion = &rig->motions.at[body];
    return motion->contacts > motion->hub_limit && p2_rig_can_move(rig, body);
}

void p2_rig_solve_hub_contacts(struct p2_rig *rig)
{
    for (size_t i = rig->contacts.count; i-- > 0;) {
        struct contact *contact = &rig->contacts.at[i];
        if (contact->active &&
            (is_hub(rig, contact->a) || is_hub(rig, contact->b) || is_hub(rig, contact->c)))
            solve(rig, contact);
    }
}

void p2_rig_hold_contacts(struct p2_rig *rig)
{
    const struct step_context step_context = rig->step_context;
    if (step_context.closing)
        return;
    double weight = CROWDING * vec_length(rig->world->settings.gravity) * step_context.kick;
    for (uint32_t i = 1; i < rig->body_end; i++) {
        rig->bodies.at[i].touching = false;
        rig->bodies.at[i].crowded = rig->bodies.at[i].collapsed;
    }
    for (size_t i = 0; i < rig->contacts.count; i++) {
        const struct contact *contact = &rig->contacts.at[i];
        if (!contact->active)
            continue;
        if (contact->normal_impulse > 0)
            mark_pressed(rig, contact, weight);
        if (contact->approach > 0)
            report_landing(rig, contact);
        hold(&rig->pairs.at[contact->pair], contact, &step_context);
    }
}
