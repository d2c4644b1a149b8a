/* The commonest pairs of a pile, which are known to be lasting contacts without a manifold. */
#include "collision/classify.h"
#include "collision/finding.h"

enum { UNUSUAL = P2_ASLEEP | P2_SPAWNED | P2_HEAPED | P2_REMOVED | P2_LAYERED };

/* A pair that overlaps, or that has no load yet, may need more than a contact. */
static void look_closer(struct p2_contacts_part *part, struct p2_shape_pair balls, double gap,
                        double closing)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_ball_material *materials = bodies->world->ball_materials.at;
    struct p2_contact *contact = &part->contacts.at[part->contacts.count - 1];
    struct finding finding = {part->loads.at[part->loads.count - 1],
                              {materials[balls.a].inverse_mass, materials[balls.b].inverse_mass},
                              gap,
                              closing,
                              {P2_IN_PILE, P2_IN_PILE},
                              P2_SUPPORTED};
    if (gap < -P2_UNLOADED_OVERLAP * contact->size)
        note_overlap(part, balls, balls.a, &finding, contact->size);
    if (!is_blow(bodies, &finding))
        return;
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    contact->rate_squared = (float)rate_squared_for(bodies, &finding, contact->size);
    p2_filter_pair(part->shapes, balls, pairs);
    note_blow(part, pairs, &finding);
}

size_t p2_classify_balls_in_pile(struct p2_contacts_part *part, const struct p2_shape_pair *pairs,
                                 size_t first, size_t end)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_state *states = bodies->states.at;
    const struct p2_ball_material *materials = bodies->world->ball_materials.at;
    const struct p2_cache cache = *bodies->world->cache;
    const uint32_t *slots = bodies->slots.at, ball_count = bodies->first_outline;
    const double dt = bodies->dt, fall = vec_length(bodies->gravity) * dt * dt;
    if (!P2_RESERVE(part->contacts, part->contacts.count + (end - first)) ||
        !P2_RESERVE(part->loads, part->loads.count + (end - first)) ||
        !P2_RESERVE(part->watched, part->watched.count + (end - first))) {
        part->failed = true;
        return end;
    }
    for (; first < end && pairs[first].b < ball_count; first++) {
        const struct p2_shape_pair balls = pairs[first];
        const struct p2_state *a = &states[balls.a], *b = &states[balls.b];
        const struct p2_ball_material *own = &materials[balls.a], *other = &materials[balls.b];
        if ((((a->flags & b->flags) ^ P2_IN_PILE) & P2_IN_PILE) |
            ((a->flags | b->flags) & (UNUSUAL | P2_LINKED)) | (own->bounce * other->bounce == 1))
            break;
        vec apart = vec_sub(b->position, a->position);
        double distance = vec_length(apart), size = p2_min(a->radius, b->radius),
               scale = dt / distance;
        double gap = distance - (a->radius + b->radius);
        double ahead = vec_dot(a->velocity, apart) * scale,
               back = -vec_dot(b->velocity, apart) * scale, travel = ahead + back;
        if (!(fabs(travel) < P2_MAX_CONTACT_TRAVEL * P2_SLICE / 2 * size))
            break;
        if (gap >= P2_CONTACT_MARGIN * size + fall / 2 +
                       p2_max(travel, p2_clamp(p2_max(ahead, back), 0, size))) {
            part->watched.at[part->watched.count++] = (struct p2_watched_pair){.shapes = balls};
            continue;
        }
        struct p2_load *load = &part->loads.at[part->loads.count++];
        recall(&cache, slots[balls.a], slots[balls.b], 0, false, load);
        load->pushes = 1;
        float acceleration = (load->mean_normal[0] + load->mean_normal[1]) *
                             (float)(own->inverse_mass + other->inverse_mass);
        bool loaded = p2_is_loaded(load);
        part->contacts.at[part->contacts.count++] =
            (struct p2_contact){(float)a->radius,
                                (float)b->radius,
                                (float)size,
                                (float)(own->friction * other->friction),
                                balls.a,
                                balls.b,
                                {balls.a, balls.b},
                                acceleration / ((float)size * (float)P2_LOAD_SQUEEZE),
                                P2_WHOLE,
                                P2_WHOLE,
                                P2_DISC_CONTACT,
                                false,
                                loaded};

        /* See note_overlap, which most of a deep pile would come to and pass. */
        bool borne = (gap > -P2_SLEEP_OVERLAP * size) &
                     (acceleration * (P2_PUSH_STOPPING_TIME / P2_PUSH_RATE) * dt * dt >= -gap);
        if (((gap < -P2_UNLOADED_OVERLAP * size) & !borne) | (!loaded & (travel > fall)))
            look_closer(part, balls, gap, travel / dt);
    }
    return first;
}

