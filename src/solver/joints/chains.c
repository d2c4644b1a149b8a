/* Joining the rigid links into chains: the straightest paths that meet no ball twice. A chain's
 * equations are tridiagonal, so a rope of any length is solved exactly in one pass. */
#include "solver/groups.h"

/* At a hub, links are matched this many at a time. */
enum { MAX_AT_ONCE = 8 };

/* A chain that finds all these taken has a colour to itself. */
enum { SHARED_COLOURS = 64 };

struct spoke {
    float x, y;
    uint32_t link, end;
};

static struct p2_chain_link describe(const struct p2_solver *solver,
                                     const struct p2_link_state *link)
{
    const struct p2_state *states = solver->bodies->states.at;
    const vec span = vec_sub(states[link->b].position, states[link->a].position);
    const double distance = vec_length(span);
    const vec direction = distance > 0 ? vec_scale(span, 1 / distance) : (vec){1, 0};
    return (struct p2_chain_link){
        .balls = {link->a, link->b},
        .next = {P2_NONE, P2_NONE},
        .x = (float)direction.x,
        .y = (float)direction.y,
        .excess = (float)(distance - link->length),
        .pace =
            (uint8_t)p2_island_of(solver, p2_solver_has(solver, link->a) ? link->a : link->b)->pace,
        .rigid = link->rigid,
        .waiting = true};
}

/* Joins the straightest two, then the straightest two of the rest, and so on. */
static void match(struct p2_chain_link *links, struct spoke *spokes, size_t count)
{
    for (; count >= 2; count -= 2) {
        size_t first = 0, second = 1;
        int least = INT32_MAX;
        for (size_t i = 0; i < count; i++) {
            for (size_t j = i + 1; j < count; j++) {
                float cosine = spokes[i].x * spokes[j].x + spokes[i].y * spokes[j].y;
                int bend = (int)((cosine + 1) * (float)P2_STRAIGHTNESS_STEPS);
                if (bend < least) {
                    least = bend;
                    first = i;
                    second = j;
                }
            }
        }
        links[spokes[first].link].next[spokes[first].end] = spokes[second].link;
        links[spokes[second].link].next[spokes[second].end] = spokes[first].link;
        spokes[second] = spokes[count - 1];
        spokes[first] = spokes[count - 2];
    }
}

/* Whether a ball's only two links lead to branches. Joined at its corners, the hem of a cloth would
 * be one long chain that no other could lie beside. */
static bool is_corner(const struct p2_solver *solver, const struct spoke *spokes)
{
    for (size_t i = 0; i < 2; i++) {
        struct p2_range links = p2_links_of(
            solver->bodies, solver->chain_links.at[spokes[i].link].balls[!spokes[i].end]);
        if (links.end - links.first <= 2)
            return false;
    }
    return true;
}

static void match_at(struct p2_solver *solver, uint32_t ball)
{
    const struct p2_bodies *bodies = solver->bodies;
    struct spoke spokes[MAX_AT_ONCE];
    size_t count = 0;
    struct p2_range links = p2_links_of(bodies, ball);
    const bool bends = links.end - links.first == 2;
    solver->chain_balls.at[ball].is_hub = links.end - links.first > P2_MAX_PLAIN_CONSTRAINTS;
    for (; links.first < links.end; links.first++) {
        uint32_t index = bodies->links_by_ball.at[links.first];
        const struct p2_chain_link *link = &solver->chain_links.at[index];
        if (!link->rigid)
            continue;
        uint32_t end = link->balls[1] == ball;
        float away = 1 - 2 * (float)end;
        spokes[count++] = (struct spoke){link->x * away, link->y * away, index, end};
        if (count == MAX_AT_ONCE) {
            match(solver->chain_links.at, spokes, count);
            count = 0;
        }
    }
    if (!(bends && count == 2 && is_corner(solver, spokes)))
        match(solver->chain_links.at, spokes, count);
}

