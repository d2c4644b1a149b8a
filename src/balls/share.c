/* Sharing the pairs out between the solver and the sweep.
 *
 * The solver starts from the balls that were supported in the last slice or now press on something,
 * and floods through the quiet pairs that touch. A stack that is laid at rest so stays at rest. */
#include "balls/touch.h"
#include "balls/view.h"
#include "base/sets.h"

/* Of the reach: how far a gap in a crowd may close for reasons that the velocities do not show. */
#define CROWD_MARGIN 0.03

/* Of a radius: nearer than this, two centres give the solver no normal. */
#define ONE_SPOT 0.05

static void note_overlap(struct p2_part *part, const struct p2_touch *touch, struct p2_pair pair)
{
    if (touch->reach - touch->distance > P2_EASED_OVERLAP * touch->radius)
        p2_part_expect(part, P2_PUSH(part->overlaps, pair));
}

/* A face that a ball touches, and so a plane that hides what lies behind it. */
struct face {
    vec point, normal; /* on its surface */
    uint32_t motor;
};

static size_t find_faces(const struct p2_flock *flock, const struct p2_track *ball,
                         const struct p2_pair *edges, size_t count, struct face faces[2])
{
    size_t found = 0;
    for (size_t i = 0; i < count && found < 2; i++) {
        const struct p2_obstacle *edge = &flock->world->obstacles.at[edges[i].b];
        struct p2_touch touch = p2_touch_edge(flock->world, ball, edge, 0);
        bool beside = fabs(vec_dot(touch.normal, vec_sub(edge->b, edge->a))) <
                      1e-4 * vec_length(vec_sub(edge->b, edge->a));
        if (beside && touch.distance - touch.reach < P2_TOUCHING * touch.radius)
            faces[found++] = (struct face){
                vec_step(ball->path.position, touch.normal, edge->radius - touch.distance),
                touch.normal, edge->motor};
    }
    return found;
}

static bool is_buried(const struct p2_track *ball, const struct p2_obstacle *edge,
                      const struct p2_touch *touch, const struct face *faces, size_t count)
{
    vec end = vec_step(ball->path.position, touch->normal, -touch->distance);
    for (size_t i = 0; i < count; i++)
        if (faces[i].motor == edge->motor && vec_dot(touch->normal, faces[i].normal) > 0 &&
            vec_dot(vec_sub(end, faces[i].point), faces[i].normal) + edge->radius <
                P2_BURIED * ball->radius)
            return true;
    return false;
}

/* Makes a touch with an end into one with the face that begins there, as if it were longer. */
static bool turn_to_face(const struct p2_track *ball, const struct p2_obstacle *edge,
                         struct p2_touch *touch)
{
    vec normal = vec_unit(vec_left(vec_sub(edge->b, edge->a)), (vec){0, 0});
    double cosine = vec_dot(normal, touch->normal);
    touch->normal = cosine < 0 ? vec_scale(normal, -1) : normal;
    touch->distance *= fabs(cosine);
    touch->closing = -vec_dot(touch->velocity, touch->normal);
    touch->pressing = -vec_dot(ball->path.acceleration, touch->normal);
    touch->round = false;
    return touch->distance > touch->reach - 0.1 * touch->radius;
}

/* Judges one ball's edges. The end of the next segment in a row must not bump a ball that slides
 * towards it, so an end that is buried in a touched face counts only for the face that it begins.
 */
