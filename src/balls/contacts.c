/* Listing the solver's contacts, each with the load that it bore at the end of the last slice. */
#include "balls/touch.h"

#include <string.h>

/* A strike that squeezes a ball by this much is given the substeps of a load that does by one. */
#define STRIKE_ALLOWANCE 20.0

static const struct p2_load *load_from(const struct p2_load *loads, const struct p2_track *track,
                                       uint32_t partner)
{
    for (uint32_t i = track->first_load; i < track->first_load + track->load_count; i++)
        if (loads[i].partner == partner)
            return &loads[i];
    return NULL;
}

/* Notes a meeting that is hard enough to report. A heavy ball that strikes a light one squeezes it
 * by v h sqrt(M/m), where a load a does by a h², so the two ask for substeps alike. */
static void note_strike(struct p2_flock *flock, struct p2_part *part, const struct p2_touch *touch,
                        double mass_ratio, uint32_t which)
{
    double span = flock->slice.span, fall = vec_length(flock->world->settings.gravity) * span;
    if (touch->closing <= p2_max(fall, touch->noise) ||
        touch->closing * span < touch->distance - touch->reach)
        return;
    p2_part_expect(part, P2_PUSH(part->solver.strikes, which));
    double rate = touch->closing / touch->radius;
    double strain = rate * rate * mass_ratio / (STRIKE_ALLOWANCE * STRIKE_ALLOWANCE * P2_SQUEEZE);
    part->solver.urgent_strain = p2_max(part->solver.urgent_strain, strain);
}

static struct p2_load recall(const struct p2_load *loads, const struct p2_track *a,
                             const struct p2_track *b)
{
    const struct p2_load *old = load_from(loads, a, b->body);
    old = old ? old : load_from(loads, b, a->body);
    struct p2_load load = old ? *old : (struct p2_load){0};
    load.partner = b->body;
    return load;
}

static void watch_rush(struct p2_flock *flock, struct p2_part *part, uint32_t index)
{
    const struct p2_track *a = &flock->tracks.at[part->pairs.at[index].a];
    const struct p2_track *b = &flock->tracks.at[part->pairs.at[index].b];
    if (recall(flock->world->loads.at, a, b).normal > 0)
        return;
    struct p2_touch touch = p2_touch_balls(a, b, 0);
    double ratio = a->inverse_mass / b->inverse_mass;
    note_strike(flock, part, &touch, p2_max(ratio, 1 / ratio), index);
}

static void list_edge(struct p2_flock *flock, struct p2_part *part, uint32_t index, uint32_t place)
{
    struct p2_pair pair = part->edges.at[index];
    const struct p2_track *ball = &flock->tracks.at[pair.a];
    const struct p2_obstacle *edge = &flock->world->obstacles.at[pair.b];
    const struct p2_load *old =
        load_from(flock->world->loads.at, ball, P2_OBSTACLE_KEY | edge->key);
    struct p2_load load = old ? *old : (struct p2_load){.partner = P2_OBSTACLE_KEY | edge->key};
    flock->solver.loads.at[place] = load;

    bool face_only = part->edge_verdicts.at[index] == P2_FACE_ONLY;
    if (load.normal == 0 && !face_only) {
        struct p2_touch touch = p2_touch_edge(flock->world, ball, edge, 0);
        note_strike(flock, part, &touch, 1, P2_OBSTACLE_KEY | index);
    }
    struct p2_rail rail = {.track = pair.a, .edge = pair.b, .load = place, .face_only = face_only};
    p2_part_expect(part, P2_PUSH(part->solver.rails, rail));
}

/* Lists the edges, from *edge on, of the balls before one. Each follows its ball's pairs. */
static uint32_t list_edges_before(struct p2_flock *flock, struct p2_part *part, uint32_t ball,
                                  uint32_t *edge, uint32_t place)
{
    for (; *edge < part->edges.count && part->edges.at[*edge].a < ball; ++*edge) {
        uint32_t owner = part->edges.at[*edge].a;
        if (!flock->chosen.at[owner] || part->edge_verdicts.at[*edge] == P2_SWEPT)
            continue;
        struct p2_span *span = &flock->solver.spans.at[owner];
        span->first = place - span->count++;
        list_edge(flock, part, *edge, place++);
    }
    return place;
}

static inline struct p2_start start_between(const struct p2_track *a, const struct p2_track *b)
{
    typedef double doubles __attribute__((vector_size(32)));
    typedef float floats __attribute__((vector_size(16)));
    doubles from, to;
    memcpy(&from, &a->path, sizeof from);
    memcpy(&to, &b->path, sizeof to);
    floats difference = __builtin_convertvector(to - from, floats);
    return (struct p2_start){difference[0], difference[1], difference[2], difference[3]};
}

