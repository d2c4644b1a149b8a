/* Two inelastic bodies of a pile do not bounce, so they are a lasting contact if they are near. For
 * two balls that takes a few operations. Other shapes stay a contact if they touched in the last
 * tick and have borne a load or hardly move, and only the rest need a manifold. */
#ifndef P2_KERNEL_PILES_H
#define P2_KERNEL_PILES_H

#include "collision/hull_lanes.h"
#include "collision/piles.h"

/* Each macro works on the pairs from `at` on. */
#define EACH_GROUP(run) for (size_t at = 0; at < P2_PILE_RUN && at < (run)->count; at += LANES)
#define LOAD(array) lanes_load((array) + at)
#define STORE(array, value) lanes_store((array) + at, (lanes)(value))
#define SCATTER(records, field, ...)                                                               \
    quad_scatter((char *)(records) + offsetof(__typeof__(*(records)), field), places + at,         \
                 __VA_ARGS__)
#define BITS(truths) ((uint64_t)lanes_bits(truths) << at)

/* What is known of a run's pairs so far. */
struct pile_pairs {
    uint64_t others;         /* that are not two balls */
    uint64_t strikes;        /* they will meet faster than a tick's fall */
    uint64_t known, swapped; /* the cache may hold a load of the first shape, or of the second */
    float fall;              /* m: g dt² */
    uint32_t shapes[2][P2_PILE_RUN], slots[2][P2_PILE_RUN], bodies[2][P2_PILE_RUN],
        features[P2_PILE_RUN];
    float radii[2][P2_PILE_RUN], sizes[P2_PILE_RUN], frictions[P2_PILE_RUN];
    float mobilities[P2_PILE_RUN], turns[P2_PILE_RUN];
    const void *loads[P2_PILE_RUN]; /* of the last tick */
    struct p2_load swapped_loads[P2_PILE_RUN];
};

/* Two shapes for each lane, by their offsets. */
struct pile_lanes {
    struct xy apart;
    struct quad a, b;       /* the travels, radii and sizes */
    struct quad own, other; /* the frictions, bounces, inverse masses and turns */
};

P2_INLINE struct pile_lanes gather_shapes(const struct p2_pile_shape *shapes, const uint32_t *first,
                                          const uint32_t *second)
{
    return (struct pile_lanes){
        between(quad_gather(&shapes->place, first), quad_gather(&shapes->place, second)),
        quad_gather(&shapes->travel_x, first), quad_gather(&shapes->travel_x, second),
        quad_gather(&shapes->friction, first), quad_gather(&shapes->friction, second)};
}

P2_INLINE lanes size_of(const struct pile_lanes *both)
{
    return lanes_min(lanes_min(both->a.of[3], both->b.of[3]),
                     lanes_max(both->a.of[2], both->b.of[2]) * (float)P2_MAX_SIZE_IN_RADII);
}

/* By how much a gap is wider than what may close in the tick, by the rule of nearest_point in
 * classify.c. */
P2_INLINE lanes excess_of(const struct pile_lanes *both, struct xy normal, lanes gap, lanes travel,
                          float fall)
{
    lanes size = size_of(both);
    lanes stopping = lanes_max(xy_dot((struct xy){both->a.of[0], both->a.of[1]}, normal),
                               -xy_dot((struct xy){both->b.of[0], both->b.of[1]}, normal));
    return gap - (size * (float)P2_CONTACT_MARGIN + fall / 2 +
                  lanes_max(travel, lanes_clamp(stopping, (lanes){0}, size)));
}

P2_INLINE lane_ints can_follow(lanes travel, lanes size)
{
    return lanes_abs(travel) < size * (P2_SLICE / 2.0F);
}

P2_INLINE lane_ints has_partner(lanes partners, lanes slot)
{
    return (lane_ints)((lane_words)partners << (~(lane_words)slot & 31)) < 0;
}

