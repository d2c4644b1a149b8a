/* There are two kinds. A machine may land on several feet at once, or an outline on several edges,
 * whose times of impact only rounding or a slight tilt parts. And a blow that does not bounce
 * drives a body into whatever it rests on, which would take endless impacts in turn if the striker
 * is the heavier, or a stack lands. So would a body that has collapsed, at any speed. Solved
 * together, those pairs give the limit of that series. */
#include "impacts/touching.h"
#include "base/union_find.h"
#include "collision/restitution.h"
#include "impacts/meetings.h"

/* A breadth-first search from a blow, or from a meeting of a body that has collapsed. */
struct search {
    struct p2_loop *loop;
    uint32_t blow;
    bool dead;   /* it does not bounce */
    bool urgent; /* it is on the way to an impact zone, so a large island is searched too */
    uint32_t bodies[P2_FEW_BODIES];
    size_t count;
};

static void reach(struct search *search, uint32_t body)
{
    const struct p2_solver *solver = search->loop->solver;
    bool wanted = search->count < P2_FEW_BODIES && p2_is_movable(solver->bodies, body) &&
                  !(p2_flags_of(solver->bodies, body) & P2_IN_ZONE) &&
                  (search->urgent || !p2_solver_has(solver, body) ||
                   p2_island_of(solver, body)->size <= P2_FEW_BODIES) &&
                  !p2_is_limp(solver->bodies, body);
    for (size_t i = 0; wanted && i < search->count; i++)
        wanted = search->bodies[i] != body;
    if (wanted)
        search->bodies[search->count++] = body;
}

static void follow_joints(struct search *search, uint32_t body)
{
    const struct p2_bodies *bodies = search->loop->bodies;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        const struct p2_joint_state *joint =
            &bodies->joints.at[bodies->joints_by_body.at[own.first]];
        if (!(p2_kind_of_form(joint->form) == PHYS2D_LINK && (joint->form & P2_ELASTIC_JOINT)))
            reach(search, joint->ends[joint->ends[0] == body]);
    }
    for (struct p2_range own = p2_links_of(bodies, body); own.first < own.end; own.first++) {
        const struct p2_link_state *link = &bodies->links.at[bodies->links_by_ball.at[own.first]];
        if (!link->springy)
            reach(search, link->a == body ? link->b : link->a);
    }
}

static bool is_dead(const struct p2_bodies *bodies, const struct p2_pair *pair)
{
    return pair->bounce == 0 ||
           (!p2_is_elastic(pair) && p2_losses_of(bodies, pair) > P2_COLLAPSE_LOSSES);
}

static void add(const struct search *search, const struct p2_meeting *meeting)
{
    struct p2_loop *loop = search->loop;
    const uint32_t index = (uint32_t)loop->meetings.count;
    loop->failed |= !P2_PUSH(loop->meetings, *meeting) || !P2_PUSH(loop->meeting_parents, index);
    if (!loop->failed)
        p2_union(&loop->meeting_parents, search->blow, index);
}

/* Takes a pair of the blow's own two bodies that is level with it. It gets the blow's normal, or a
 * seam under a tilted face would push sideways. */
static void consider_level(struct search *search, const struct p2_pair *pair)
{
    const struct p2_loop *loop = search->loop;
    const struct p2_meeting *blow = &loop->meetings.at[search->blow];
    const struct p2_point *first = blow->manifold.points;
    struct p2_meeting meeting = {.pair = *pair};
    struct p2_point *points = meeting.manifold.points;
    if (pair->bodies[0] != blow->pair.bodies[0] || pair->bodies[1] != blow->pair.bodies[1] ||
        (pair->a == blow->pair.a && pair->b == blow->pair.b) || !p2_touches_now(loop, &meeting) ||
        !meeting.blow || !p2_strike_together(first, points, pair->size) ||
        vec_length(vec_sub(points->normal, first->normal)) > P2_GRAZE)
        return;
    for (size_t i = 0; i < meeting.manifold.count; i++) {
        points[i].normal = first->normal;
        meeting.approaches[i] = p2_approach_of(loop->bodies, pair, &points[i], loop->now);
    }
    add(search, &meeting);
}

static void consider(struct search *search, const struct p2_pair *pair)
{
    struct p2_loop *loop = search->loop;
    struct p2_meeting meeting = {.pair = *pair};
    if (!p2_touches_now(loop, &meeting))
        return;
    const bool piled =
        (p2_sides_of(loop->bodies, pair).either & P2_IN_PILE) && !p2_is_elastic(pair);
    meeting.bears =
        search->dead && !meeting.blow &&
        (piled || pair->bounce == 0 || p2_losses_of(loop->bodies, pair) > P2_COLLAPSE_LOSSES);
    if (!meeting.bears && !(meeting.blow && meeting.manifold.points[0].gap <= P2_SLOP * pair->size))
        return;
    add(search, &meeting);
    for (size_t i = 0; i < 3; i++)
        reach(search, pair->bodies[i]);
}

