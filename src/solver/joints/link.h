/* Links and springs, which are the distance joints. chains.c joins them into chains, bundles.c lays
 * those side by side, link_loads.c fills them, and link.c steps them with the kernels of
 * simd/kernel_chains.h. */
#ifndef P2_LINK_H
#define P2_LINK_H

#include "motion/bodies.h"
#include "motion/joints.h"
#include "solver/simd/kernels.h"

struct p2_solver;
struct p2_group;

/* All that laying a link takes. */
struct p2_chain_link {
    _Alignas(P2_CACHE_LINE / 2) uint32_t balls[2];
    uint32_t next[2]; /* the links that follow it at each ball */
    float x, y;       /* its direction, from the first ball */
    float excess;     /* m, over its length */
    uint8_t pace;
    bool rigid;
    bool waiting; /* to be laid in a chain */
};

struct p2_chain_ball {
    uint64_t colours; /* a bit for that of each chain through it */
    uint32_t chain;   /* the last of those, counted from 1 */
    bool is_hub;
};

/* A ball of a chain, and the link to the next, or P2_NONE. */
struct p2_chain_step {
    uint32_t ball, link;
};

/* A spring or a slack link is a chain by itself. They are solved in this order. */
enum p2_chain_kind { P2_YIELDING, P2_RIGID, P2_AT_HUB };

struct p2_chain {
    uint32_t first, count; /* of its steps */
    uint32_t colour;       /* chains of one colour share no ball that can move */
    uint8_t pace, kind;
};

/* Chains of one pace, kind and colour, laid side by side and end to end. */
struct p2_bundle {
    struct p2_range rows;
    uint8_t kind;
    bool breakable, rubs; /* some link of it has a strength; some ball of it damps bending */
};

/* One lane of a row: a link, from this row's ball to that of the next. */
struct p2_link_lane {
    struct p2_link_rows *row;
    size_t lane;
    uint32_t link; /* or P2_NONE */
    float *value;  /* the change of its impulse, once it is weighed */
};

P2_INLINE struct p2_link_lane p2_link_lane_of(struct p2_chains chains, struct p2_link_rows *row,
                                              size_t lane)
{
    return (struct p2_link_lane){row, lane, chains.settings[row - chains.first].link[lane],
                                 &chains.unknowns[row - chains.first].value[lane]};
}

/* The sum of its balls' inverse masses, or 0 if there is no link or it has snapped. */
P2_INLINE float p2_mobility_at(struct p2_link_lane at)
{
    return at.row->compliance[at.lane] > 0 ? at.row[0].mass[at.lane] + at.row[1].mass[at.lane] : 0;
}

P2_INLINE uint32_t p2_member_at(struct p2_link_lane at, size_t end)
{
    return at.row[end].member[at.lane] / sizeof(p2_quad);
}

/* 1/s²: the square of the rate of substeps that a link asks for. */
double p2_link_rate_squared(const struct p2_bodies *bodies, uint32_t link);

/* 1/(kg m²): the greatest inverse inertia with which a rigid link of a body turns. */
double p2_agility_of_links(const struct p2_bodies *bodies, uint32_t body);

/* Joins the links that are awake into chains, and colours them. False if out of memory. */
bool p2_find_chains(struct p2_solver *solver);

/* Fills a bundle's rows, once they have their links and members, from the links' last loads. */
void p2_load_bundle(struct p2_solver *solver, struct p2_bundle *bundle);

/* Makes the rows of every group, once its members have their masses. False if out of memory. */
bool p2_build_link_rows(struct p2_solver *solver);

/* Turns each link's impulse to its present direction. If a round starts, none is applied yet, and
 * if an interval does, ropes first lose energy by bending. */
void p2_aim_links(struct p2_solver *solver, const struct p2_group *group,
                  const struct p2_round *round, struct p2_substep substep);

/* False if out of memory. */
bool p2_solve_links(struct p2_solver *solver, const struct p2_group *group,
                    const struct p2_round *round, struct p2_substep substep);

/* Gives each link the load that it ends the tick with. */
void p2_store_links(struct p2_solver *solver, const struct p2_group *group);

/* Squared. A ball that has a joint gives way to its link as a contact does to a steady load. */
P2_INLINE double p2_rate_at_joints(const struct p2_bodies *bodies, const struct p2_link_state *link,
                                   double tension)
{
    const double mobility = p2_jointed_mobility(bodies, link);
    return mobility > 0 ? fabs(tension) * mobility / (P2_LOAD_SQUEEZE * link->length) : 0;
}

#endif
