#include "impacts/watched.h"
#include "collision/bounds.h"
#include "impacts/predict.h"

/* A straight line that a shape moves along, and how far any of its points strays from that. */
struct sweep {
    p2_axes travel;
    double swerve;
};

P2_INLINE bool has_axis(const struct p2_watched_pair *pair)
{
    return fabsf(pair->nx) + fabsf(pair->ny) > 0;
}

/* How one shape goes past another until either path ends. */
static struct sweep sweep_of_paths(const struct p2_loop *loop, const uint32_t shapes[2],
                                   const uint32_t both[2])
{
    const struct p2_bodies *bodies = loop->bodies;
    double dt = p2_min(p2_until(bodies, both[0]), p2_until(bodies, both[1])) - loop->now, turn = 0;
    struct p2_motion motions[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        motions[i] = p2_motion_at(bodies, both[i], loop->now);
        if (p2_shape_is_convex(loop->shapes, shapes[i]))
            turn += p2_turn_bound(&motions[i], dt) * p2_convex_of(loop->shapes, shapes[i])->extent;
    }
    struct p2_path path = p2_relative_path(motions[1].path, motions[0].path);
    p2_axes pull = p2_axes_of(path.acceleration), size = p2_axes_abs(pull);
    return (struct sweep){(p2_axes_of(path.velocity) + pull * (dt / 2)) * dt,
                          turn + (size[0] + size[1]) * dt * dt / 8};
}

/* How far a shape's anchor has gone since the tick began, and how far turning has taken its
 * farthest corner. */
P2_INLINE struct sweep gone_of(const struct p2_loop *loop, uint32_t shape, uint32_t body)
{
    if (shape & P2_STATIC)
        return (struct sweep){0};
    const struct p2_bodies *bodies = loop->bodies;
    struct p2_motion motion = p2_motion_at(bodies, body, loop->now);
    vec start = p2_is_ball(bodies, body) ? bodies->world->balls.at[body].position
                                         : vec_add(p2_outline_of(bodies, body)->anchor,
                                                   p2_outline_of(bodies, body)->shift);
    return (struct sweep){p2_axes_of(motion.path.position) - p2_axes_of(start),
                          fabs(motion.angle) * p2_shape_extent(loop->shapes, shape)};
}

/* The most that a pair's gap has closed along its axis, when either path ends. */
static double closing_on_paths(const struct p2_loop *loop, const struct p2_watched_pair *pair)
{
    const uint32_t shapes[] = {pair->shapes.a, pair->shapes.b},
                   both[] = {p2_carriers_of(loop->shapes, shapes[0]).first,
                             p2_carriers_of(loop->shapes, shapes[1]).first};
    const vec axis = {pair->nx, pair->ny};
    const struct sweep sweep = sweep_of_paths(loop, shapes, both);
    double closes = p2_max(vec_dot(p2_vec_of(sweep.travel), axis), 0) + sweep.swerve;
    if (loop->now > 0) {
        struct sweep a = gone_of(loop, shapes[0], both[0]), b = gone_of(loop, shapes[1], both[1]);
        closes += vec_dot(p2_vec_of(a.travel - b.travel), axis) + a.swerve + b.swerve;
    }
    return closes;
}

/* The same for two members of one group, from the solver's records. */
P2_INLINE float closing_in_group(const struct p2_records *records,
                                 const struct p2_watch_entry *entry, bool later)
{
    const p2_quad axis = {entry->pair.nx, entry->pair.ny}, a = records->sweeps[entry->members[0]],
                  b = records->sweeps[entry->members[1]], along = (a - b) * axis;
    const float travel = along[P2_X] + along[P2_Y],
                closes = (travel + fabsf(travel)) / 2 + (a + b)[P2_SWERVE];
    if (!later)
        return closes;
    const p2_quad first = records->gone[entry->members[0]],
                  second = records->gone[entry->members[1]], gone = (first - second) * axis;
    return closes + (gone[P2_X] + gone[P2_Y]) + (first + second)[P2_SWERVE];
}

/* A pair needs a time of impact only if the axis that separated it at the start of the tick may
 * stop doing so. Two balls that are not in one group have a cheaper test of their own. */
P2_INLINE void watch(struct p2_loop *loop, const struct p2_watch_entry *entry, bool later)
{
    const struct p2_watched_pair *pair = &entry->pair;
    const float room = 0.999F * pair->gap;
    const bool apart = entry->members[0] != P2_NONE
                           ? closing_in_group(&loop->solver->records, entry, later) < room
                           : has_axis(pair) && !p2_shape_is_ball(loop->shapes, pair->shapes.b) &&
                                 closing_on_paths(loop, pair) < room;
    if (!apart)
        p2_predict_touch(loop, pair->shapes);
}

/* Returns the paces of the pair's bodies. */
P2_INLINE uint64_t find_members(const struct p2_loop *loop, struct p2_watch_entry *entry)
{
    const struct p2_solver *solver = loop->solver;
    struct p2_carriers a = p2_carriers_of(loop->shapes, entry->pair.shapes.a),
                       b = p2_carriers_of(loop->shapes, entry->pair.shapes.b);
    uint64_t first = p2_pace_bit(solver, a.first), second = p2_pace_bit(solver, b.first);
    if ((first & second) && has_axis(&entry->pair)) {
        entry->members[0] = solver->member_of.at[a.first];
        entry->members[1] = solver->member_of.at[b.first];
    }
    if (a.second != a.first || b.second != b.first)
        first |= p2_pace_bit(solver, a.second) | p2_pace_bit(solver, b.second);
    return first | second;
}

void p2_start_watching(struct p2_loop *loop)
{
    const struct p2_contacts *contacts = loop->solver->contacts;
    uint64_t sliced = 0;
    for (uint32_t pace = 0; pace < P2_PACES; pace++) {
        loop->watched[pace].count = 0;
        sliced |= (uint64_t)(loop->solver->groups[pace].pace.intervals > 1) << pace;
    }
    for (size_t i = 0; i < contacts->part_count; i++) {
        const p2_watched_pairs pairs = contacts->parts[i].watched;
        for (size_t k = 0; k < pairs.count; k++) {
            struct p2_watch_entry entry = {pairs.at[k], {P2_NONE}};
            for (uint64_t paces = find_members(loop, &entry) & sliced; paces; paces &= paces - 1)
                loop->failed |= !P2_PUSH(loop->watched[__builtin_ctzll(paces)], entry);
            watch(loop, &entry, false);
        }
    }
}

void p2_watch_again(struct p2_loop *loop, uint32_t pace)
{
    for (size_t i = 0; i < loop->watched[pace].count; i++)
        watch(loop, &loop->watched[pace].at[i], true);
}