/* All links and obstacles share the last shape, which is not of a pile. */
static void identify_pairs(const struct p2_pile_run *run, struct pile_pairs *pairs,
                           uint32_t offsets[2][P2_PILE_RUN])
{
    static const uint32_t IN_PAIRS[P2_BATCH] = {0, 8, 16, 24, 32, 40, 48, 56};
    const lane_words last = (lane_words){0} + run->part->shapes->first_link;
    uint64_t known = 0, swapped = 0;
    EACH_GROUP(run)
    {
        struct quad both = quad_gather(run->pairs + at, IN_PAIRS), ids[2];
#pragma GCC unroll 2
        for (size_t k = 0; k < 2; k++) {
            STORE(pairs->shapes[k], both.of[k]);
            STORE(offsets[k],
                  (lane_words)lanes_pick((lane_words)both.of[k] < last, both.of[k], (lanes)last) *
                      (uint32_t)sizeof *run->shapes);
            ids[k] = quad_gather(&run->shapes->slot, offsets[k] + at);
            STORE(pairs->slots[k], ids[k].of[0]);
            STORE(pairs->bodies[k], ids[k].of[1]);
        }
        STORE(pairs->features, (lane_words)ids[0].of[2] << 16 | (lane_words)ids[1].of[2]);

        known |= BITS(has_partner(ids[0].of[3], ids[1].of[0]));
        swapped |= BITS(has_partner(ids[1].of[3], ids[0].of[0]));
    }
    pairs->known = known, pairs->swapped = swapped;
}

/* A large pile outgrows the cache, so this fetches the records that a group of pairs will read and
 * write, and the shapes of the next run. Any of them may lie past its array. */
P2_INLINE void prefetch_group(const struct p2_pile_run *run, size_t at)
{
    const struct p2_contacts_part *part = run->part;
    const struct p2_load *old = part->shapes->bodies->world->cache->loads.at;
#pragma GCC unroll 8
    for (size_t byte = 0; byte < LANES * sizeof *old; byte += P2_CACHE_LINE) {
        p2_prefetch_at(old, (part->cursor + P2_PILE_RUN / 2 + at) * sizeof *old + byte);
        p2_prefetch_at(part->loads.at, (part->loads.count + at) * sizeof *old + byte);
        p2_prefetch_at(part->contacts.at, (part->loads.count + at) * sizeof *old + byte);
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++)
        p2_prefetch_at(run->shapes, run->pairs[P2_PILE_RUN + at + lane].b * sizeof *run->shapes);
}

/* Gives each pair the direction and distance from one anchor to the other. */
static void aim_pairs(struct p2_pile_run *run, uint32_t offsets[2][P2_PILE_RUN])
{
    const p2_quad *places = &run->shapes->place;
    EACH_GROUP(run)
    {
        const struct xy apart =
            between(quad_gather(places, offsets[0] + at), quad_gather(places, offsets[1] + at));
        const lanes distance = lanes_sqrt(xy_dot(apart, apart)), inverse = 1 / distance;
        STORE(run->nx, apart.x * inverse);
        STORE(run->ny, apart.y * inverse);
        STORE(run->gaps, distance);
    }
}

/* It judges two balls. The travel of any other pair is for now how far the shapes may move past
 * each other. */