/* Gives a chain the first colour that none of its balls has yet. */
static void colour(struct p2_solver *solver, struct p2_chain *chain)
{
    const struct p2_chain_step *steps = solver->chain_steps.at + chain->first;
    struct p2_chain_ball *balls = solver->chain_balls.at;
    uint64_t used = 0;
    for (uint32_t i = 0; i < chain->count; i++) {
        used |= balls[steps[i].ball].colours;
        if (balls[steps[i].ball].is_hub && chain->kind == P2_RIGID)
            chain->kind = P2_AT_HUB;
    }
    chain->colour = ~used ? (uint32_t)__builtin_ctzll(~used) : SHARED_COLOURS + chain->first;
    for (uint32_t i = 0; i < chain->count; i++)
        if (steps[i].ball >= solver->bodies->first_free_ball)
            balls[steps[i].ball].colours |= ~used & (used + 1);
}

static bool is_waiting(const struct p2_solver *solver, uint32_t link)
{
    return link != P2_NONE && solver->chain_links.at[link].waiting;
}

/* Lays the path that starts at one end of a link. Where it meets itself, a new chain begins. */
static void lay(struct p2_solver *solver, uint32_t index, uint32_t from)
{
    struct p2_chain_link *links = solver->chain_links.at;
    struct p2_chain_ball *balls = solver->chain_balls.at;
    struct p2_chain_step *steps = solver->chain_steps.at;
    uint32_t count = (uint32_t)solver->chain_steps.count;
    for (uint32_t ball = links[index].balls[from]; is_waiting(solver, index);) {
        struct p2_chain *chain = &solver->chains.at[solver->chains.count++];
        *chain = (struct p2_chain){.first = count,
                                   .pace = links[index].pace,
                                   .kind = links[index].rigid ? P2_RIGID : P2_YIELDING};
        const uint32_t stamp = balls[ball].chain = (uint32_t)solver->chains.count;
        while (is_waiting(solver, index)) {
            struct p2_chain_link *link = &links[index];
            uint32_t end = link->balls[0] == ball;
            if (balls[link->balls[end]].chain == stamp)
                break;
            steps[count++] = (struct p2_chain_step){ball, index};
            ball = link->balls[end];
            balls[ball].chain = stamp;
            link->waiting = false;
            index = link->next[end];
        }
        steps[count++] = (struct p2_chain_step){ball, P2_NONE};
        chain->count = count - chain->first;
        colour(solver, chain);
    }
    solver->chain_steps.count = count;
}

bool p2_find_chains(struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    const size_t count = bodies->links.count;
    if (!P2_RESIZE(solver->chain_links, count) || !P2_RESERVE(solver->chains, count) ||
        !P2_RESERVE(solver->chain_steps, 2 * count) ||
        !P2_RESIZE(solver->chain_balls, bodies->first_outline))
        return false;
    P2_ZERO(solver->chain_balls);
    solver->chains.count = solver->chain_steps.count = 0;
    struct p2_chain_link *links = solver->chain_links.at;
    for (uint32_t i = 0; i < count; i++) {
        P2_PREFETCH_AHEAD(&bodies->links.at[i]);
        links[i] = p2_link_is_awake(bodies, &bodies->links.at[i]) && !bodies->links.at[i].is_joint
                       ? describe(solver, &bodies->links.at[i])
                       : (struct p2_chain_link){.waiting = false};
    }
    for (uint32_t ball = bodies->first_free_ball; ball < bodies->first_outline; ball++)
        if (p2_solver_has(solver, ball))
            match_at(solver, ball);
    for (uint32_t i = 0; i < count; i++)
        if (links[i].waiting && (links[i].next[0] == P2_NONE || links[i].next[1] == P2_NONE))
            lay(solver, i, links[i].next[0] != P2_NONE);

    /* What is left is rings. */
    for (uint32_t i = 0; i < count; i++)
        if (links[i].waiting)
            lay(solver, i, 0);
    return true;
}
