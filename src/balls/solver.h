/* The solver of lasting contacts: what it works on, and its parts. */
#ifndef P2_SOLVER_H
#define P2_SOLVER_H

#include "balls/kernels.h"

/* Of a radius: how far a load may squeeze a ball, where enough substeps can be afforded. */
#define P2_SQUEEZE 0.005

/* Of a radius: nothing sleeps with a deeper overlap. */
#define P2_RESTING_OVERLAP 0.015

/* 1/s²: a load over a radius that is too slight to push an overlap out with. */
#define P2_NO_LOAD 0.1

/* A ball that the solver has is marked in flock->chosen. At first the mark is one more than the
 * gaps that its crowd may still reach across, and at the end it says whether an obstacle pressed on
 * it. */
enum { P2_CROWD_HOPS = 3, P2_RAILED = 0xff };

struct p2_flock;
struct p2_part;

/* A contact between two balls. */
struct p2_contact {
    uint32_t a, b;
    uint32_t load; /* its place among the records of contacts */
    uint32_t colour;
};

/* Contacts that one thread solves, in batches of one colour after another. */
struct p2_lot {
    P2_ARRAY(struct p2_contact) contacts;
    P2_ARRAY(struct p2_batch) batches;
};

/* A contact of a ball with an obstacle, in the frame of the obstacle's nearest point. These are
 * few, so they are solved one at a time. */
struct p2_rail {
    uint32_t track, edge, load;
    bool face_only, turning;
    vec offset, velocity; /* of the ball, but for what the solver has changed */
    vec along;            /* a unit vector */
    double low, high;     /* how far the edge runs along it */
    vec swirl, turn;      /* the point's velocity about its hub, and how both turn in a substep */
    double spin, thickness;
    double reach, friction, rim, bias, leak;
    double normal, tangent, usual, total; /* as in a batch, and the normal ones summed */
    vec impulse;
    double gap; /* as last measured */
};

struct p2_solver_part {
    bool active;
    size_t first_load;         /* its dummy contact, which its real ones follow */
    struct p2_lot inner, seam; /* a seam's contacts reach into other parts */
    P2_ARRAY(struct p2_rail) rails;
    P2_ARRAY(struct p2_brakes) brakes;
    p2_indices strikes; /* pairs, and edges plus P2_OBSTACLE_KEY, that are about to meet hard */
    P2_ARRAY(struct p2_overlap) surveyed;
    p2_indices squeezed; /* tracks that end too deep in something to sleep */

    /* 1/s²: loads over radii. The urgent one is of strikes at first, and then of deep overlaps. */
    double peak_strain, strain_sum, urgent_strain;
};

struct p2_span {
    uint32_t first, count;
};

struct p2_solver {
    bool ran;
    P2_ARRAY(struct p2_change) storage;
    struct p2_records records; /* each part also has a dummy of each, to pad batches with */
    p2_indices colours;        /* by track: a bit for each that it has a contact of */
    P2_ARRAY(struct p2_load) loads;
    P2_ARRAY(struct p2_start) starts;
    p2_indices pair_of;             /* by contact: its pair, in its part */
    P2_ARRAY(struct p2_span) spans; /* by track: its range of the loads */
    struct p2_substep substep;
    uint32_t substeps, substeps_done;
    vec residue; /* m/s, to take from every ball that was pressed */
};

/* substeps.c: chooses the substeps for this slice, and afterwards what to remember for the next. */
void p2_choose_substeps(struct p2_flock *flock);
struct p2_strain p2_strain_after(const struct p2_flock *flock);

/* contacts.c: lists a part's contacts, each with the load that it last bore. */
void p2_list_contacts(void *context, size_t index);

/* lot.c */
void p2_lot_fill(struct p2_flock *flock, struct p2_part *part, struct p2_lot *lot);
void p2_lot_empty(struct p2_flock *flock, struct p2_part *part, struct p2_lot *lot);

/* Sees to a contact, with a ball or an obstacle, that ends the slice overlapping. */
void p2_note_squeeze(struct p2_flock *flock, struct p2_part *part, struct p2_pair pair,
                     struct p2_overlap overlap);

/* rails.c */
void p2_rails_prime(struct p2_flock *flock, struct p2_part *part);
void p2_rails_press(struct p2_flock *flock, struct p2_part *part);
void p2_rails_finish(struct p2_flock *flock, struct p2_part *part);

/* brakes.c */
void p2_brakes_fit(struct p2_flock *flock, struct p2_part *part);

/* handover.c: turns the solver's result into events and paths for the sweep. */
bool p2_hand_over(struct p2_flock *flock);

#endif
