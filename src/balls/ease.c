/* Easing overlaps apart. Only paths change, so no ball gains speed from it. */
#include "balls/touch.h"
#include "base/sets.h"

/* In one slice, an overlap shrinks by a share of the radius or of itself, whichever is more. */
#define EASING 0.08

/* A ball may be eased from several sides at once, so no pair takes its whole overlap. */
#define RELAXATION 0.7

/* Of the radius: the overlap that easing aims for. Leaving some keeps the contact. */
#define EASED 0.002

/* Pair by pair, a large heap would spread as slowly as ink in water, so it also swells as a whole,
 * at this share of its mean overlap, and no ball by more than such a share of its radius. */
#define DEEP 0.3
#define SWELLING 0.15
#define MOST_SWELL 0.5
enum { PAIRS_IN_A_HEAP = 16 };

static void nudge(struct p2_flock *flock, struct p2_part *part, uint32_t track,
                  const struct p2_touch *touch, double distance)
{
    struct p2_nudge *nudge = &flock->nudges.at[track];
    if (nudge->largest == 0)
        p2_part_expect(part, P2_PUSH(part->restless, track));
    nudge->sum = vec_step(nudge->sum, touch->normal, distance);
    nudge->largest = p2_max(nudge->largest, p2_max(fabs(distance), 1e-300));
    if (touch->either & P2_WAS_LAID)
        flock->tracks.at[track].flags |= P2_LAID;
}

/* Paths already lead somewhere, so the overlap is judged at their end. */
static double overlap_of(const struct p2_flock *flock, const struct p2_touch *touch)
{
    return touch->reach - touch->distance - EASED * touch->radius +
           p2_min(touch->path_closing * flock->slice.span, 0);
}

static double easing_of(const struct p2_flock *flock, const struct p2_touch *touch)
{
    double overlap = overlap_of(flock, touch);
    return p2_clamp(RELAXATION * overlap, 0, EASING * p2_max(touch->radius, overlap));
}

static void ease(struct p2_flock *flock, struct p2_part *part, struct p2_pair pair)
{
    const struct p2_track *a = &flock->tracks.at[pair.a];
    if (pair.b & P2_OBSTACLE_KEY) {
        const struct p2_obstacle *edge = &flock->world->obstacles.at[pair.b ^ P2_OBSTACLE_KEY];
        struct p2_touch touch = p2_touch_edge(flock->world, a, edge, 0);
        nudge(flock, part, pair.a, &touch, easing_of(flock, &touch));
        return;
    }
    const struct p2_track *b = &flock->tracks.at[pair.b];
    struct p2_touch touch = p2_touch_balls(a, b, 0);
    double distance = easing_of(flock, &touch),
           share = a->inverse_mass / (a->inverse_mass + b->inverse_mass);
    nudge(flock, part, pair.a, &touch, distance * share);
    nudge(flock, part, pair.b, &touch, -distance * (1 - share));
    if ((touch.either & P2_WAS_LAID) && overlap_of(flock, &touch) > DEEP * touch.radius)
        p2_part_expect(part, P2_PUSH(flock->deep, pair));
}

static void note_stops(struct p2_flock *flock, const struct p2_part *part)
{
    for (size_t i = 0; i < part->edges.count; i++) {
        struct p2_pair pair = part->edges.at[i];
        const struct p2_track *ball = &flock->tracks.at[pair.a];
        if (flock->nudges.at[pair.a].largest == 0)
            continue;
        struct p2_box *stops = &flock->heaps.at[p2_sets_find(&flock->sets, pair.a)].stops;
        vec normal =
            p2_touch_edge(flock->world, ball, &flock->world->obstacles.at[pair.b], 0).normal;
        if (fabs(normal.x) > fabs(normal.y))
            *(normal.x > 0 ? &stops->low.x : &stops->high.x) = ball->path.position.x;
        else
            *(normal.y > 0 ? &stops->low.y : &stops->high.y) = ball->path.position.y;
    }
}

