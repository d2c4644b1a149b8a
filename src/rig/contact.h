/* The geometry and the impulses of one contact, shared by lasting contacts, impacts and easing. */
#ifndef P2_RIG_CONTACT_H
#define P2_RIG_CONTACT_H

#include "rig/state.h"

/* How a pair lies at some moment. */
struct touch {
    vec point;  /* where p is */
    vec normal; /* from the edge to p */
    double distance;
    double fraction; /* from a to b, of the nearest point */
};

/* Nearer than this fraction of their reach, a point lies on an edge and rounding picks its side. */
#define ON_THE_LINE 1e-9

/* A contact's speed may stray by what its own force gives in this many substeps. */
#define SOLVER_NOISE 4

/* The side on which a point that lies on an edge, or on another ball, belongs. */
vec p2_rig_way_out(const struct p2_rig *rig, const struct probe *probe, double fraction);

/* How a pair lies when its three points are at these places. */
static inline struct touch p2_rig_touch(const struct p2_rig *rig, const struct probe *probe, vec p,
                                        vec a, vec b)
{
    vec along = vec_sub(b, a), offset = vec_sub(p, a);
    double forward = vec_dot(offset, along), square = vec_length_squared(along), fraction = 0;
    if (forward > 0 && forward >= square) {
        fraction = 1;
        offset = vec_sub(p, b);
    } else if (forward > 0) {
        double inverse = 1 / square;
        fraction = forward * inverse;
        offset = vec_scale(vec_perp(along), vec_cross(along, offset) * inverse);
    }
    double distance = vec_length(offset);
    vec normal = distance > ON_THE_LINE * probe->reach
                     ? (vec){offset.x / distance, offset.y / distance}
                     : p2_rig_way_out(rig, probe, fraction);
    return (struct touch){p, normal, distance, fraction};
}

/* Given the velocities of p, a and b: that of p, seen from a fraction of the way from a to b. */
static inline vec p2_passing_velocity(vec p, vec a, vec b, double fraction)
{
    return vec_mul_add(vec_sub(p, a), vec_sub(a, b), fraction);
}

/* Whether the nearest point is a ball or an end, rather than the flat of an edge. */
static inline bool p2_manifold_is_round(struct touch touch)
{
    return touch.fraction == 0 || touch.fraction == 1;
}

/* Fills in a contact's bodies, normal, gap and levers. The centres are of p's and a's bodies. */
static inline void p2_rig_shape(const struct p2_rig *rig, struct contact *contact, uint32_t pair,
                                struct touch touch, vec p_centre, vec a_centre)
{
    const struct probe *probe = &rig->probes.at[pair];
    double radius = p2_min(rig->nodes.at[probe->p].surface.radius, probe->reach);
    vec normal = touch.normal, arm = vec_sub(touch.point, p_centre);
    contact->normal = normal;
    contact->gap = touch.distance - probe->reach;
    contact->pair = pair;
    contact->a = rig->points.at[probe->p].body;
    contact->b = rig->points.at[probe->a].body;
    contact->a_normal = vec_cross(arm, normal);
    contact->a_tangent = vec_dot(arm, normal) - radius;
    if (probe->kind == PAIR_LINK) {
        contact->c = rig->points.at[probe->b].body;
        contact->fraction = touch.fraction;
        contact->b_normal = contact->b_tangent = 0;
    } else {
        arm = vec_sub(touch.point, a_centre);
        contact->c = GROUND;
        contact->fraction = 0;
        contact->b_normal = probe->kind == PAIR_BALLS ? 0 : vec_cross(arm, normal);
        contact->b_tangent = vec_dot(arm, normal) - contact->gap - radius;
    }
}

/* Right by a pivot or a link's fixed end, a push has next to no lever, and an exact answer would
 * fling the far end. The solver takes the lever to give at least this fraction of the full effect.
 */
#define MIN_LEVERAGE 1e-4