static void search_about(struct search *search, uint32_t body,
                         void (*visit)(struct search *, const struct p2_pair *))
{
    struct p2_loop *loop = search->loop;
    p2_indices *found = &loop->broad->found;
    for (struct p2_range own = p2_shapes_of(loop->shapes, body); own.first < own.end; own.first++) {
        loop->failed |= !p2_find_near(loop->broad, own.first, loop->now);
        p2_sort_indices(found);
        for (size_t i = 0; !loop->failed && i < found->count; i++) {
            struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
            const size_t count =
                found->at[i] == own.first
                    ? 0
                    : p2_filter_pair(loop->shapes, p2_ordered_pair(own.first, found->at[i]), pairs);
            for (size_t k = 0; k < count; k++)
                visit(search, &pairs[k]);
        }
    }
}

/* What strikes the bodies of a blow that bounces, at this moment, has its own event. */
static void spread(struct search *search)
{
    const size_t struck = search->dead ? 0 : search->count;
    for (size_t i = 0; i < search->count; i++) {
        follow_joints(search, search->bodies[i]);
        if (i >= struck)
            search_about(search, search->bodies[i], consider);
    }
}

/* What is wedged between fixed things, was laid without room, or has links or joints, is left to an
 * impact zone. */
static bool has_collapsed_freely(const struct p2_bodies *bodies, const struct p2_pair *pair)
{
    return p2_is_movable(bodies, pair->bodies[1]) &&
           !(p2_sides_of(bodies, pair).either & (P2_SPAWNED | P2_LINKED)) &&
           p2_losses_of(bodies, pair) > P2_COLLAPSE_LOSSES;
}

static bool is_among_few(const struct p2_solver *solver, uint32_t body)
{
    const uint32_t size = p2_solver_has(solver, body) ? p2_island_of(solver, body)->size : 1;
    return size > 1 && size <= P2_FEW_BODIES;
}

/* Whether a few outlines rest on something that the solver will have only in the next tick. It lets
 * them fall until then, and they would sink into each other if each pair were stopped in turn. */
static bool has_just_landed(const struct p2_loop *loop, const struct p2_pair *pair)
{
    const size_t side = !p2_is_movable(loop->bodies, pair->bodies[0]);
    const uint32_t body = pair->bodies[side];
    return !p2_is_movable(loop->bodies, pair->bodies[1 - side]) &&
           !p2_is_ball(loop->bodies, body) && is_among_few(loop->solver, body) &&
           !p2_island_of(loop->solver, body)->anchored;
}

/* Whether a blow with no bounce would set off a long series of impacts. */
static bool spreads(const struct p2_loop *loop, const struct p2_pair *pair, struct p2_sides sides)
{
    return p2_is_uneven(loop->bodies, pair, sides) || is_among_few(loop->solver, pair->bodies[0]) ||
           is_among_few(loop->solver, pair->bodies[1]);
}

static void add_supports(struct p2_loop *loop, uint32_t blow)
{
    const struct p2_meeting *meeting = &loop->meetings.at[blow];
    const struct p2_pair *pair = &meeting->pair;
    if (!meeting->blow && !has_collapsed_freely(loop->bodies, pair) && !has_just_landed(loop, pair))
        return;
    struct search search = {.loop = loop,
                            .blow = blow,
                            .dead = is_dead(loop->bodies, pair) || !p2_is_hard(meeting),
                            .urgent = !meeting->blow &&
                                      p2_losses_of(loop->bodies, pair) > P2_NO_BOUNCE_LOSSES};
    const struct p2_sides sides = p2_sides_of(loop->bodies, pair);
    if (meeting->blow && (search.dead ? !spreads(loop, pair, sides) : !(sides.either & P2_LINKED)))
        return;
    for (size_t i = 0; i < 3; i++)
        reach(&search, meeting->pair.bodies[i]);
    spread(&search);
}

void p2_add_touching(struct p2_loop *loop, uint32_t blow)
{
    const struct p2_meeting *meeting = &loop->meetings.at[blow];
    const uint32_t *both = meeting->pair.bodies;
    if (meeting->blow && meeting->manifold.count > 1)
        search_about(&(struct search){.loop = loop, .blow = blow},
                     both[!p2_is_movable(loop->bodies, both[0])], consider_level);
    add_supports(loop, blow);
}

void p2_add_bearing(struct p2_loop *loop, const uint32_t ends[2])
{
    struct search search = {.loop = loop, .dead = true};
    for (size_t i = 0; i < 2; i++)
        reach(&search, ends[i]);
    spread(&search);
}