/* Lists the pairs from *next on, as far as those of the ball `last`. It is a pile's busiest scalar
 * loop, so it has few branches to guess: a ball's contacts mostly come in the order of before. */
static uint32_t list_pairs(struct p2_flock *flock, struct p2_part *part, uint32_t last,
                           uint32_t *next, uint32_t place)
{
    const struct p2_solver *solver = &flock->solver;
    const struct p2_track *tracks = flock->tracks.at;
    const struct p2_load *old = flock->world->loads.at;
    const struct p2_pair *pairs = part->pairs.at;
    const uint8_t *verdicts = part->pair_verdicts.at;
    struct p2_span *spans = solver->spans.at;
    struct p2_load *loads = solver->loads.at;
    struct p2_start *starts = solver->starts.at;
    struct p2_contact *inner = part->solver.inner.contacts.at + part->solver.inner.contacts.count;
    const uint32_t first = part->first, size = part->end - first;
    uint32_t index = *next;
    for (; pairs[index].a <= last; index++) {
        if (verdicts[index] != P2_SOLVED)
            continue;
        const struct p2_pair pair = pairs[index];
        const struct p2_track *a = &tracks[pair.a], *b = &tracks[pair.b];
        uint32_t rank = spans[pair.a].count;
        spans[pair.a] = (struct p2_span){place - rank, rank + 1};
        starts[place] = start_between(a, b);
        bool known = rank < a->load_count && old[a->first_load + rank].partner == b->body;
        loads[place] = known ? old[a->first_load + rank] : recall(old, a, b);

        solver->pair_of.at[place] = index;
        struct p2_contact contact = {pair.a, pair.b, place++, 0};
        if (pair.b - first < size)
            *inner++ = contact;
        else
            part->solver.seam.contacts.at[part->solver.seam.contacts.count++] = contact;
    }
    part->solver.inner.contacts.count = (size_t)(inner - part->solver.inner.contacts.at);
    *next = index;
    return place;
}

static void keep_sleepers_loads(struct p2_flock *flock, const struct p2_part *part, uint32_t place)
{
    for (uint32_t i = part->first; part->kept_loads > 0 && i < part->end; i++) {
        const struct p2_track *track = &flock->tracks.at[i];
        if ((track->flags & (P2_ASLEEP | P2_ABSENT)) != P2_ASLEEP)
            continue;
        flock->solver.spans.at[i] = (struct p2_span){place, track->load_count};
        for (uint32_t k = 0; k < track->load_count; k++)
            flock->solver.loads.at[place++] = flock->world->loads.at[track->first_load + k];
    }
}

/* The list of pairs gets a last one that is no ball's. */
static bool begin(struct p2_flock *flock, struct p2_part *part)
{
    struct p2_solver_part *own = &part->solver;
    own->inner.contacts.count = own->seam.contacts.count = 0;
    own->rails.count = own->brakes.count = own->strikes.count = own->squeezed.count = 0;
    own->peak_strain = own->strain_sum = own->urgent_strain = 0;
    own->active = false;
    for (uint32_t i = part->first; i < part->end && !own->active; i++)
        own->active = flock->chosen.at[i];
    p2_fill_bytes(flock->solver.spans.at + part->first, 0,
                  (part->end - part->first) * sizeof(struct p2_span));
    size_t pairs = part->pairs.count;
    if (!P2_RESERVE(own->inner.contacts, pairs + 1) || !P2_RESERVE(own->seam.contacts, pairs) ||
        !P2_RESERVE(own->surveyed, pairs) || !P2_RESERVE(part->pairs, pairs + 1))
        return false;
    part->pairs.at[pairs].a = P2_NONE;
    return true;
}

void p2_list_contacts(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    if (!begin(flock, part)) {
        part->failed = true;
        return;
    }
    p2_settle_doubts(flock, part);
    uint32_t pair = 0, edge = 0, place = (uint32_t)part->solver.first_load + 1;
    while (edge < part->edges.count) {
        uint32_t ball = part->edges.at[edge].a;
        place = list_pairs(flock, part, ball, &pair, place);
        place = list_edges_before(flock, part, ball + 1, &edge, place);
    }
    place = list_pairs(flock, part, part->end, &pair, place);
    keep_sleepers_loads(flock, part, place);
    for (size_t i = 0; i < part->rushes.count; i++)
        if (part->pair_verdicts.at[part->rushes.at[i]] == P2_SOLVED)
            watch_rush(flock, part, part->rushes.at[i]);
}
