#include "collision/classify.h"
#include "collision/finding.h"

static void watch(struct p2_contacts_part *part, const struct p2_sighting *seen)
{
    const struct p2_pair *pair = &seen->pair;
    bool whole =
        pair->a_corner == P2_WHOLE && pair->b_corner == P2_WHOLE && !(pair->surface & P2_CURVE);
    vec axis = vec_scale(seen->normal, !whole ? 0 : pair->a < pair->b ? 1 : -1);
    struct p2_watched_pair watched = {shapes_of(pair), (float)axis.x, (float)axis.y,
                                      (float)seen->separation};
    const struct p2_watched_pair *last =
        part->watched.count ? &part->watched.at[part->watched.count - 1] : NULL;
    if (!last || last->shapes.a != watched.shapes.a || last->shapes.b != watched.shapes.b)
        part->failed |= !P2_PUSH(part->watched, watched);
}

static double pressing_of(const struct p2_bodies *bodies, const struct p2_sighting *seen)
{
    const uint32_t *both = seen->pair.bodies;
    double pressing =
        vec_dot(vec_sub(p2_acceleration_of(bodies, both[0]), p2_acceleration_of(bodies, both[1])),
                seen->normal);
    if (seen->curvature != 0)
        pressing +=
            p2_curve_pressure(bodies, vec_cross(seen->normal, seen->velocity), seen->curvature);
    return pressing;
}

/* The point that may touch first within the tick, or 2 if none may. */
static size_t nearest_point(const struct p2_bodies *bodies, const struct p2_sighting *seen,
                            struct p2_sides sides)
{
    const struct p2_pair *pair = &seen->pair;
    double pull = p2_max(pressing_of(bodies, seen),
                         sides.either & P2_SUPPORTED ? vec_length(bodies->gravity) : 0);
    double margin = P2_CONTACT_MARGIN * pair->size + pull * square(bodies->dt) / 2, rooms[2];
    double stopping =
        sides.either & (P2_IN_PILE | P2_LINKED)
            ? stopping_margin(bodies, pair->bodies[0], pair->bodies[1], seen->normal, pair->size)
            : 0;
    for (size_t i = 0; i < 2; i++)
        rooms[i] = seen->gaps[i] - margin - p2_max(seen->closing[i] * bodies->dt, stopping);
    size_t first = rooms[1] < rooms[0];
    return rooms[first] < 0 ? first : 2;
}

static double threshold_of(const struct p2_bodies *bodies, const struct p2_sighting *seen,
                           const struct finding *finding, double *pressure)
{
    const struct p2_pair *pair = &seen->pair;
    const struct p2_state *b = &bodies->states.at[pair->bodies[1]];
    double pressing = p2_max(pressing_of(bodies, seen),
                             p2_is_loaded(&finding->load) ? load_acceleration(finding) : 0);
    if ((b->flags & P2_MOTOR) && finding->gap < P2_GRAZE * pair->size) {
        vec arm = vec_sub(bodies->states.at[pair->bodies[0]].position, b->position);
        pressing = p2_max(pressing, square(b->spin) * vec_length(arm));
    }
    *pressure = p2_pressure(bodies, finding->sides, seen->normal, pressing);
    return p2_restitution_threshold(bodies, pair, finding->sides, *pressure);
}

/* A body that swings or turns may close much faster within the tick than it does now. That matters
 * to a pair that would bounce. */
static double fastest_closing(const struct p2_bodies *bodies, const struct p2_sighting *seen,
                              const struct finding *finding)
{
    const struct p2_pair *pair = &seen->pair;
    double swing = 0;
    bool turns = finding->sides.either & P2_LINKED;
    for (size_t i = 0; i < 2; i++) {
        double spin = p2_is_ball(bodies, pair->bodies[i]) || !p2_is_movable(bodies, pair->bodies[i])
                          ? 0
                          : fabs(bodies->states.at[pair->bodies[i]].spin);
        swing += spin * p2_properties_of(bodies, pair->bodies[i]).extent;
        turns |= spin * bodies->dt > P2_SUBSTEP_TURN;
    }
    return turns ? p2_max(fabs(finding->closing), vec_length(seen->velocity) + swing)
                 : finding->closing;
}

/* Past something round, a body in flight is carried clear by its sideways speed. */
static bool flies_past(const struct p2_bodies *bodies, const struct p2_sighting *seen,
                       const struct finding *finding, double gap, double pressure)
{
    const uint32_t *both = seen->pair.bodies, held = P2_SUPPORTED | P2_LINKED;
    bool flies = !(p2_flags_of(bodies, both[0]) & held) ||
                 (p2_is_movable(bodies, both[1]) && !(p2_flags_of(bodies, both[1]) & held));
    return seen->round && flies && gap > p2_max(finding->closing, 0) * bodies->dt &&
           square(vec_cross(seen->normal, seen->velocity)) > pressure * p2_reach(&seen->pair);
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
static bool is_lasting(const struct p2_shapes *shapes, const struct p2_sighting *seen,
                       const struct finding *finding)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const struct p2_pair *pair = &seen->pair;
    bool loaded = p2_is_loaded(&finding->load);
    double pressure, threshold = threshold_of(bodies, seen, finding, &pressure);
    double gap = loaded ? 0 : finding->gap - P2_SLOP * pair->size, closing = finding->closing;
    if (flies_past(bodies, seen, finding, gap, pressure))
        return false;
    bool may_bounce = !loaded && pair->bounce > 0 &&
                      (p2_is_elastic(pair) || !(finding->sides.either & P2_IN_PILE));
    double fastest = may_bounce ? fastest_closing(bodies, seen, finding) : closing;
    if (fastest != closing && (gap > 0 || !really_touches(shapes, pair)))
        closing = fastest;

    /* Bodies that overlap would not come clear within the tick at so low a speed. */
    if (gap <= 0 && fabs(closing) * bodies->dt < p2_min(-finding->gap, P2_GRAZE * pair->size))
        return true;
    double noise = 10 * P2_SPEED_NOISE + 1e-6 * (fabs(seen->velocity.x) + fabs(seen->velocity.y));
    return square(closing) + 2 * p2_max(gap, 0) * pressure <= square(threshold + noise);
}