static void judge_edges_of_ball(struct p2_flock *flock, struct p2_part *part, size_t first,
                                size_t count)
{
    const struct p2_pair *edges = part->edges.at + first;
    struct p2_track spare;
    const struct p2_track *ball = p2_track_view(flock, edges->a, &spare);
    struct face faces[2];
    size_t face_count = count > 1 ? find_faces(flock, ball, edges, count, faces) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct p2_obstacle *edge = &flock->world->obstacles.at[edges[i].b];
        struct p2_touch touch = p2_touch_edge(flock->world, ball, edge, 0);
        bool buried = touch.round && is_buried(ball, edge, &touch, faces, face_count);
        bool quiet = (!buried || turn_to_face(ball, edge, &touch)) && touch.distance > 0 &&
                     p2_touch_will_be_quiet(flock, &touch);
        part->edge_verdicts.at[first + i] = !quiet ? P2_SWEPT : buried ? P2_FACE_ONLY : P2_SOLVED;
        if (quiet && !buried && touch.pressing > 0 &&
            p2_touch_is_due(flock, &touch, touch.pressing)) {
            if (!flock->chosen.at[edges->a])
                flock->chosen.at[edges->a] = 1;
            part->flags |= P2_SUPPORTED;
        }
        if (!buried && (!quiet || !flock->chosen.at[edges->a]))
            note_overlap(part, &touch, (struct p2_pair){edges->a, P2_OBSTACLE_KEY | edges[i].b});
    }
}

void p2_judge_edges(struct p2_flock *flock, struct p2_part *part)
{
    p2_fill_bytes(flock->chosen.at + part->first, 0, part->end - part->first);
    for (uint32_t i = part->first; (part->flags & (P2_SUPPORTED | P2_CROWDED)) && i < part->end;
         i++) {
        uint32_t flags = flock->tracks.at[i].flags;
        if ((flags & (P2_SUPPORTED | P2_CROWDED)) && !(flags & (P2_ABSENT | P2_ASLEEP)))
            flock->chosen.at[i] = flags & P2_CROWDED ? P2_CROWD_HOPS + 1 : 1;
    }
    for (size_t first = 0, end = 0; first < part->edges.count; first = end) {
        while (end < part->edges.count && part->edges.at[end].a == part->edges.at[first].a)
            end++;
        judge_edges_of_ball(flock, part, first, end - first);
    }
}

/* Most pairs of a falling cloud end here. */
static bool keep_clear(const struct p2_flock *flock, const struct p2_track *a,
                       const struct p2_track *b)
{
    vec apart = vec_sub(a->path.position, b->path.position);
    double closing = p2_min(vec_dot(apart, vec_sub(a->path.velocity, b->path.velocity)), 0);
    double near = (a->radius + b->radius) * (1 + CROWD_MARGIN);
    return vec_square(apart) + 2 * closing * flock->slice.span > near * near;
}

static uint8_t judge_pair(struct p2_flock *flock, struct p2_part *part, struct p2_pair pair)
{
    const struct p2_track *a = &flock->tracks.at[pair.a], *b = &flock->tracks.at[pair.b];
    uint32_t either = a->flags | b->flags, both = a->flags & b->flags;
    if ((either & P2_ABSENT) || (both & P2_ASLEEP))
        return P2_IGNORED;
    if (either & P2_ASLEEP)
        return P2_SWEPT;

    if (!(either & (P2_SMOTHERED | P2_SUPPORTED)) && keep_clear(flock, a, b))
        return P2_IF_CHOSEN;

    struct p2_touch touch = p2_touch_balls(a, b, 0);
    bool merged = (either & P2_SMOTHERED) || touch.distance < ONE_SPOT * touch.radius;
    if (merged || !p2_touch_will_be_quiet(flock, &touch)) {
        note_overlap(part, &touch, pair);
        return merged ? P2_IGNORED : P2_SWEPT;
    }
    if (both & P2_SUPPORTED)
        return P2_SOLVED;
    double pull = vec_length(flock->world->settings.gravity) + p2_max(touch.pressing, 0);
    if (!p2_touch_is_due(flock, &touch, pull))
        return P2_IF_CHOSEN;
    return touch.pressing > 0 && (either & P2_SPECIAL) ? P2_PRESSED : P2_CATCHING;
}

