/* The commonest pairs of a pile, which are known to be lasting contacts without a manifold. */
#include "collision/classify.h"
#include "collision/finding.h"

enum { UNUSUAL = P2_ASLEEP | P2_SPAWNED | P2_HEAPED | P2_REMOVED };

bool p2_classify_balls_in_pile(struct p2_contacts_part *part, struct p2_shape_pair balls)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const phys2d_world *world = bodies->world;
    const struct p2_state *a = &bodies->states.at[balls.a], *b = &bodies->states.at[balls.b];
    const struct p2_ball_material *first = &world->ball_materials.at[balls.a],
                                  *second = &world->ball_materials.at[balls.b];
    if (!(a->flags & b->flags & P2_IN_PILE) ||
        ((a->flags | b->flags) & (UNUSUAL | P2_LINKED | P2_LAYERED)) ||
        first->bounce * second->bounce == 1)
        return false;
    vec apart = vec_sub(b->position, a->position);
    double distance = vec_length(apart), size = p2_min(a->radius, b->radius), dt = bodies->dt;
    vec normal = vec_scale(apart, 1 / distance);
    double gap = distance - (a->radius + b->radius),
           closing = vec_dot(vec_sub(a->velocity, b->velocity), normal);
    if (!(fabs(closing) * dt < P2_MAX_CONTACT_TRAVEL * P2_SLICE * size / 2))
        return false;
    double margin = P2_CONTACT_MARGIN * size + vec_length(bodies->gravity) * dt * dt / 2;
    if (gap >=
        margin + p2_max(closing * dt, stopping_margin(bodies, balls.a, balls.b, normal, size))) {
        part->failed |= !P2_PUSH(part->watched, (struct p2_watched_pair){.shapes = balls});
        return true;
    }
    struct finding finding = {recall(world->cache, world->balls.at[balls.a].body,
                                     world->balls.at[balls.b].body, 0, false),
                              {first->inverse_mass, second->inverse_mass},
                              gap,
                              closing,
                              {P2_IN_PILE, P2_IN_PILE},
                              P2_SUPPORTED};
    struct p2_contact contact = {(float)a->radius,
                                 (float)b->radius,
                                 (float)size,
                                 (float)(first->friction * second->friction),
                                 balls.a,
                                 balls.b,
                                 {balls.a, balls.b},
                                 (float)rate_squared_for(bodies, &finding, size),
                                 P2_WHOLE,
                                 P2_WHOLE,
                                 P2_DISC_CONTACT,
                                 false,
                                 false};
    push_contact(part, contact, &finding);
    if (gap < -P2_UNLOADED_OVERLAP * size)
        note_overlap(part, balls, balls.a, &finding, size);
    if (is_blow(bodies, &finding)) {
        struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
        p2_filter_pair(part->shapes, balls, pairs);
        note_blow(part, pairs, &finding);
    }
    return true;
}

/* A contact within a pile that touched in the last tick, and has borne a load or hardly moves,
 * needs no manifold. */
bool p2_classify_resting(struct p2_contacts_part *part, const struct p2_pair *pair)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_state *a = &bodies->states.at[pair->bodies[0]],
                          *b = &bodies->states.at[pair->bodies[1]];
    if (!(a->flags & b->flags & P2_IN_PILE) || ((a->flags | b->flags) & UNUSUAL) ||
        p2_is_elastic(pair))
        return false;
    struct finding finding = finding_of(part->shapes, pair);
    vec velocity = vec_sub(a->velocity, b->velocity);
    double travel =
        (fabs(velocity.x) + fabs(velocity.y) + (fabs(a->spin) + fabs(b->spin)) * pair->size) *
        bodies->dt;
    finding.gap = finding.load.gap;
    if (finding.gap > P2_CONTACT_MARGIN * pair->size ||
        travel > (p2_is_loaded(&finding.load) ? 1 : P2_GRAZE) * pair->size)
        return false;
    add_contact(part, pair, &finding, velocity);
    if (finding.gap < -P2_UNLOADED_OVERLAP * pair->size)
        note_overlap(part, shapes_of(pair), pair->bodies[0], &finding, pair->size);
    return true;
}