static bool weigh_heaps(struct p2_flock *flock, const uint32_t *nudged, size_t count)
{
    const struct p2_track *tracks = flock->tracks.at;
    if (!p2_sets_reset(&flock->sets, flock->tracks.count) ||
        !P2_RESIZE(flock->heaps, flock->tracks.count))
        return false;
    for (size_t i = 0; i < count; i++)
        flock->heaps.at[nudged[i]] = (struct p2_heap){.stops = {{NAN, NAN}, {NAN, NAN}}};
    for (size_t i = 0; i < flock->deep.count; i++)
        p2_sets_join(&flock->sets, flock->deep.at[i].a, flock->deep.at[i].b);
    for (size_t i = 0; i < flock->deep.count; i++) {
        const struct p2_track *a = &tracks[flock->deep.at[i].a], *b = &tracks[flock->deep.at[i].b];
        struct p2_heap *heap = &flock->heaps.at[p2_sets_find(&flock->sets, flock->deep.at[i].a)];
        heap->depth +=
            1 - vec_length(vec_sub(a->path.position, b->path.position)) / (a->radius + b->radius);
        heap->pairs++;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t first = p2_sets_find(&flock->sets, nudged[i]);
        struct p2_heap *heap = &flock->heaps.at[first];
        double mass = 1 / tracks[nudged[i]].inverse_mass;
        heap->moment =
            vec_step(heap->moment,
                     vec_sub(tracks[nudged[i]].path.position, tracks[first].path.position), mass);
        heap->mass += mass;
    }
    for (size_t i = 0; i < flock->part_count; i++)
        note_stops(flock, &flock->parts[i]);
    return true;
}

/* Along one axis, a heap swells from its middle, or from what stops it, or not at all. */
static double from_root(double place, double middle, double low, double high)
{
    if (isnan(low))
        return place - (isnan(high) ? middle : high);
    return isnan(high) ? place - low : 0;
}

static vec swell_of(struct p2_flock *flock, uint32_t index)
{
    const struct p2_track *track = &flock->tracks.at[index];
    uint32_t first = p2_sets_find(&flock->sets, index);
    const struct p2_heap *heap = &flock->heaps.at[first];
    if (heap->pairs < PAIRS_IN_A_HEAP)
        return (vec){0, 0};
    vec middle = vec_step(flock->tracks.at[first].path.position, heap->moment, 1 / heap->mass);
    vec place = track->path.position, low = heap->stops.low, high = heap->stops.high;
    vec out = {from_root(place.x, middle.x, low.x, high.x),
               from_root(place.y, middle.y, low.y, high.y)};
    vec swell = vec_scale(out, SWELLING * heap->depth / heap->pairs);
    return vec_cap(swell, MOST_SWELL * track->radius);
}

bool p2_ease_overlaps(struct p2_flock *flock)
{
    size_t overlaps = 0;
    for (size_t i = 0; i < flock->part_count; i++)
        overlaps += flock->parts[i].overlaps.count;
    if (overlaps == 0)
        return true;
    if (!P2_RESIZE(flock->nudges, flock->tracks.count))
        return false;
    P2_ZERO(flock->nudges);

    /* The balls that are nudged join the first part's restless ones. */
    struct p2_part *first = flock->parts;
    size_t before = first->restless.count;
    flock->deep.count = 0;
    for (const struct p2_part *part = first; part < first + flock->part_count; part++)
        for (size_t i = 0; i < part->overlaps.count; i++)
            ease(flock, first, part->overlaps.at[i]);
    bool heaped = flock->deep.count >= PAIRS_IN_A_HEAP;
    if (first->failed || (heaped && !weigh_heaps(flock, first->restless.at + before,
                                                 first->restless.count - before)))
        return false;
    for (size_t i = before; i < first->restless.count; i++) {
        uint32_t index = first->restless.at[i];
        struct p2_track *track = &flock->tracks.at[index];
        vec move = vec_cap(flock->nudges.at[index].sum, 4 * flock->nudges.at[index].largest);
        if (heaped)
            move = vec_add(move, swell_of(flock, index));
        track->path.velocity = vec_step(track->path.velocity, move, 1 / flock->slice.span);
        track->lag = vec_step(track->lag, move, -1 / flock->slice.span);
        track->flags |= P2_HELD | P2_OVERLAPPED;
    }
    return true;
}
