/* An island is a set of bodies that lasting contacts, links and joints join. */
#ifndef P2_ISLANDS_H
#define P2_ISLANDS_H

#include "base/union_find.h"
#include "collision/contacts.h"

/* Each level asks for the root of 2 times the substeps of the last, and the first for one slice. */
enum { P2_DEMANDS = 22 };

/* Sums over an island's bodies that have links or joints: see whip_slices in pace.c. */
struct p2_tied_sums {
    double mass, twice_energy; /* kg, and J of their travel */
    vec momentum;
    float agility, mobility;  /* the greatest: as in p2_joint_state, and of their inverse masses */
    float least_rate_squared; /* the greatest, as in struct p2_demand */
    float loop_force, loop_size; /* N and m: the greatest among joints of mechanisms with loops */
    bool held;                   /* a link or joint ties one to what cannot move */
    bool touched;                /* one has a contact */
};

struct p2_island {
    /* The set that its next bodies go to, how many more do, and the number of its part after that.
     * These lie apart from what another thread reads meanwhile. */
    uint32_t set, room, next_part;

    /* How many of its bodies ask for each level of substeps: those with links or joints that are
     * nearly still, and the rest. */
    uint32_t demands[2][P2_DEMANDS];
    float lasting_demand; /* slices squared: the most that any asks for, but for blows on jointed
                             bodies */
    float demand_per_kg;  /* the same, for a steady weight on one of those */
    uint32_t work;        /* its contacts and links */
    float heaviest;       /* kg */
    uint32_t last_slices; /* that its bodies took in the last tick, summed */
    uint32_t pace;        /* see p2_pace_of */
    bool anchored;        /* something that cannot move acts on it */
    bool bouncy;          /* a body that a joint leads may bounce, or one follows an arc */
    bool limited;         /* it has a limit that is struck in an impact */
    bool targeted;        /* a body of it may be struck in this tick */
    bool turning;  /* an outline of it spins faster than P2_STILL_BODY sqrt(g / extent), or in space
                      a motor that it touches does */
    bool springy;  /* it has a spring between balls that is undamped, or whose balls bounce */
    uint32_t size; /* bodies */
    uint32_t bearing;         /* see P2_PILE_BODIES */
    uint32_t linked, jointed; /* bodies with links between balls, and with those or any joint */
    uint32_t first;           /* the rank of its first body in its group */
    double force; /* N: all the outside forces on it; a float would show the order of the sum */
    double foreseen_rate; /* 1/s, of substeps: see look_ahead.h */
    vec velocities;       /* m/s: the sum of its bodies' */
    vec residue;          /* kg m/s: what rounding has added to its momentum in a slice */
    double mass;          /* kg, of the bodies that share that */
    struct p2_tied_sums tied;
};

/* What one job has summed of one island. */
struct p2_island_share {
    uint32_t island; /* or P2_NONE */
    struct p2_island sums;
    struct p2_range left; /* where it has listed the bodies of other islands */
};

/* clang-format off */
#define P2_ISLANDS_ARRAYS(X) \
    X(p2_indices, parents)   /* by body, for union-find */ \
    X(P2_ARRAY(struct p2_ends), edges) /* by contact, for the same */ \
    X(p2_indices, left) /* the contacts, and later the bodies, that the jobs leave to one thread */ \
    X(P2_ARRAY(struct p2_island_share), shares) \
    X(p2_indices, island_of) /* by body, or P2_NONE if the solver does not have it */ \
    X(p2_indices, grounds) /* by anchored body: a contact that anchors it, and a loaded one if it has any */ \
    X(P2_ARRAY(struct p2_island), all) \
    X(P2_ARRAY(struct p2_demand), demands) /* by body */
/* clang-format on */

struct p2_demand {
    float rate_squared, tied_rate_squared; /* the second is for its links and joints alone */
    float least_rate_squared;              /* with longer substeps those would give way */
    uint32_t work, tied_work;              /* the second is again for those alone */
    uint32_t loads;                        /* that it bears */
    float agility;                         /* this and `held` are as in struct p2_tied_sums */
    bool anchored, held, springy, limited;
};

struct p2_islands {
    P2_DECLARE_ARRAYS(P2_ISLANDS_ARRAYS)
};

/* m: a body's size, within the limit that its radius sets for a pair. See tuning.h. */
P2_INLINE double p2_contact_size_of(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_min(p2_properties_of(bodies, body).size,
                  P2_MAX_SIZE_IN_RADII * bodies->states.at[body].radius);
}

/* Finds no islands, and leaves `island_of` empty, if there is nothing to solve. False if out of
 * memory. */
bool p2_find_islands(struct p2_islands *islands, struct p2_bodies *bodies,
                     const struct p2_contacts *contacts);

#endif
