/* A mechanism is a set of bodies that joints connect. Each is solved directly, after
 * the contacts and links of every substep: see mechanism_solver.h. Those of one group that have the
 * same pattern are solved side by side, as a gang. */
#ifndef P2_MECHANISMS_H
#define P2_MECHANISMS_H

#include "solver/joints/joint.h"
#include "solver/members.h"

struct p2_solver;
struct p2_group;

/* A joint in a pattern. A mechanism's bodies are its nodes, and each has the column of the same
 * number. Nodes and blocks count from the mechanism's first. */
struct p2_edge {
    uint32_t nodes[2]; /* P2_NONE for a body that cannot move */
    uint32_t block;    /* that couples the two nodes, or P2_NONE */
    uint32_t form;
};

/* Floats fit twice as many mechanisms into a gang. */
enum p2_precision { P2_IN_DOUBLES, P2_IN_FLOATS, P2_PRECISIONS };

struct p2_mechanism {
    struct p2_range nodes, edges, blocks;
    uint32_t pattern; /* the same number for those whose edges are the same */
    uint32_t drives;  /* how many of its joints have one */
    uint32_t forms;   /* the flags of all its joints */
    uint32_t twigs;   /* its first nodes: see twigs.h. Twig k hangs by edge k. */
    enum p2_precision precision;
};

struct p2_gang {
    uint32_t mechanisms[P2_BATCH], count;
    size_t start; /* lines into `lasting` */
};

/* clang-format off */
#define P2_MECHANISMS_ARRAYS(X) \
    X(P2_ARRAY(struct p2_mechanism), all) /* by pattern */ \
    X(p2_indices, bodies) /* by node */ \
    X(P2_ARRAY(struct p2_range), spans) /* by node: the blocks of its column */ \
    X(p2_indices, rows) /* by block */ \
    X(P2_ARRAY(struct p2_edge), edges) \
    X(p2_indices, joints) /* by edge */ \
    X(P2_ARRAY(struct p2_gang), gangs) /* by group */ \
    X(P2_ARRAY(struct p2_line), lasting) /* what each gang keeps for the tick */ \
    X(P2_ARRAY(struct p2_line), passing) /* what one gang needs for a substep */ \
    X(p2_indices, node_of) /* by body */ \
    X(p2_indices, colours) /* by body: a hash of the joints near it */ \
    X(p2_indices, queue) /* bodies, and later the rows of one column */ \
    X(p2_indices, marks) /* by node: the last column found to have its row */ \
    X(p2_indices, children) /* by node, in the elimination tree: the first, */ \
    X(p2_indices, siblings) /* and the next of the same parent */
/* clang-format on */

/* Those that return a bool return false if out of memory. */
struct p2_mechanism_kernels {
    /* Forms a group's gangs, once it has its members. That may move the memory of all others. */
    bool (*form)(struct p2_solver *solver, struct p2_group *group);

    /* Fills them, once every group has its gangs. */
    void (*load)(struct p2_solver *solver, const struct p2_group *group);

    /* Begins a round, and applies the joints' last impulses for the contacts to reckon with. */
    void (*warm)(struct p2_solver *solver, const struct p2_group *group);

    bool (*solve)(struct p2_solver *solver, const struct p2_group *group,
                  struct p2_substep substep);

    /* Gives each joint the load that it ends the tick with. */
    void (*store)(struct p2_solver *solver, const struct p2_group *group);
};

struct p2_mechanisms {
    const struct p2_mechanism_kernels *kernels[P2_PRECISIONS];
    P2_DECLARE_ARRAYS(P2_MECHANISMS_ARRAYS)
};

extern const struct p2_mechanism_kernels p2_plain_mechanism_kernels, p2_avx2_mechanism_kernels,
    p2_plain_float_mechanism_kernels, p2_avx2_float_mechanism_kernels;

/* These return false if out of memory. The first does nothing unless the joints have changed, and
 * the second needs the groups. */
bool p2_find_mechanisms(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies);
bool p2_build_gangs(struct p2_solver *solver);

#endif