static void measure_pairs(struct p2_pile_run *run, struct pile_pairs *pairs,
                          uint32_t offsets[2][P2_PILE_RUN])
{
    const int32_t first_convex = (int32_t)run->part->shapes->first_convex;
    const float fall = pairs->fall;
    uint64_t followed = 0, near = 0, others = 0, strikes = 0;
    EACH_GROUP(run)
    {
        prefetch_group(run, at);
        struct pile_lanes both = gather_shapes(run->shapes, offsets[0] + at, offsets[1] + at);
        lanes size = size_of(&both), gap = LOAD(run->gaps) - (both.a.of[2] + both.b.of[2]);
        struct xy normal = {LOAD(run->nx), LOAD(run->ny)},
                  passing = {both.a.of[0] - both.b.of[0], both.a.of[1] - both.b.of[1]};
        lanes travel = xy_dot(passing, normal), a_turn = lanes_abs(both.own.of[3]),
              b_turn = lanes_abs(both.other.of[3]);
        lane_ints plain = both.own.of[1] * both.other.of[1] < 1,
                  balls = (lane_ints)LOAD(pairs->shapes[1]) < first_convex;
        followed |= BITS(plain & balls & can_follow(travel, size));
        near |= BITS(excess_of(&both, normal, gap, travel, fall) < 0);
        others |= BITS(plain & ~balls &
                       ((lane_ints)LOAD(pairs->bodies[0]) != (lane_ints)LOAD(pairs->bodies[1])));
        strikes |= BITS(balls & (travel > lanes_max(gap, lanes_of(fall))));
        STORE(pairs->radii[0], both.a.of[2]);
        STORE(pairs->radii[1], both.b.of[2]);
        STORE(pairs->sizes, size);
        STORE(pairs->frictions, both.own.of[0] * both.other.of[0]);
        STORE(pairs->mobilities, both.own.of[2] + both.other.of[2]);
        STORE(pairs->turns, lanes_max(a_turn, b_turn));
        STORE(run->travels,
              lanes_pick(balls, travel,
                         lanes_abs(passing.x) + lanes_abs(passing.y) + (a_turn + b_turn) * size));
        STORE(run->gaps, gap);
    }
    const uint64_t all = UINT64_MAX >> (P2_PILE_RUN - run->count);
    run->near = followed & near & all;
    run->far = followed & ~near & all;
    run->left = ~(followed | others) & all;
    pairs->others = others & all;
    pairs->strikes = strikes;
}

/* It first tries the load after the last one found, since contacts mostly come in the order of the
 * last tick. */
static void recall_loads(const struct p2_pile_run *run, struct pile_pairs *pairs)
{
    static const struct p2_load none = {.gap = INFINITY};
    const struct p2_cache *cache = run->part->shapes->bodies->world->cache;
    const uint64_t wanted = run->near | pairs->others;
#pragma GCC unroll 16
    for (size_t i = 0; i < P2_PILE_RUN; i++)
        pairs->loads[i] = &none;
    if (cache->loads.count == 0)
        return;
    const struct p2_load *next = cache->loads.at + run->part->cursor,
                         *end = cache->loads.at + cache->loads.count;
    for (uint64_t bits = wanted & pairs->known; bits; bits &= bits - 1) {
        size_t i = (size_t)__builtin_ctzll(bits);
        uint32_t owner = pairs->slots[0][i], partner = pairs->slots[1][i],
                 features = pairs->features[i];
        const struct p2_load *found = next;
        if (next == end || next->partner != partner || next->owner != owner ||
            next->features != features)
            found = p2_cache_find(cache, owner, partner, features);
        if (found) {
            pairs->loads[i] = found;
            next = found + 1;
        }
    }
    run->part->cursor = (size_t)(next - cache->loads.at);
    for (uint64_t bits = wanted & pairs->swapped; bits; bits &= bits - 1) {
        size_t i = (size_t)__builtin_ctzll(bits);
        if (pairs->loads[i] != &none)
            continue;
        pairs->swapped_loads[i] = p2_new_load(cache, pairs->slots[0][i], pairs->slots[1][i],
                                              pairs->features[i], pairs->others >> i & 1);
        pairs->loads[i] = &pairs->swapped_loads[i];
    }
}

/* Returns the pairs that need a manifold. */
static uint64_t keep_resting(struct p2_pile_run *run, const struct pile_pairs *pairs)
{
    const struct p2_bodies *bodies = run->part->shapes->bodies;
    uint64_t resting = 0;
    EACH_GROUP(run)
    {
        struct quad forces = quad_gather_field(pairs->loads + at, offsetof(struct p2_load, normal));
        lanes size = LOAD(pairs->sizes), margin = size * (float)P2_CONTACT_MARGIN;
        lane_ints rests =
            ((lane_ints)LOAD(pairs->shapes[1]) >= (int32_t)bodies->first_outline) &
            (forces.of[3] <= margin) &
            (LOAD(run->travels) <= lanes_pick(forces.of[0] + forces.of[1] > 0, size, margin));
        STORE(run->gaps, lanes_pick(rests, forces.of[3], LOAD(run->gaps)));
        STORE(run->travels, lanes_pick(rests, (lanes){0}, LOAD(run->travels)));
        resting |= BITS(rests);
    }
    run->near |= resting & pairs->others;
    uint64_t unknown = pairs->others & ~resting;
    for (uint64_t bits = bodies->world->has_layers ? unknown : 0; bits; bits &= bits - 1) {
        size_t i = (size_t)__builtin_ctzll(bits);
        bool apart = !p2_layers_meet(bodies->world, pairs->slots[0][i], pairs->slots[1][i]);
        unknown ^= (uint64_t)apart << i;
    }
    return unknown;
}

