/* Links and springs, which are the distance joints. Each is a row of the solver, in doubles. */
#ifndef P2_LINK_H
#define P2_LINK_H

#include "motion/bodies.h"
#include "solver/members.h"

struct p2_solver;
struct p2_group;

/* The rows of a chain follow each other, and the b of each is the a of the next. */
struct p2_link_row {
    uint32_t a, b; /* members */
    uint32_t link;
    bool joined;           /* to the row before */
    bool at_hub;           /* of the first row of a chain: the chain meets a hub */
    bool gone;             /* it has snapped */
    double a_mass, b_mass; /* inverses */
    double length, slack, compliance;
    double light_load;    /* an impulse: see P2_LIGHT_LOAD */
    double impulse, mean; /* in a substep; positive if it pulls */
    double total;         /* of the impulses of the tick's earlier substeps */
    vec applied;          /* to a, in each substep */

    /* At the start of the round. */
    vec span, drift; /* the position and velocity of b, less those of a */
    double mending;  /* m/s */

    /* At the present kick. The direction is from a to b. */
    vec direction;
    double inverse_length, excess;
    double bias;  /* m/s */
    double swing; /* m that swinging added in the last substep, or less than 0 if not known */

    vec start;              /* of a spring: from a to b, at the start of the interval */
    double value, coupling; /* of Gaussian elimination */
};

/* A link's neighbours in its chain, at its ends a and b. */
struct p2_chain_link {
    uint32_t next[2];
    bool laid;
};

/* 1/s²: the square of the rate of substeps that a link asks for. */
double p2_link_rate_squared(const struct p2_bodies *bodies, uint32_t link);

/* Makes the rows of every group, once its members have their masses. False if out of memory. */
bool p2_build_link_rows(struct p2_solver *solver);

/* Takes energy from the bending of ropes, at the start of an interval of `dt` seconds. */
void p2_damp_bending(struct p2_solver *solver, const struct p2_group *group, double time,
                     double dt);

/* Turns each row's impulse to its present direction. If a round starts, none is applied yet. */
void p2_aim_links(struct p2_solver *solver, const struct p2_group *group, struct p2_substep substep,
                  bool starts_round);

/* False if out of memory. */
bool p2_solve_links(struct p2_solver *solver, const struct p2_group *group,
                    struct p2_substep substep);

/* Gives each link the load that it ends the tick with, and then the cache its mean. */
void p2_store_links(struct p2_solver *solver, const struct p2_group *group);
void p2_remember_links(const struct p2_solver *solver, const struct p2_group *group);

#endif
