/* A mechanism is a set of bodies that joints connect. Each is solved directly, in doubles, after
 * the contacts and links of every substep: see mechanism_solver.c. */
#ifndef P2_MECHANISMS_H
#define P2_MECHANISMS_H

#include "solver/joints/cholesky.h"
#include "solver/joints/joint.h"
#include "solver/members.h"

struct p2_solver;
struct p2_group;

/* A body of a mechanism. It has the column of the same number. Each triple is x, y and angle. */
struct p2_node {
    struct p2_joint_end end; /* at the present kick */
    double free[3];          /* its velocity without its joints' impulses of this substep */
    double applied[3];       /* the change that those make */
    double mass, inertia;    /* all but infinite for what cannot move or turn */
    double moment;           /* N m: its joints' forces times their arms */
    double pull;             /* N/m: those forces over the lengths that turn them */
    bool quiet;              /* the substeps can follow its ringing and its spin */
    uint32_t body, member;
};

/* An impulse along a coordinate: offset - weight × the rate after it, kept within its bounds. */
struct p2_term {
    double offset, weight, least, most;
};

/* A joint of a mechanism. */
struct p2_edge {
    uint32_t joint;
    uint32_t nodes[2];    /* P2_NONE for a body that cannot move */
    uint32_t block;       /* that couples the two nodes, or P2_NONE */
    double size, arms[2]; /* m */
    double turning;       /* 1/m: how fast the direction of its force turns as its bodies move */
    struct p2_coordinates coordinates;
    double rates[3];               /* of the coordinates, at the free velocities */
    double offsets[3], weights[3]; /* summed over the terms of each coordinate */
    vec impulse, total;            /* on a: in this substep, and so far in the tick */
    double pull;                   /* of a link: the same total, along it */
    uint32_t terms;                /* the first of its P2_JOINT_TERMS, if it has a drive */
};

struct p2_mechanism {
    struct p2_range nodes, edges, blocks;
    double weight; /* kg: the impulse of a locked coordinate for each m/s of error */
    bool breakable;
};

/* clang-format off */
#define P2_MECHANISMS_ARRAYS(X) \
    X(P2_ARRAY(struct p2_mechanism), all) /* by group */ \
    X(P2_ARRAY(struct p2_node), nodes) \
    X(P2_ARRAY(struct p2_column), columns) \
    X(P2_ARRAY(struct p2_block), blocks) \
    X(P2_ARRAY(struct p2_edge), edges) \
    X(P2_ARRAY(struct p2_term), terms) \
    X(p2_indices, node_of) /* by body */ \
    X(p2_indices, queue) /* bodies, and later the rows of one column */ \
    X(p2_indices, marks) /* by node: the last column found to have its row */ \
    X(p2_indices, children) /* by node, in the elimination tree: the first, */ \
    X(p2_indices, siblings) /* and the next of the same parent */
/* clang-format on */

struct p2_mechanisms {
    P2_DECLARE_ARRAYS(P2_MECHANISMS_ARRAYS)
};

/* Lays out the mechanisms of every group, once it has its members. False if out of memory. */
bool p2_build_mechanisms(struct p2_solver *solver);

/* Applies the joints' last impulses at the start of a round, for the contacts to reckon with. */
void p2_warm_mechanisms(struct p2_solver *solver, const struct p2_group *group);

/* False if out of memory. */
bool p2_solve_mechanisms(struct p2_solver *solver, const struct p2_group *group,
                         struct p2_substep substep);

/* Gives each joint the load that it ends the tick with. */
void p2_store_mechanisms(struct p2_solver *solver, const struct p2_group *group);

#endif
