/* A cluster: the points that meet at one moment and share bodies. Each is a row, and all rows are
 * solved together by Gauss-Seidel. The same rows serve for velocities and for accelerations. */
#ifndef P2_CLUSTER_H
#define P2_CLUSTER_H

#include "collision/narrow_phase.h"

/* A body of the cluster. The first is the ground, which stands for all that cannot move. */
struct p2_cluster_member {
    uint32_t body;
    double inverse_mass, inverse_inertia;
    vec change; /* that the impulses so far make */
    double spin_change;
    bool meets;  /* it touches, and is not just linked to a body that does */
    bool struck; /* it takes part in an impact, and not just a lasting contact */
};

/* One direction of a row. */
struct p2_axis {
    double arms[3];
    double speed;        /* that the impulse is to cancel */
    double inverse_mass; /* of the row, in this direction */
    double softness;     /* the speed that a unit of impulse leaves uncancelled */
    double impulse;
};

struct p2_row {
    uint32_t members[3];
    double weights[3];
    vec direction; /* the normal */
    struct p2_axis normal, tangent;
    double bounce, friction;
    double rebound;   /* m/s, that is added to its normal speed while friction is solved */
    double least;     /* of the normal impulse: -INFINITY for a link */
    uint32_t meeting; /* P2_NONE for a link or joint */
    uint32_t joint;   /* the slot of that link or joint */
    bool pushes_only; /* of such a row: it is a limit, or a slack link */
    bool is_motor;    /* of such a row: it keeps a motor at its speed */
    double capacity;  /* N s or N m s: the most that its joint or motor can take, or else 0 */
    double carried;   /* of a joint's row: the rate that a motor outline gives it, less any that it
                         should have */
    struct p2_point point;
};

/* A link or joint, or only its motor, that the present impact is too hard for. */
struct p2_yielding {
    uint32_t joint;
    bool is_motor;
};

/* clang-format off */
#define P2_CLUSTER_ARRAYS(X) \
    X(P2_ARRAY(struct p2_cluster_member), members) \
    X(P2_ARRAY(struct p2_row), rows) \
    X(P2_ARRAY(struct p2_yielding), yielding) \
    X(p2_indices, member_of) /* by body; stale unless that member is the body's */
/* clang-format on */

struct p2_cluster {
    struct p2_bodies *bodies;
    bool exact;    /* its rows are solved until they converge, and not just roughly */
    bool jointed;  /* some are those of joints */
    bool easing;   /* it is depenetration's, which loads no joint, so that all are rigid to it */
    bool bearing;  /* outlines bear in it, through which a weight must pass as an impact does */
    bool at_limit; /* a limit is struck in it */
    bool failed;   /* out of memory */
    double left;   /* s, until the solver gives one of its bodies a new path, or the tick ends */
    double rigid_impulse; /* N s, of its contacts before a motor yielded; infinite if they locked */
    P2_DECLARE_ARRAYS(P2_CLUSTER_ARRAYS)
};

/* Empties the cluster. False if out of memory. */
bool p2_cluster_reset(struct p2_cluster *cluster, struct p2_bodies *bodies);

bool p2_cluster_has(const struct p2_cluster *cluster, uint32_t body);

/* A body's member, which is added if it is new. */
uint32_t p2_cluster_include(struct p2_cluster *cluster, uint32_t body);

/* Adds a row with no speeds, or returns NULL if memory ran out or nothing can give way there. */
struct p2_row *p2_cluster_add(struct p2_cluster *cluster, const struct p2_pair *pair,
                              const struct p2_point *point);

/* About how far a row parts for each metre that the rims of its pivoted bodies go, or infinity if
 * it has none. A push nearly in line with a pivot turns its body far to gain little. */
double p2_cluster_leverage(const struct p2_cluster *cluster, const struct p2_row *row);

/* Adds about `count` rows for the rigid links and joints nearest to the members, so that an impact
 * does not stretch them. */
void p2_cluster_add_links(struct p2_cluster *cluster, double time, size_t count);

/* Takes back every impulse. */
void p2_cluster_clear(struct p2_cluster *cluster);

/* These declare `row` and `member`. */
#define EACH_ROW(cluster)                                                                          \
    for (struct p2_row *row = (cluster)->rows.at;                                                  \
         row < (cluster)->rows.at + (cluster)->rows.count; row++)
#define EACH_MEMBER(cluster)                                                                       \
    for (struct p2_cluster_member *member = (cluster)->members.at + 1;                             \
         member < (cluster)->members.at + (cluster)->members.count; member++)

/* Only a point on a link has a third member that is not the ground. */
#define P2_EACH_SIDE(row, i)                                                                       \
    _Pragma("GCC unroll 3") for (size_t i = 0; (i) < 3;                                            \
                                 (i)++) if ((i) < 2 || (row)->members[i] != 0)

/* What the impulses so far leave of the speed along an axis. */
P2_INLINE double p2_speed_left(const struct p2_cluster *cluster, const struct p2_row *row,
                               const struct p2_axis *axis, vec direction)
{
    double speed = axis->speed;
    P2_EACH_SIDE(row, i)
    {
        const struct p2_cluster_member *member = &cluster->members.at[row->members[i]];
        speed -= row->weights[i] * vec_dot(member->change, direction) +
                 axis->arms[i] * member->spin_change;
    }
    return speed;
}

P2_INLINE void p2_push_axis(struct p2_cluster *cluster, const struct p2_row *row,
                            struct p2_axis *axis, vec direction, double impulse)
{
    axis->impulse += impulse;
    P2_EACH_SIDE(row, i)
    {
        struct p2_cluster_member *member = &cluster->members.at[row->members[i]];
        member->change =
            p2_vec_of(p2_axes_of(member->change) +
                      p2_axes_of(direction) * (row->weights[i] * impulse * member->inverse_mass));
        member->spin_change += axis->arms[i] * impulse * member->inverse_inertia;
    }
}

/* Of the changes that the passes of Gauss-Seidel have made. */
struct p2_progress {
    double greatest, last;
};

/* Whether a pass has changed the speeds by only that fraction of the most so far. Rows that no
 * impulses can satisfy, as between a motor and a wall, end when each pass does as the last did. */
P2_INLINE bool p2_has_ended(struct p2_progress *progress, double change, double noise)
{
    const bool stuck = fabs(change - progress->last) <= P2_NOISE * change;
    *progress = (struct p2_progress){p2_max(progress->greatest, change), change};
    return stuck || change <= noise * progress->greatest;
}

/* Adds to a row's normal impulse. */
void p2_cluster_push(struct p2_cluster *cluster, struct p2_row *row, double impulse);

/* Multiplies both impulses of a row. */
void p2_cluster_scale(struct p2_cluster *cluster, struct p2_row *row, double scale);

enum { P2_CONTACT_ROWS = 1, P2_LINK_ROWS = 2, P2_FRICTION_ROWS = 4 };

/* Finds the impulses that cancel the speeds of those kinds of row. P2_FRICTION_ROWS requires
 * P2_CONTACT_ROWS. */
void p2_cluster_solve(struct p2_cluster *cluster, unsigned kinds);

#endif
