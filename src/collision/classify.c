#include "collision/classify.h"
#include "collision/candidate.h"

static void watch(struct p2_contacts_part *part, const struct p2_proximity *proximity)
{
    const struct p2_pair *pair = &proximity->pair;
    bool whole =
        pair->a_corner == P2_WHOLE && pair->b_corner == P2_WHOLE && !(pair->surface & P2_CURVE);
    vec axis = vec_scale(proximity->normal, !whole ? 0 : pair->a < pair->b ? 1 : -1);
    struct p2_watched_pair watched = {shapes_of(pair), (float)axis.x, (float)axis.y,
                                      (float)proximity->separation};
    const size_t count = part->watched.count;
    if (count == 0 || part->watched.at[count - 1].shapes.a != watched.shapes.a ||
        part->watched.at[count - 1].shapes.b != watched.shapes.b)
        part->failed |= !P2_PUSH(part->watched, watched);
}

static double pressing_of(const struct p2_bodies *bodies, const struct p2_proximity *proximity)
{
    const uint32_t *both = proximity->pair.bodies;
    double pressing =
        vec_dot(vec_sub(p2_acceleration_of(bodies, both[0]), p2_acceleration_of(bodies, both[1])),
                proximity->normal);
    if (proximity->curvature != 0)
        pressing += p2_curve_pressure(bodies, vec_cross(proximity->normal, proximity->velocity),
                                      proximity->curvature);
    return pressing;
}

/* In a pile, or among links, either body may be stopped dead by a third. */
static double stopping_margin(const struct p2_bodies *bodies, const struct p2_proximity *proximity)
{
    const struct p2_pair *pair = &proximity->pair;
    double first = vec_dot(bodies->states.at[pair->bodies[0]].velocity, proximity->normal),
           second = -vec_dot(bodies->states.at[pair->bodies[1]].velocity, proximity->normal);
    return p2_clamp(p2_max(first, second) * bodies->dt, 0, pair->size);
}

/* The point that decides whether a pair lasts, or 2 if none may touch within the tick. A rod that
 * stands on one end may strike with the other. In a pile a point that has sunk decides, since
 * nothing else would bear its load. */
static size_t nearest_point(const struct p2_bodies *bodies, const struct p2_proximity *proximity,
                            struct p2_sides sides)
{
    const struct p2_pair *pair = &proximity->pair;
    double pull = p2_max(pressing_of(bodies, proximity),
                         sides.either & P2_SUPPORTED ? vec_length(bodies->gravity) : 0);
    double margin = P2_CONTACT_MARGIN * pair->size + pull * square(bodies->dt) / 2, excesses[2];
    double stopping =
        sides.either & (P2_IN_PILE | P2_LINKED) ? stopping_margin(bodies, proximity) : 0;
    for (size_t i = 0; i < 2; i++)
        excesses[i] =
            proximity->gaps[i] - margin - p2_max(proximity->closing[i] * bodies->dt, stopping);
    const size_t faster = proximity->closing[1] > proximity->closing[0];
    const bool falls = proximity->closing[faster] > 0 && !p2_is_movable(bodies, pair->bodies[1]);
    const double mean_closing = proximity->closing[faster] + (falls ? pull * bodies->dt / 2 : 0);
    if (!(sides.either & P2_IN_PILE) &&
        p2_may_close(proximity->gaps[faster], mean_closing, bodies->dt))
        return faster;
    const size_t deeper = proximity->gaps[1] < proximity->gaps[0];
    if ((sides.either & P2_IN_PILE) && proximity->gaps[deeper] < -P2_SINK_ALLOWANCE * pair->size)
        return deeper;
    size_t first = excesses[1] < excesses[0];
    return excesses[first] < 0 ? first : 2;
}

static double threshold_of(const struct p2_bodies *bodies, const struct p2_proximity *proximity,
                           const struct candidate *candidate, double *pressure)
{
    const struct p2_pair *pair = &proximity->pair;
    const struct p2_state *b = &bodies->states.at[pair->bodies[1]];
    double pressing = p2_max(pressing_of(bodies, proximity),
                             p2_is_loaded(&candidate->load) ? load_acceleration(candidate) : 0);
    if ((b->flags & P2_MOTOR) && candidate->gap < P2_GRAZE * pair->size) {
        vec arm = vec_sub(bodies->states.at[pair->bodies[0]].position, b->position);
        pressing = p2_max(pressing, square(b->spin) * vec_length(arm));
    }
    *pressure = p2_pressure(bodies, candidate->sides, candidate->gap / pair->size,
                            proximity->normal, pressing);
    return p2_contact_threshold(bodies, pair, candidate->sides, *pressure);
}