static void judge_pairs(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    const struct p2_track *tracks = flock->tracks.at;
    const struct p2_pair *pairs = part->pairs.at;
    const size_t count = part->pairs.count;
    const double span = flock->slice.span;
    const double fall = vec_length(flock->world->settings.gravity) * span;
    uint8_t *verdicts = part->pair_verdicts.at;
    part->doubts.count = part->rushes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct p2_track *a = &tracks[pairs[i].a], *b = &tracks[pairs[i].b];
        vec apart = vec_sub(a->path.position, b->path.position);
        double square = vec_square(apart), reach = a->radius + b->radius;
        double closing = vec_dot(apart, vec_sub(b->path.velocity, a->path.velocity));

        /* Most pairs of a pile need no more thought than this. */
        const uint32_t telling = P2_ABSENT | P2_ASLEEP | P2_SMOTHERED | P2_CROWDED;
        bool calm = closing <= fall * reach && 4 * square > reach * reach;
        if (calm && (a->flags & telling) == P2_CROWDED && (b->flags & telling) == P2_CROWDED) {
            verdicts[i] = P2_SOLVED;
            continue;
        }
        uint8_t verdict = verdicts[i] = judge_pair(flock, part, pairs[i]);
        if (verdict >= P2_IF_CHOSEN)
            p2_part_expect(part, P2_PUSH(part->doubts, i));
        if (!calm && verdict != P2_SWEPT && square - 2 * closing * span < reach * reach)
            p2_part_expect(part, P2_PUSH(part->rushes, i));
    }
}

#define EACH_DOUBT(part, i)                                                                        \
    for (struct p2_part * (part) = flock->parts; (part) < flock->parts + flock->part_count;        \
         (part)++)                                                                                 \
        for (size_t k = 0, (i) = 0;                                                                \
             k < (part)->doubts.count && ((i) = (part)->doubts.at[k], true); k++)

/* A shock crosses a few gaps in one slice, and so a crowd takes in the balls that lie so near. */
static void reach_out_from_crowds(struct p2_flock *flock)
{
    uint8_t *chosen = flock->chosen.at;
    for (uint8_t hops = P2_CROWD_HOPS + 1; hops > 1; hops--) {
        EACH_DOUBT(part, i)
        {
            struct p2_pair pair = part->pairs.at[i];
            if ((chosen[pair.a] == hops) == (chosen[pair.b] == hops))
                continue;
            uint32_t other = chosen[pair.a] == hops ? pair.b : pair.a;
            if (chosen[other] < hops && flock->tracks.at[other].bounce < 1)
                chosen[other] = hops - 1;
        }
    }
}

static void flood_through_touches(struct p2_flock *flock)
{
    uint8_t *chosen = flock->chosen.at;
    EACH_DOUBT(part, i)
    if (part->pair_verdicts.at[i] != P2_IF_CHOSEN)
        p2_sets_join(&flock->sets, part->pairs.at[i].a, part->pairs.at[i].b);
    EACH_DOUBT(part, i)
    {
        struct p2_pair pair = part->pairs.at[i];
        uint8_t verdict = part->pair_verdicts.at[i];
        if (verdict == P2_PRESSED || (verdict == P2_CATCHING && (chosen[pair.a] | chosen[pair.b])))
            chosen[p2_sets_find(&flock->sets, pair.a)] = true;
    }
    EACH_DOUBT(part, i)
    {
        struct p2_pair pair = part->pairs.at[i];
        if (part->pair_verdicts.at[i] != P2_IF_CHOSEN && chosen[p2_sets_find(&flock->sets, pair.a)])
            chosen[pair.a] = chosen[pair.b] = true;
    }
}

static void settle_doubts(struct p2_flock *flock)
{
    EACH_DOUBT(part, i)
    {
        struct p2_pair pair = part->pairs.at[i];
        bool solved = flock->chosen.at[pair.a] && flock->chosen.at[pair.b];
        if (!solved && part->pair_verdicts.at[i] == P2_CATCHING) {
            struct p2_touch touch =
                p2_touch_balls(&flock->tracks.at[pair.a], &flock->tracks.at[pair.b], 0);
            note_overlap(part, &touch, pair);
        }
        part->pair_verdicts.at[i] = solved ? P2_SOLVED : P2_SWEPT;
    }
}

bool p2_share_out(struct p2_flock *flock)
{
    if (!p2_flock_run(flock, judge_pairs) || !p2_sets_reset(&flock->sets, flock->tracks.count))
        return false;
    reach_out_from_crowds(flock);
    flood_through_touches(flock);
    settle_doubts(flock);
    return true;
}