static void conclude(struct p2_contacts_part *part, const struct p2_sighting *seen,
                     struct finding *finding, bool lasting)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_pair *pair = &seen->pair;
    if (lasting) {
        add_contact(part, pair, finding, seen->velocity);
        if (is_blow(bodies, finding))
            note_blow(part, pair, finding);
    } else {
        finding->load = (struct p2_load){0};
        watch(part, seen);
    }
    finding->gap = p2_min(seen->gaps[0], seen->gaps[1]);
    if (finding->gap < -P2_UNLOADED_OVERLAP * pair->size)
        note_overlap(part, shapes_of(pair), movable_of(bodies, pair, 0), finding, pair->size);
}

static struct finding finding_at(const struct p2_shapes *shapes, const struct p2_sighting *seen,
                                 size_t point)
{
    struct finding finding = finding_of(shapes, &seen->pair);
    finding.gap = seen->gaps[point];
    finding.closing = seen->closing[point];
    return finding;
}

/* The speed at which a shape closes on the line of a fixed edge. It is infinite if the line cuts
 * the shape, or is not the way that it goes. */
static double closing_on_line(const struct p2_shapes *shapes, const struct p2_sighting *seen)
{
    const struct p2_obstacle *edge = p2_obstacle_of(shapes, seen->pair.b);
    struct p2_core core = p2_core_at(shapes, seen->pair.a, 0);
    vec normal = vec_unit(vec_perp(vec_sub(edge->b, edge->a)), (vec){0, 0});
    normal = vec_scale(normal, vec_dot(vec_sub(edge->a, core.points[0]), normal) < 0 ? -1 : 1);
    for (uint32_t i = 0; i < core.count; i++)
        if (vec_dot(vec_sub(edge->a, core.points[i]), normal) <
            p2_reach(&seen->pair) - P2_CONTACT_MARGIN * seen->pair.size)
            return INFINITY;
    double closing = vec_dot(seen->velocity, normal);
    return fabs(vec_cross(seen->velocity, normal)) > closing ? closing : INFINITY;
}

static int by_closing(const void *first, const void *second, const void *context)
{
    const struct p2_sighting *a = first, *b = second;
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
        const struct p2_sighting *seen = &part->track.at[i];
        size_t point = nearest_point(bodies, seen, p2_sides_of(bodies, &seen->pair));
        struct finding finding = finding_at(part->shapes, seen, point % 2);
        bool lasting = point < 2 && is_lasting(part->shapes, seen, &finding);
        double pressure,
            gentle = p2_is_elastic(&seen->pair) ? 0 : P2_GENTLE_CORNER * vec_length(seen->velocity);
        bool bears = finding.gap < P2_GRAZE * seen->pair.size && isfinite(seen->line_closing) &&
                     (lasting || fabs(seen->line_closing) < gentle);
        if (bears)
            step = p2_max(step, p2_max(gentle, threshold_of(bodies, seen, &finding, &pressure)));
        if (bears ||
            (seen->line_closing <= followed + step && (point < 2 || seen->line_closing > 0))) {
            followed = seen->line_closing;
            finding.closing = bears ? finding.closing : 0;
            lasting = true;
        }
        conclude(part, seen, &finding, lasting);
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

void p2_classify(struct p2_contacts_part *part, const struct p2_sighting *seen)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_pair *pair = &seen->pair;
    if (part->track.count > 0 && (part->track.at->pair.a != pair->a || !(pair->b & P2_STATIC)))
        p2_classify_track(part);
    struct p2_sides sides = p2_sides_of(bodies, pair);
    size_t point = sides.either & P2_ENGAGED ? nearest_point(bodies, seen, sides) : 2;
    bool on_track = (pair->b & P2_STATIC) && !(pair->surface & P2_CURVE) &&
                    !(sides.either & P2_ASLEEP) && (point < 2 || (sides.either & P2_SUPPORTED));
    if (on_track) {
        part->failed |= !P2_PUSH(part->track, *seen);
    } else if (point == 2) {
        watch(part, seen);
    } else if (sides.either & P2_ASLEEP) {
        note_sleepers(part, pair);
        watch(part, seen);
    } else {
        struct finding finding = finding_at(part->shapes, seen, point);
        bool merged = (sides.either & P2_SPAWNED) &&
                      kind_of(part->shapes, pair) == P2_DISC_CONTACT &&
                      finding.gap < -p2_max_depth(p2_reach(pair), pair->size);
        bool heaped = (sides.either & P2_HEAPED) && p2_is_movable(bodies, pair->bodies[1]);
        conclude(part, seen, &finding,
                 !merged && !heaped && is_lasting(part->shapes, seen, &finding));
    }
}
