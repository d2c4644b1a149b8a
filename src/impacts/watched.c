#include "impacts/watched.h"
#include "collision/bounds.h"
#include "impacts/predict.h"

/* How one shape goes past another until either path ends. */
static struct p2_sweep sweep_of_paths(const struct p2_loop *loop, const uint32_t shapes[2],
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
    return (struct p2_sweep){(p2_axes_of(path.velocity) + pull * (dt / 2)) * dt,
                             turn + (size[0] + size[1]) * dt * dt / 8};
}

/* How far a body's anchor has gone since the tick began, and how far turning has taken a point at
 * that extent. */
P2_INLINE struct p2_sweep gone_of(const struct p2_loop *loop, uint32_t body, double extent)
{
    const struct p2_bodies *bodies = loop->bodies;
    struct p2_motion motion = p2_motion_at(bodies, body, loop->now);
    vec start = p2_is_ball(bodies, body) ? bodies->world->balls.at[body].position
                                         : vec_add(p2_outline_of(bodies, body)->anchor,
                                                   p2_outline_of(bodies, body)->shift);
    return (struct p2_sweep){p2_axes_of(motion.path.position) - p2_axes_of(start),
                             fabs(motion.angle) * extent};
}

P2_INLINE struct p2_sweep shape_gone(const struct p2_loop *loop, uint32_t shape, uint32_t body,
                                     bool in_group)
{
    if (!p2_shape_is_convex(loop->shapes, shape))
        return shape & P2_STATIC ? (struct p2_sweep){0} : gone_of(loop, body, 0);
    return in_group ? loop->gone.at[body - loop->bodies->first_outline]
                    : gone_of(loop, body, p2_convex_of(loop->shapes, shape)->extent);
}

/* Whether the axis that separated a pair at the start of the tick goes on doing so. The solver has
 * the sweeps of a pair in one group. Two balls otherwise have a cheaper test of their own. */
P2_INLINE bool stays_apart(const struct p2_loop *loop, const struct p2_watched_pair *pair,
                           const uint32_t both[2], bool in_one_group)
{
    const struct p2_solver *solver = loop->solver;
    const vec axis = {pair->nx, pair->ny};
    if ((fabsf(pair->nx) + fabsf(pair->ny) == 0) ||
        (p2_shape_is_ball(loop->shapes, pair->shapes.b) && !in_one_group))
        return false;
    struct p2_sweep sweep;
    if (in_one_group) {
        p2_quad a = solver->records.sweeps[solver->member_of.at[both[0]]],
                b = solver->records.sweeps[solver->member_of.at[both[1]]];
        sweep = (struct p2_sweep){p2_first_half(a - b), a[P2_SWERVE] + b[P2_SWERVE]};
    } else {
        sweep = sweep_of_paths(loop, (uint32_t[]){pair->shapes.a, pair->shapes.b}, both);
    }
    double closes = p2_max(vec_dot(p2_vec_of(sweep.travel), axis), 0) + sweep.swerve;
    if (loop->now > 0) {
        struct p2_sweep a = shape_gone(loop, pair->shapes.a, both[0], in_one_group),
                        b = shape_gone(loop, pair->shapes.b, both[1], in_one_group);
        closes += vec_dot(p2_vec_of(a.travel - b.travel), axis) + a.swerve + b.swerve;
    }
    return closes < 0.999F * pair->gap;
}

/* A bit for the pace of a body's group, if it has one. */
P2_INLINE uint64_t pace_of(const struct p2_solver *solver, uint32_t body)
{
    return p2_solver_has(solver, body) ? (uint64_t)1 << p2_island_of(solver, body)->pace : 0;
}

/* Returns the paces of the pair's bodies. */
P2_INLINE uint64_t watch(struct p2_loop *loop, const struct p2_watched_pair *pair)
{
    struct p2_carriers a = p2_carriers_of(loop->shapes, pair->shapes.a),
                       b = p2_carriers_of(loop->shapes, pair->shapes.b);
    uint64_t first = pace_of(loop->solver, a.first), second = pace_of(loop->solver, b.first);
    if (!stays_apart(loop, pair, (uint32_t[]){a.first, b.first}, first & second))
        p2_predict_touch(loop, pair->shapes);
    if (a.second != a.first || b.second != b.first)
        first |= pace_of(loop->solver, a.second) | pace_of(loop->solver, b.second);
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
    loop->failed |= !P2_RESIZE(loop->gone, loop->bodies->ground - loop->bodies->first_outline);
    for (size_t i = 0; i < contacts->part_count; i++) {
        const p2_watched_pairs pairs = contacts->parts[i].watched;
        for (size_t k = 0; k < pairs.count; k++)
            for (uint64_t paces = watch(loop, &pairs.at[k]) & sliced; paces; paces &= paces - 1)
                loop->failed |= !P2_PUSH(loop->watched[__builtin_ctzll(paces)], pairs.at[k]);
    }
}

static void note_gone(struct p2_loop *loop, const struct p2_set *set)
{
    const struct p2_bodies *bodies = loop->bodies;
    for (uint32_t i = set->members.first; i < set->members.end; i++) {
        uint32_t body = loop->solver->members.at[i].body;
        if (!p2_is_ball(bodies, body))
            loop->gone.at[body - bodies->first_outline] =
                gone_of(loop, body, p2_properties_of(bodies, body).extent);
    }
}

void p2_watch_again(struct p2_loop *loop, uint32_t pace)
{
    const struct p2_range sets = loop->solver->groups[pace].sets;
    for (uint32_t i = sets.first; loop->gone.count > 0 && i < sets.end; i++)
        note_gone(loop, &loop->solver->sets.at[i]);
    const p2_watched_pairs pairs = loop->watched[pace];
    for (size_t i = 0; i < pairs.count; i++) {
        if (p2_shape_is_ball(loop->shapes, pairs.at[i].shapes.b))
            p2_predict_touch(loop, pairs.at[i].shapes);
        else
            watch(loop, &pairs.at[i]);
    }
}