/* Pairs that wait for their manifolds, one to a lane. */
struct pile_queries {
    size_t count;
    uint32_t indices[LANES], offsets[2][LANES];
    const void *hulls[2][LANES];
    p2_quad rotations[LANES];
    struct pile_lanes both;
};

P2_INLINE void place_queries(const struct p2_pile_run *run, struct pile_queries *queries,
                             struct hull_pairs *out)
{
    const struct pile_lanes both = queries->both =
        gather_shapes(run->shapes, queries->offsets[0], queries->offsets[1]);
    const struct quad rotations = quad_gather(queries->rotations, IN_A_ROW);
    const lanes b_turn = both.other.of[3];
    out->a = queries->hulls[0];
    out->b = queries->hulls[1];
    out->aim = (lanes){0};
    out->at = (struct placement){xy_opposite(both.apart),
                                 {both.a.of[0] - both.b.of[0] - b_turn * both.apart.y,
                                  both.a.of[1] - both.b.of[1] + b_turn * both.apart.x},
                                 {rotations.of[0], rotations.of[1]},
                                 {rotations.of[2], rotations.of[3]},
                                 both.a.of[2],
                                 both.b.of[2],
                                 size_of(&both) * (float)P2_GRAZE,
                                 both.own.of[3] - b_turn};
}

/* Cores that cross are left to classify.c. */
P2_INLINE void judge_queries(struct p2_pile_run *run, struct pile_pairs *pairs,
                             const struct pile_queries *queries, const struct manifold found)
{
    const struct pile_lanes both = queries->both;
    const struct xy passing = {both.a.of[0] - both.b.of[0], both.a.of[1] - both.b.of[1]};
    const lanes a_turn = both.own.of[3], b_turn = both.other.of[3], size = size_of(&both);
    lanes travels[2] = {xy_dot(passing, found.normal) + a_turn * found.a_normal_arm -
                        b_turn * found.b_normal_arm};
    travels[1] = travels[0] + (a_turn - b_turn) * found.spread;
    lanes first = excess_of(&both, found.normal, found.gaps[0], travels[0], pairs->fall),
          second = excess_of(&both, found.normal, found.gaps[1], travels[1], pairs->fall);
    lanes travel = lanes_pick(second < first, travels[1], travels[0]),
          gap = lanes_pick(second < first, found.gaps[1], found.gaps[0]);
    const lanes normal_arm =
        found.a_normal_arm + lanes_pick(second < first, found.spread, (lanes){0});
    lane_ints near = lanes_min(first, second) < 0;
    lanes least = lanes_pick(near, lanes_min(found.gaps[0], found.gaps[1]), found.separation);
    const uint64_t nears = lanes_bits(near),
                   strikes = lanes_bits(travel > lanes_max(gap, lanes_of(pairs->fall))),
                   followed = lanes_bits(can_follow(travel, size) &
                                         (found.separation >= -(both.a.of[2] + both.b.of[2])));
    uint64_t asked = 0, are_near = 0, strike = 0, are_followed = 0;
    for (size_t lane = 0; lane < queries->count; lane++) {
        uint32_t i = queries->indices[lane];
        asked |= (uint64_t)1 << i;
        are_near |= (nears >> lane & 1) << i;
        strike |= (strikes >> lane & 1) << i;
        are_followed |= (followed >> lane & 1) << i;
        run->gaps[i] = least[lane];
        run->travels[i] = travel[lane];
        run->nx[i] = found.normal.x[lane];
        run->ny[i] = found.normal.y[lane];
        run->normal_arms[i] = normal_arm[lane];
        run->tangent_arms[i] = found.a_tangent_arm[lane];
    }
    run->near |= are_followed & are_near;
    run->far |= are_followed & ~are_near;
    run->left |= asked & ~are_followed;
    pairs->strikes |= strike;
}