/* A body that swings or turns may close much faster within the tick than it does now. That matters
 * to a pair that would bounce. */
static double fastest_closing(const struct p2_bodies *bodies, const struct p2_proximity *proximity,
                              const struct candidate *candidate)
{
    const struct p2_pair *pair = &proximity->pair;
    double swing = 0;
    bool turns = candidate->sides.either & P2_LINKED;
    for (size_t i = 0; i < 2; i++) {
        double spin = p2_is_ball(bodies, pair->bodies[i]) || !p2_is_movable(bodies, pair->bodies[i])
                          ? 0
                          : fabs(bodies->states.at[pair->bodies[i]].spin);
        swing += spin * p2_properties_of(bodies, pair->bodies[i]).extent;
        turns |= spin * bodies->dt > P2_SUBSTEP_TURN;
    }
    return turns ? p2_max(fabs(candidate->closing), vec_length(proximity->velocity) + swing)
                 : candidate->closing;
}

/* Past something round, a body in flight is carried clear by its sideways speed. */
static bool flies_past(const struct p2_bodies *bodies, const struct p2_proximity *proximity,
                       const struct candidate *candidate, double gap, double pressure)
{
    const uint32_t *both = proximity->pair.bodies, held = P2_SUPPORTED | P2_LINKED;
    bool flies = !(p2_flags_of(bodies, both[0]) & held) ||
                 (p2_is_movable(bodies, both[1]) && !(p2_flags_of(bodies, both[1]) & held));
    return proximity->round && flies && gap > p2_max(candidate->closing, 0) * bodies->dt &&
           square(vec_cross(proximity->normal, proximity->velocity)) >
               pressure * p2_reach(&proximity->pair);
}

/* The gap along a chosen axis may be none while the shapes are still far apart. */
static bool really_touches(const struct p2_shapes *shapes, const struct p2_pair *pair)
{
    struct p2_manifold manifold;
    p2_collide(shapes, pair, 0, &manifold);
    return manifold.points[0].gap <= P2_SLOP * pair->size;
}

/* A pair is a lasting contact if it will meet at no more than the restitution threshold. Its speed
 * grows by the fall across the gap, and a pair that parts as fast would come back as fast. */
static bool is_lasting(const struct p2_shapes *shapes, const struct p2_proximity *proximity,
                       const struct candidate *candidate)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_pair *pair = &proximity->pair;
    if (p2_is_promised(&candidate->load) &&
        fabs(candidate->closing) <= load_acceleration(candidate) * bodies->dt)
        return true;
    bool loaded = p2_is_loaded(&candidate->load);
    double pressure, threshold = threshold_of(bodies, proximity, candidate, &pressure);
    double gap = loaded ? 0 : candidate->gap - P2_SLOP * pair->size, closing = candidate->closing;
    if (flies_past(bodies, proximity, candidate, gap, pressure))
        return false;
    bool may_bounce = !loaded && pair->bounce > 0 &&
                      (p2_is_elastic(pair) || !(candidate->sides.either & P2_IN_PILE));
    double fastest = may_bounce ? fastest_closing(bodies, proximity, candidate) : closing;
    if (fastest != closing && (gap > 0 || !really_touches(shapes, pair)))
        closing = fastest;

    /* Bodies that overlap would not come clear within the tick at so low a speed. */
    if (gap <= 0 && fabs(closing) * bodies->dt < p2_min(-candidate->gap, P2_GRAZE * pair->size))
        return true;
    double noise =
        10 * P2_NOISE + 1e-6 * (fabs(proximity->velocity.x) + fabs(proximity->velocity.y));
    return square(closing) + 2 * p2_max(gap, 0) * pressure <= square(threshold + noise);
}

/* Whether a supported ball needs the true force of its support at a blow, and not the mean over a
 * tick. That mean would give energy to a smooth striker that is about to leave a ramp. If a blow
 * reverses the friction, the old force would drive the ball on, and keep it rattling in a wedge.
 * After any other blow it only begins to roll later, which is not worth the work among grains. */
static bool needs_true_support(const struct p2_bodies *bodies, const struct p2_pair *pair,
                               const struct candidate *candidate, size_t side)
{
    if (pair->friction > 0)
        return candidate->mobilities[side] > P2_UNEVEN_MASSES * candidate->mobilities[!side];
    return pair->bounce > 0 &&
           vec_length(bodies->states.at[pair->bodies[side]].velocity) > candidate->closing / 2;
}

