/* Listing the solver's contacts, each with the load that it bore at the end of the last slice. */
#include "balls/touch.h"

/* A strike that squeezes a ball by this much is given the substeps of a load that does by one. */
#define STRIKE_ALLOWANCE 20.0

static const struct p2_load *load_from(const phys2d_world *world, const struct p2_track *track,
                                       uint32_t partner)
{
    for (uint32_t i = track->first_load; i < track->first_load + track->load_count; i++)
        if (world->loads.at[i].partner == partner)
            return &world->loads.at[i];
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

static void list_pair(struct p2_flock *flock, struct p2_part *part, uint32_t index, uint32_t place)
{
    struct p2_pair pair = part->pairs.at[index];
    const struct p2_track *a = &flock->tracks.at[pair.a], *b = &flock->tracks.at[pair.b];
    const struct p2_load *old = load_from(flock->world, a, b->body);
    old = old ? old : load_from(flock->world, b, a->body);
    struct p2_load load = old ? *old : (struct p2_load){0};
    load.partner = b->body;
    flock->solver.loads.at[place] = load;

    float radius = (float)p2_min(a->radius, b->radius);
    part->solver.strain = p2_max(part->solver.strain, load.usual / radius);
    if (load.normal == 0)
        watch_new_pair(flock, part, index, a, b);
    bool inner = pair.b >= part->first && pair.b < part->end;
    struct p2_lot *lot = inner ? &part->solver.inner : &part->solver.seam;
    p2_part_expect(part, P2_PUSH(lot->contacts, (struct p2_contact){index, place, 0, radius}));
}

static void list_edge(struct p2_flock *flock, struct p2_part *part, uint32_t index, uint32_t place)
{
    struct p2_pair pair = part->edges.at[index];
    const struct p2_track *ball = &flock->tracks.at[pair.a];
    const struct p2_obstacle *edge = &flock->world->obstacles.at[pair.b];
    const struct p2_load *old = load_from(flock->world, ball, P2_OBSTACLE_KEY | edge->key);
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

void p2_list_contacts(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    struct p2_solver_part *own = &part->solver;
    own->inner.contacts.count = own->seam.contacts.count = 0;
    own->rails.count = own->brakes.count = own->strikes.count = own->squeezed.count = 0;
    own->strain = 0;
    own->active = false;

    uint32_t pair = 0, edge = 0, place = (uint32_t)own->first_load;
    for (uint32_t i = part->first; i < part->end; i++) {
        const struct p2_track *track = &flock->tracks.at[i];
        uint32_t first = place;
        own->active |= flock->chosen.at[i];
        for (; pair < part->pairs.count && part->pairs.at[pair].a == i; pair++)
            if (part->pair_verdicts.at[pair] == P2_SOLVED)
                list_pair(flock, part, pair, place++);
        for (; edge < part->edges.count && part->edges.at[edge].a == i; edge++)
            if (flock->chosen.at[i] && part->edge_verdicts.at[edge] != P2_SWEPT)
                list_edge(flock, part, edge, place++);
        for (uint32_t k = 0;
             (track->flags & (P2_ASLEEP | P2_ABSENT)) == P2_ASLEEP && k < track->load_count; k++)
            flock->solver.loads.at[place++] = flock->world->loads.at[track->first_load + k];
        flock->solver.spans.at[i] = (struct p2_span){first, place - first};
    }
}