/* Fills in the masses that a contact feels each way, and its mix. */
static inline void p2_contact_weigh(struct contact *contact, const struct motion *motions)
{
    const struct motion *a = &motions[contact->a], *b = &motions[contact->b];
    double far = contact->fraction, near = 1 - far, c_inverse = motions[contact->c].inverse_mass;
    double linear = a->inverse_mass + near * near * b->inverse_mass + far * far * c_inverse;
    double a_turn = a->inverse_inertia * contact->a_normal;
    double b_turn = b->inverse_inertia * contact->b_normal;
    double normal = linear + a_turn * contact->a_normal + b_turn * contact->b_normal;
    double tangent = linear + a->inverse_inertia * contact->a_tangent * contact->a_tangent +
                     b->inverse_inertia * contact->b_tangent * contact->b_tangent;
    double least = MIN_LEVERAGE * (normal + tangent + b->inverse_mass + c_inverse);
    contact->normal_mass = least > 0 ? 1 / p2_max(normal, least) : 0;
    contact->tangent_mass = least > 0 ? 1 / p2_max(tangent, least) : 0;
    contact->mix = a_turn * contact->a_tangent + b_turn * contact->b_tangent;
}

/* How fast the surfaces part (x) and slide (y). */
static inline vec p2_contact_speeds(const struct contact *contact, const struct motion *motions)
{
    const struct motion *a = &motions[contact->a], *b = &motions[contact->b];
    vec drift = vec_sub(motions[contact->c].velocity, b->velocity);
    vec relative = vec_sub(a->velocity, vec_mul_add(b->velocity, drift, contact->fraction));
    return (vec){vec_dot(contact->normal, relative) +
                     (a->spin * contact->a_normal - b->spin * contact->b_normal),
                 vec_cross(contact->normal, relative) +
                     (a->spin * contact->a_tangent - b->spin * contact->b_tangent)};
}

/* How fast the surfaces roll on each other, rad/s. A link's balls do not turn it. */
static inline double p2_rig_rolling_speed(const struct p2_rig *rig, const struct contact *contact)
{
    bool link = rig->probes.at[contact->pair].kind == PAIR_LINK;
    return rig->motions.at[contact->a].spin - (link ? 0 : rig->motions.at[contact->b].spin);
}

static inline void p2_contact_push(const struct contact *contact, struct motion *motions,
                                   double normal, double tangent)
{
    vec impulse =
        vec_mul_add(vec_scale(contact->normal, normal), vec_perp(contact->normal), tangent);
    struct motion *a = &motions[contact->a], *b = &motions[contact->b], *c = &motions[contact->c];
    a->velocity = vec_mul_add(a->velocity, impulse, a->inverse_mass);
    a->spin += a->inverse_inertia * (normal * contact->a_normal + tangent * contact->a_tangent);
    b->velocity = vec_mul_add(b->velocity, impulse, (contact->fraction - 1) * b->inverse_mass);
    b->spin -= b->inverse_inertia * (normal * contact->b_normal + tangent * contact->b_tangent);
    if (contact->c != GROUND)
        c->velocity = vec_mul_add(c->velocity, impulse, -contact->fraction * c->inverse_mass);
}

/* Raises or lowers the normal impulse, never below 0, so that the surfaces stop closing. Returns
 * the change. */
static inline double p2_contact_part(struct contact *contact, struct motion *motions)
{
    double speed = p2_contact_speeds(contact, motions).x + contact->normal_bias;
    double change = p2_max(-contact->normal_mass * speed, -contact->normal_impulse);
    contact->normal_impulse += change;
    p2_contact_push(contact, motions, change, 0);
    return change;
}

/* Whether a pair's impacts are the event loop's, and the least speed of approach that is one, m/s.
 */
bool p2_rig_may_bounce(const struct p2_rig *rig, uint32_t pair);
double p2_rig_impact_speed(const struct p2_rig *rig, uint32_t pair, vec normal);

/* Notes an impact at a time into the substep. */
void p2_rig_report(struct p2_rig *rig, uint32_t pair, double time, vec point, vec normal,
                   double impulse);

/* Where a body or point is, and how it moves, at a time into the substep. */
struct moment {
    vec position, velocity;
};
struct moment p2_rig_body_at(const struct p2_rig *rig, uint32_t index, double time);
struct moment p2_rig_point_at(const struct p2_rig *rig, uint32_t index, double time);

/* Whether a pair strikes at that time into the substep. */
bool p2_rig_strikes(const struct p2_rig *rig, uint32_t pair, double time);

#endif
