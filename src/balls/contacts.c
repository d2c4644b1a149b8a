/* Listing the solver's contacts, each with the load that it bore at the end of the last slice. */
#include "balls/touch.h"

/* A strike that squeezes a ball by this much is given the substeps of a load that does by one. */
#define STRIKE_ALLOWANCE 20.0

/* Contacts mostly come in the order that they had before, so the guess is mostly right. */
static inline const struct p2_load *load_from(const struct p2_load *loads,
                                              const struct p2_track *track, uint32_t guess,
                                              uint32_t partner)
{
    if (guess < track->load_count && loads[track->first_load + guess].partner == partner)
        return &loads[track->first_load + guess];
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
    part->solver.strain = p2_max(part->solver.strain, strain);
}

static void watch_new_pair(struct p2_flock *flock, struct p2_part *part, uint32_t index,
                           const struct p2_track *a, const struct p2_track *b)
{
    /* This first test spares most pairs the root. */
    vec apart = vec_sub(a->path.position, b->path.position);
    double closing = -vec_dot(apart, vec_sub(a->path.velocity, b->path.velocity));
    double reach = a->radius + b->radius, span = flock->slice.span;
    if (closing <= fabs(flock->world->settings.gravity.y) * span * reach / 2 ||
        vec_square(apart) - 2 * closing * span > reach * reach)
        return;
    struct p2_touch touch = p2_touch_balls(a, b, 0);
    double ratio = a->inverse_mass / b->inverse_mass;
    note_strike(flock, part, &touch, p2_max(ratio, 1 / ratio), index);
}

static struct p2_load recall(struct p2_flock *flock, struct p2_part *part, uint32_t index,
                             const struct p2_track *a, const struct p2_track *b, uint32_t guess)
{
    const struct p2_load *loads = flock->world->loads.at,
                         *old = load_from(loads, a, guess, b->body);
    old = old ? old : load_from(loads, b, 0, a->body);
    struct p2_load load = old ? *old : (struct p2_load){0};
    load.partner = b->body;
    if (load.normal == 0)
        watch_new_pair(flock, part, index, a, b);
    return load;
}

/* Lists the solver's pairs of one ball, from *next on, and returns the first place after them. */
static uint32_t list_pairs(struct p2_flock *flock, struct p2_part *part, uint32_t track,
                           uint32_t *next, uint32_t first_place)
{
    const struct p2_pair *pairs = part->pairs.at;
    const struct p2_track *a = &flock->tracks.at[track];
    uint32_t index = *next, place = first_place;
    float heaviest = 0;
    for (; pairs[index].a == track; index++) {
        if (part->pair_verdicts.at[index] != P2_SOLVED)
            continue;
        uint32_t other = pairs[index].b;
        const struct p2_track *b = &flock->tracks.at[other];
        vec apart = vec_sub(b->path.position, a->path.position);
        vec velocity = vec_sub(b->path.velocity, a->path.velocity);
        flock->solver.starts.at[place] =
            (struct p2_start){(float)apart.x, (float)apart.y, (float)velocity.x, (float)velocity.y};
        struct p2_load load = recall(flock, part, index, a, b, place - first_place);
        flock->solver.loads.at[place] = load;
        flock->solver.pair_of.at[place] = index;
        float strain = load.usual / (float)p2_min(a->radius, b->radius);
        heaviest = strain > heaviest ? strain : heaviest;

        bool inner = other - part->first < part->end - part->first;
        struct p2_lot *lot = inner ? &part->solver.inner : &part->solver.seam;
        lot->contacts.at[lot->contacts.count++] = (struct p2_contact){track, other, place++, 0};
    }
    part->solver.strain = p2_max(part->solver.strain, heaviest);
    *next = index;
    return place;
}

static void list_edge(struct p2_flock *flock, struct p2_part *part, uint32_t index, uint32_t place)
{
    struct p2_pair pair = part->edges.at[index];
    const struct p2_track *ball = &flock->tracks.at[pair.a];
    const struct p2_obstacle *edge = &flock->world->obstacles.at[pair.b];
    const struct p2_load *old =
        load_from(flock->world->loads.at, ball, 0, P2_OBSTACLE_KEY | edge->key);
    struct p2_load load = old ? *old : (struct p2_load){.partner = P2_OBSTACLE_KEY | edge->key};
    flock->solver.loads.at[place] = load;

    bool face_only = part->edge_verdicts.at[index] == P2_FACE_ONLY;
    part->solver.strain = p2_max(part->solver.strain, load.usual / ball->radius);
    if (load.normal == 0 && !face_only) {
        struct p2_touch touch = p2_touch_edge(flock->world, ball, edge, 0);
        note_strike(flock, part, &touch, 1, P2_OBSTACLE_KEY | index);
    }
    struct p2_rail rail = {.track = pair.a, .edge = pair.b, .load = place, .face_only = face_only};
    p2_part_expect(part, P2_PUSH(part->solver.rails, rail));
}

/* The list of pairs gets a last one that is no ball's. */
static bool begin(struct p2_part *part)
{
    struct p2_solver_part *own = &part->solver;
    own->inner.contacts.count = own->seam.contacts.count = 0;
    own->rails.count = own->brakes.count = own->strikes.count = own->squeezed.count = 0;
    own->strain = 0;
    own->active = false;
    size_t pairs = part->pairs.count;
    if (!P2_RESERVE(own->inner.contacts, pairs) || !P2_RESERVE(own->seam.contacts, pairs) ||
        !P2_RESERVE(own->surveyed, pairs) || !P2_RESERVE(part->pairs, pairs + 1))
        return false;
    part->pairs.at[pairs].a = P2_NONE;
    return true;
}

void p2_list_contacts(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    if (!begin(part)) {
        part->failed = true;
        return;
    }
    uint32_t pair = 0, edge = 0, place = (uint32_t)part->solver.first_load + 1;
    uint8_t chosen = 0;
    for (uint32_t i = part->first; i < part->end; i++) {
        const struct p2_track *track = &flock->tracks.at[i];
        uint32_t first = place;
        chosen |= flock->chosen.at[i];
        place = list_pairs(flock, part, i, &pair, first);
        for (; edge < part->edges.count && part->edges.at[edge].a == i; edge++)
            if (flock->chosen.at[i] && part->edge_verdicts.at[edge] != P2_SWEPT)
                list_edge(flock, part, edge, place++);
        if ((track->flags & (P2_ASLEEP | P2_ABSENT)) == P2_ASLEEP)
            for (uint32_t k = 0; k < track->load_count; k++)
                flock->solver.loads.at[place++] = flock->world->loads.at[track->first_load + k];
        flock->solver.spans.at[i] = (struct p2_span){first, place - first};
    }
    part->solver.active = chosen;
}