/* A contact within a pile that touched in the last tick, and has borne a load or hardly moves,
 * needs no manifold. */
bool p2_classify_resting(struct p2_contacts_part *part, struct p2_shape_pair both)
{
    const struct p2_shapes *shapes = part->shapes;
    const struct p2_bodies *bodies = shapes->bodies;
    if (!p2_shape_is_convex(shapes, both.b))
        return false;
    const struct p2_convex *piece = p2_shape_is_ball(shapes, both.a) ? NULL
                                                                     : p2_convex_of(shapes, both.a),
                           *other = p2_convex_of(shapes, both.b);
    const uint32_t pair[] = {piece ? piece->body : both.a, other->body};
    const struct p2_state *a = &bodies->states.at[pair[0]], *b = &bodies->states.at[pair[1]];
    if (!(a->flags & b->flags & P2_IN_PILE) || ((a->flags | b->flags) & (UNUSUAL | P2_PIVOTED)))
        return false;
    const struct p2_properties first = p2_properties_of(bodies, pair[0]),
                               second = p2_properties_of(bodies, pair[1]);
    const struct p2_load *load =
        p2_cache_find(bodies->world->cache, first.slot, second.slot,
                      piece_number(piece ? piece->number : 0, P2_WHOLE) << 16 |
                          piece_number(other->number, P2_WHOLE));
    double size = p2_min(first.size, second.size), friction = first.friction * second.friction;
    if (!load || load->gap > P2_CONTACT_MARGIN * size ||
        (first.bounce * second.bounce == 1 && friction == 0))
        return false;
    double speed = fabs(a->velocity.x - b->velocity.x) + fabs(a->velocity.y - b->velocity.y) +
                   (fabs(a->spin) + fabs(b->spin)) * size;
    if (speed * bodies->dt > (p2_is_loaded(load) ? 1 : P2_CONTACT_MARGIN) * size)
        return false;
    double turning = p2_max(piece ? fabs(a->spin) : 0, fabs(b->spin)) * (1 / P2_SUBSTEP_TURN);
    double loading =
        p2_mean_load(load) * (first.inverse_mass + second.inverse_mass) / (P2_LOAD_SQUEEZE * size);
    struct p2_contact contact = {(float)a->radius,
                                 (float)b->radius,
                                 (float)size,
                                 (float)friction,
                                 both.a,
                                 both.b,
                                 {pair[0], pair[1]},
                                 (float)p2_min(p2_max(turning * turning, loading), 1e30),
                                 P2_WHOLE,
                                 P2_WHOLE,
                                 P2_HULL_CONTACT,
                                 false,
                                 p2_is_loaded(load)};
    if (!P2_PUSH(part->contacts, contact) || !P2_PUSH(part->loads, *load)) {
        part->failed = true;
        return true;
    }
    part->loads.at[part->loads.count - 1].pushes = 1;
    if (load->gap < -P2_UNLOADED_OVERLAP * size)
        note_overlap(part, both, pair[0],
                     &(struct finding){*load,
                                       {first.inverse_mass, second.inverse_mass},
                                       load->gap,
                                       0,
                                       {P2_IN_PILE, P2_IN_PILE},
                                       P2_SUPPORTED},
                     size);
    return true;
}