/* Takes the first pairs of `bits`, and returns the rest. The lanes that are left over repeat the
 * last pair. */
P2_INLINE uint64_t fill_queries(const struct p2_pile_run *run, const struct pile_pairs *pairs,
                                uint64_t bits, struct pile_queries *queries)
{
    const struct p2_shapes shapes = *run->part->shapes;
    const vec *rotations = shapes.bodies->rotations.at;
    size_t i = 0, count = 0;
    for (size_t lane = 0; lane < LANES; lane++, bits &= bits - 1) {
        i = bits ? (size_t)__builtin_ctzll(bits) : i;
        count += bits != 0;
        const uint32_t a = pairs->shapes[0][i], b = pairs->shapes[1][i];
        queries->indices[lane] = (uint32_t)i;
        queries->offsets[0][lane] = a * (uint32_t)sizeof *run->shapes;
        queries->offsets[1][lane] = b * (uint32_t)sizeof *run->shapes;
        __builtin_prefetch(queries->hulls[0][lane] = p2_whole_hull(&shapes, a));
        __builtin_prefetch(queries->hulls[1][lane] = p2_piece_hull(&shapes, b));
        queries->rotations[lane] =
            p2_quad_of(p2_shape_is_ball(&shapes, a)
                           ? (p2_axes){1, 0}
                           : p2_axes_of(rotations[pairs->bodies[0][i] - shapes.first_convex]),
                       p2_axes_of(rotations[pairs->bodies[1][i] - shapes.first_convex]));
    }
    queries->count = count;
    return bits;
}

static void collide_pairs(struct p2_pile_run *run, struct pile_pairs *pairs, uint64_t bits)
{
    while (bits) {
        struct pile_queries queries[CHUNK];
        struct hull_pairs hulls[CHUNK];
        size_t count = 0;
        for (; bits && count < CHUNK; count++)
            bits = fill_queries(run, pairs, bits, &queries[count]);
        for (size_t k = 0; k < count; k++)
            place_queries(run, &queries[k], &hulls[k]);
        collide_chunk(hulls, count);
        for (size_t k = 0; k < count; k++)
            judge_queries(run, pairs, &queries[k], hulls[k].found);
    }
}

/* Gives each near pair the offset of its contact from the run's first, and counts them. Any other
 * pair gets the spare place past the last. */
P2_INLINE size_t place_contacts(const struct p2_pile_run *run, uint32_t places[P2_PILE_RUN])
{
    static const uint32_t OWN_BITS[P2_BATCH] = {1, 2, 4, 8, 16, 32, 64, 128};
    const lane_words own = (lane_words)lanes_load(OWN_BITS), zero = {0};
    const uint32_t count = (uint32_t)__builtin_popcountll(run->near);
    EACH_GROUP(run)
    {
        const lane_words near = zero + (uint32_t)(run->near >> at);
        lane_words before = near & (own - 1);
        before -= before >> 1 & 0x55;
        before = (before & 0x33) + (before >> 2 & 0x33);
        before = ((before + (before >> 4)) & 15) +
                 (uint32_t)__builtin_popcountll(run->near & (((uint64_t)1 << at) - 1));
        STORE(places,
              (lane_words)lanes_pick((near & own) == own, (lanes)before, (lanes)(zero + count)) *
                  (uint32_t)sizeof(struct p2_contact));
    }
    return count;
}

