/* Sharing the pairs out between the solver and the sweep.
 *
 * The solver starts from the balls that were supported in the last slice or now press on something,
 * and floods through the quiet pairs that touch. A stack that is laid at rest so stays at rest. */
#include "balls/touch.h"
#include "base/sets.h"

/* Of the reach: how far a gap in a crowd may close for reasons that the velocities do not show. */
#define CROWD_MARGIN 0.03

/* Of a radius: nearer than this, two centres give the solver no normal. */
#define ONE_SPOT 0.05

/* Most pairs of a falling cloud end here. */
static bool keep_clear(const struct p2_flock *flock, const struct p2_track *a,
                       const struct p2_track *b)
{
    vec apart = vec_sub(a->path.position, b->path.position);
    vec velocity = vec_sub(a->path.velocity, b->path.velocity);
    double near = (a->radius + b->radius) * (1 + CROWD_MARGIN);
    return p2_least_square(apart, velocity, flock->slice.span) > near * near;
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
        p2_note_overlap(part, &touch, pair);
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
    part->doubts.count = part->touches.count = part->rushes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct p2_track *a = &tracks[pairs[i].a], *b = &tracks[pairs[i].b];
        vec apart = vec_sub(a->path.position, b->path.position);
        double square = vec_square(apart), reach = a->radius + b->radius;
        double closing = vec_dot(apart, vec_sub(b->path.velocity, a->path.velocity));

        /* Most pairs of a pile need no more thought than this. */
        const uint32_t telling = P2_ABSENT | P2_ASLEEP | P2_SMOTHERED | P2_CROWDED;
        bool calm = closing <= fall * reach && 4 * square > reach * reach;
        bool crowd = (a->flags & telling) == P2_CROWDED && (b->flags & telling) == P2_CROWDED;
        if (calm && crowd) {
            double near = reach * (1 + CROWD_MARGIN);
            verdicts[i] = square < near * near ? P2_SOLVED : P2_SWEPT;
            continue;
        }
        bool dull =
            crowd && 4 * square > reach * reach && a->bounce * b->bounce < 1 &&
            closing < p2_solver_speed_limit(flock, p2_min(a->radius, b->radius)) * reach / 2;
        uint8_t verdict = verdicts[i] = dull ? P2_SOLVED : judge_pair(flock, part, pairs[i]);
        if (verdict >= P2_IF_CHOSEN)
            p2_part_expect(part, P2_PUSH(part->doubts, i));
        if (verdict > P2_IF_CHOSEN)
            p2_part_expect(part, P2_PUSH(part->touches, i));
        if (!calm && verdict != P2_SWEPT && square - 2 * closing * span < reach * reach)
            p2_part_expect(part, P2_PUSH(part->rushes, i));
    }
}

static void reach_across(struct p2_flock *flock, const struct p2_part *part, uint8_t hops)
{
    uint8_t *chosen = flock->chosen.at;
    const struct p2_pair *pairs = part->pairs.at;
    const uint32_t *doubt = part->doubts.at;
    for (size_t left = part->doubts.count; left-- > 0; doubt++) {
        struct p2_pair pair = pairs[*doubt];
        if ((chosen[pair.a] == hops) == (chosen[pair.b] == hops))
            continue;
        uint32_t other = chosen[pair.a] == hops ? pair.b : pair.a;
        if (chosen[other] < hops && flock->tracks.at[other].bounce < 1)
            chosen[other] = hops - 1;
    }
}

/* A shock crosses a few gaps in one slice, and so a crowd takes in the balls that lie so near. */
static void reach_out_from_crowds(struct p2_flock *flock)
{
    for (uint8_t hops = P2_CROWD_HOPS + 1; hops > 1; hops--)
        for (size_t i = 0; i < flock->part_count; i++)
            reach_across(flock, &flock->parts[i], hops);
}

typedef void touch_visitor(struct p2_flock *flock, struct p2_pair pair, uint8_t verdict);

static inline void visit_touches(struct p2_flock *flock, touch_visitor *visit)
{
    for (const struct p2_part *part = flock->parts; part < flock->parts + flock->part_count; part++)
        for (size_t i = 0; i < part->touches.count; i++)
            visit(flock, part->pairs.at[part->touches.at[i]],
                  part->pair_verdicts.at[part->touches.at[i]]);
}

static void join(struct p2_flock *flock, struct p2_pair pair, uint8_t verdict)
{
    (void)verdict;
    p2_sets_join(&flock->sets, pair.a, pair.b);
}

static void choose_set(struct p2_flock *flock, struct p2_pair pair, uint8_t verdict)
{
    uint8_t *chosen = flock->chosen.at;
    if (verdict == P2_PRESSED || (chosen[pair.a] | chosen[pair.b]))
        chosen[p2_sets_find(&flock->sets, pair.a)] = true;
}

static void follow_set(struct p2_flock *flock, struct p2_pair pair, uint8_t verdict)
{
    (void)verdict;
    if (flock->chosen.at[p2_sets_find(&flock->sets, pair.a)])
        flock->chosen.at[pair.a] = flock->chosen.at[pair.b] = true;
}

bool p2_share_out(struct p2_flock *flock)
{
    if (!p2_flock_run(flock, judge_pairs) || !p2_sets_reset(&flock->sets, flock->tracks.count))
        return false;
    reach_out_from_crowds(flock);
    visit_touches(flock, join);
    visit_touches(flock, choose_set);
    visit_touches(flock, follow_set);
    return true;
}

void p2_settle_doubts(struct p2_flock *flock, struct p2_part *part)
{
    for (size_t k = 0; k < part->doubts.count; k++) {
        uint8_t *verdict = &part->pair_verdicts.at[part->doubts.at[k]];
        struct p2_pair pair = part->pairs.at[part->doubts.at[k]];
        bool solved = flock->chosen.at[pair.a] && flock->chosen.at[pair.b];
        if (!solved && *verdict == P2_CATCHING) {
            struct p2_touch touch =
                p2_touch_balls(&flock->tracks.at[pair.a], &flock->tracks.at[pair.b], 0);
            p2_note_overlap(part, &touch, pair);
        }
        *verdict = solved ? P2_SOLVED : P2_SWEPT;
    }
}