/* Lists the bodies of a pair that may strike within the tick, and whose pace depends on that: those
 * that are supported or were just laid, and those with links or joints if it bounces off anything
 * but a motor, which would not keep the energy anyway. */
static void note_targets(struct p2_contacts_part *part, const struct p2_pair *pair,
                         const struct candidate *candidate)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    if (candidate->closing <= 0 || !p2_may_close(candidate->gap, candidate->closing, bodies->dt))
        return;
    const bool bounces =
        pair->bounce > 0 &&
        !((p2_flags_of(bodies, pair->bodies[0]) | p2_flags_of(bodies, pair->bodies[1])) & P2_MOTOR);
    for (size_t i = 0; i < 3; i++) {
        const size_t side = i > 0;
        const uint32_t body = pair->bodies[i], flags = p2_flags_of(bodies, body);
        const bool slides =
            (flags & (P2_SUPPORTED | P2_SPAWNED)) &&
            (!p2_is_ball(bodies, body) || needs_true_support(bodies, pair, candidate, side));
        if (!(flags & P2_IMMOVABLE) && (slides || ((flags & P2_LINKED) && bounces)))
            part->failed |=
                !P2_PUSH(part->targets, (struct p2_target){body, (float)candidate->closing,
                                                           (float)candidate->mobilities[!side]});
    }
}

static void conclude(struct p2_contacts_part *part, const struct p2_proximity *proximity,
                     struct candidate *candidate, bool lasting)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_pair *pair = &proximity->pair;
    if (lasting) {
        add_contact(part, pair, candidate, proximity->velocity);

        /* The solver looks past the end of the tick by half a substep, which is at most half a
         * tick, and may begin to stop the pair there. The next tick would then find it loaded. */
        if (is_impact(bodies, candidate, 1.5))
            note_impact(part, pair, candidate);
    } else {
        candidate->load = (struct p2_load){0};
        watch(part, proximity);
        note_targets(part, pair, candidate);
    }
    candidate->gap = p2_min(proximity->gaps[0], proximity->gaps[1]);
    if (candidate->gap < -P2_UNLOADED_OVERLAP * pair->size)
        note_overlap(part, shapes_of(pair), p2_movable_of(bodies, pair, 0), candidate, pair->size);
}

static struct candidate candidate_at(const struct p2_shapes *shapes,
                                     const struct p2_proximity *proximity, size_t point)
{
    struct candidate candidate = candidate_of(shapes, &proximity->pair);
    candidate.gap = proximity->gaps[point];
    candidate.closing = proximity->closing[point];
    return candidate;
}

/* The speed at which a shape's nearest corner closes on the line of a fixed edge. It is infinite if
 * the line cuts the shape, or is not the way that it goes. */
static double closing_on_line(const struct p2_shapes *shapes, const struct p2_proximity *proximity)
{
    const struct p2_obstacle *edge = p2_obstacle_of(shapes, proximity->pair.b);
    const struct p2_state *state = &shapes->bodies->states.at[proximity->pair.bodies[0]];
    const struct p2_core core = p2_core_at(shapes, proximity->pair.a, 0);
    vec normal = vec_unit(vec_perp(vec_sub(edge->b, edge->a)), (vec){0, 0}),
        nearest = core.points[0];
    normal = vec_scale(normal, vec_dot(vec_sub(edge->a, nearest), normal) < 0 ? -1 : 1);
    for (uint32_t i = 1; i < core.count; i++)
        if (vec_dot(vec_sub(core.points[i], nearest), normal) > 0)
            nearest = core.points[i];
    if (vec_dot(vec_sub(edge->a, nearest), normal) <
        p2_reach(&proximity->pair) - P2_CONTACT_MARGIN * proximity->pair.size)
        return INFINITY;
    const vec velocity =
        vec_mul_add(proximity->velocity, vec_perp(vec_sub(nearest, state->position)), state->spin);
    const double closing = vec_dot(velocity, normal);
    return fabs(vec_cross(velocity, normal)) > closing ? closing : INFINITY;
}

static int by_closing(const void *first, const void *second, const void *context)
{
    const struct p2_proximity *a = first, *b = second;
    (void)context;
    if (a->line_closing != b->line_closing)
        return a->line_closing < b->line_closing ? -1 : 1;
    return (a->pair.b > b->pair.b) - (a->pair.b < b->pair.b);
}