static void add_contacts(struct p2_pile_run *run, const struct pile_pairs *pairs)
{
    struct p2_contacts_part *part = run->part;
    const struct p2_bodies *bodies = part->shapes->bodies;
    struct p2_contact *contacts = part->contacts.at + part->contacts.count;
    struct p2_load *loads = part->loads.at + part->loads.count;
    uint32_t places[P2_PILE_RUN];
    const size_t count = place_contacts(run, places);
    part->loads.count = part->contacts.count += count;

    const float stopped = (float)(P2_PUSH_STOPPING_TIME / P2_PUSH_RATE * P2_LOAD_SQUEEZE *
                                  bodies->dt * bodies->dt),
                deepest = (float)(bodies->world->settings.sleep ? P2_SLEEP_OVERLAP
                                                                : p2_deepest_pushed(bodies)),
                per_turn = (float)(1 / (P2_SUBSTEP_TURN * bodies->dt));
    const int32_t first_convex = (int32_t)bodies->first_outline;
    _Static_assert(P2_DISC_CONTACT == 0 && (P2_POINT_CONTACT | P2_HULL_CONTACT) == P2_HULL_CONTACT,
                   "each shape that is no ball adds bits to the kind");
    uint32_t last_word;
    memcpy(&last_word, &(struct p2_contact){.a_corner = P2_WHOLE, .b_corner = P2_WHOLE}.a_corner,
           sizeof last_word);
    uint64_t loaded = 0, deep = 0;
    EACH_GROUP(run)
    {
        struct quad forces = quad_gather_field(pairs->loads + at, offsetof(struct p2_load, normal)),
                    means =
                        quad_gather_field(pairs->loads + at, offsetof(struct p2_load, mean_normal));
        lanes size = LOAD(pairs->sizes), turning = LOAD(pairs->turns) * per_turn;
        lanes squeeze = LOAD(pairs->mobilities) / (size * (float)P2_LOAD_SQUEEZE),
              mean = means.of[0] + means.of[1];
        lanes steady =
            lanes_pick(LOAD(pairs->frictions) < (float)P2_FLUID_FRICTION, (lanes){0}, mean);
        lanes pacing =
            lanes_max(mean, (forces.of[0] + forces.of[1] - steady) * (float)P2_SURGE_WEIGHT) *
            squeeze;
        lane_ints bears = forces.of[0] + forces.of[1] > 0,
                  kinds = (((lane_ints)LOAD(pairs->shapes[1]) >= first_convex) & P2_POINT_CONTACT) |
                          (((lane_ints)LOAD(pairs->shapes[0]) >= first_convex) & P2_HULL_CONTACT);
        loaded |= BITS(bears);
        deep |= BITS(-LOAD(run->gaps) > size * lanes_clamp(mean * squeeze * stopped,
                                                           lanes_of((float)P2_UNLOADED_OVERLAP),
                                                           lanes_of(deepest)));
        means.of[3] = lanes_of(1);
        SCATTER(
            loads, owner,
            (struct quad){{LOAD(pairs->slots[0]), LOAD(pairs->slots[1]), LOAD(pairs->features)}});
        SCATTER(loads, normal, forces);
        SCATTER(loads, mean_normal, means);
        SCATTER(contacts, a_radius,
                (struct quad){
                    {LOAD(pairs->radii[0]), LOAD(pairs->radii[1]), size, LOAD(pairs->frictions)}});
        SCATTER(contacts, a,
                (struct quad){{LOAD(pairs->shapes[0]), LOAD(pairs->shapes[1]),
                               LOAD(pairs->bodies[0]), LOAD(pairs->bodies[1])}});
        SCATTER(contacts, rate_squared,
                (struct quad){{lanes_max(pacing, turning * turning), (lanes)kinds,
                               (lanes)(bears & 1), (lanes)((lane_words){0} + last_word)}});
    }
    run->doubtful = (deep | (pairs->strikes & ~loaded)) & run->near;
}

static void classify_pile(struct p2_pile_run *run)
{
    const struct p2_bodies *bodies = run->part->shapes->bodies;
    struct pile_pairs pairs;
    uint32_t offsets[2][P2_PILE_RUN];
    pairs.fall = (float)(vec_length(bodies->gravity) * bodies->dt * bodies->dt);
    identify_pairs(run, &pairs, offsets);
    aim_pairs(run, offsets);
    measure_pairs(run, &pairs, offsets);
    run->doubtful = 0;
    if (!(run->near | pairs.others))
        return;
    recall_loads(run, &pairs);
    if (pairs.others)
        collide_pairs(run, &pairs, keep_resting(run, &pairs));
    add_contacts(run, &pairs);
}

#undef EACH_GROUP
#undef LOAD
#undef STORE
#undef SCATTER
#undef BITS

#endif