/* A body that follows a curve of short edges meets each at only the speed by which it closes on
 * that edge faster than on the one before. */
void p2_classify_track(struct p2_contacts_part *part)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    bool is_curve = part->track.count > 1;
    for (size_t i = 0; i < part->track.count; i++)
        part->track.at[i].line_closing =
            is_curve ? closing_on_line(part->shapes, &part->track.at[i]) : INFINITY;
    if (is_curve)
        P2_SORT(part->track, by_closing, NULL);
    double followed = -INFINITY, step = 0;
    for (size_t i = 0; i < part->track.count; i++) {
        const struct p2_proximity *proximity = &part->track.at[i];
        size_t point = nearest_point(bodies, proximity, p2_sides_of(bodies, &proximity->pair));
        struct candidate candidate = candidate_at(part->shapes, proximity, point % 2);
        bool lasting = point < 2 && is_lasting(part->shapes, proximity, &candidate);
        double pressure, gentle = p2_is_elastic(&proximity->pair)
                                      ? 0
                                      : P2_GENTLE_CORNER * vec_length(proximity->velocity);
        bool bears = candidate.gap < P2_GRAZE * proximity->pair.size &&
                     isfinite(proximity->line_closing) &&
                     (lasting || fabs(proximity->line_closing) < gentle);
        if (bears)
            step = p2_max(step,
                          p2_max(gentle, threshold_of(bodies, proximity, &candidate, &pressure)));
        if (bears || (proximity->line_closing <= followed + step &&
                      (point < 2 || proximity->line_closing > 0))) {
            followed = proximity->line_closing;
            candidate.closing = bears ? candidate.closing : 0;
            lasting = true;
        }
        conclude(part, proximity, &candidate, lasting);
    }
    part->track.count = 0;
}

static bool is_stopped_motor(const struct p2_state *state)
{
    return (state->flags & P2_MOTOR) && vec_is_zero(state->velocity) && state->spin == 0;
}

static void note_sleepers(struct p2_contacts_part *part, const struct p2_pair *pair)
{
    const struct p2_state *states = part->shapes->bodies->states.at;
    if (is_stopped_motor(&states[pair->bodies[0]]) || is_stopped_motor(&states[pair->bodies[1]]))
        return;
    for (size_t i = 0; i < 3; i++)
        if (states[pair->bodies[i]].flags & P2_ASLEEP)
            part->failed |= !P2_PUSH(part->touched, pair->bodies[i]);
}

void p2_classify(struct p2_contacts_part *part, const struct p2_proximity *proximity)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_pair *pair = &proximity->pair;
    if (part->track.count > 0 && (part->track.at->pair.a != pair->a || !(pair->b & P2_STATIC)))
        p2_classify_track(part);
    struct p2_sides sides = p2_sides_of(bodies, pair);
    size_t point = sides.either & P2_ENGAGED ? nearest_point(bodies, proximity, sides) : 2;
    bool on_track = (pair->b & P2_STATIC) && !(pair->surface & P2_CURVE) &&
                    !(sides.either & P2_ASLEEP) && (point < 2 || (sides.either & P2_SUPPORTED));
    if (on_track) {
        part->failed |= !P2_PUSH(part->track, *proximity);
    } else if (point == 2) {
        watch(part, proximity);
    } else if (sides.either & P2_ASLEEP) {
        note_sleepers(part, pair);
        watch(part, proximity);
    } else {
        struct candidate candidate = candidate_at(part->shapes, proximity, point);
        bool heaped = (sides.either & P2_HEAPED) && p2_is_movable(bodies, pair->bodies[1]);
        conclude(part, proximity, &candidate,
                 !heaped && is_lasting(part->shapes, proximity, &candidate));
    }
}

/* A search of the cache ends at the first of a pair's loads, so repeats do no harm. */
bool p2_promise_contact(struct p2_contacts *contacts, const struct p2_pair *pair, double force)
{
    const struct load_key key = key_of(contacts->broad->shapes, pair);
    const double second = p2_has_two_points(kind_of(contacts->broad->shapes, pair)) ? force / 2 : 0;
    return P2_PUSH(contacts->promised,
                   (struct p2_load){.owner = key.owner,
                                    .partner = key.partner,
                                    .features = key.features,
                                    .gap = INFINITY,
                                    .mean_normal = {(float)(force - second), (float)second}});
}
