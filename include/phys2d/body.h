/* Bodies: balls, outlines (segments, chains, polygons and arcs), links and joints.
 * Every call that takes an id fails with PHYS2D_ERR_ID once that body has been removed. */
#ifndef PHYS2D_BODY_H
#define PHYS2D_BODY_H

#include <phys2d/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum phys2d_kind {
    PHYS2D_BALL = 0,
    PHYS2D_SEGMENT = 1, /* 2 points */
    PHYS2D_CHAIN = 2,   /* 2 or more, open */
    PHYS2D_POLYGON = 3, /* 3 or more, closed, and hollow unless PHYS2D_FILLED */
    PHYS2D_LINK = 4,
    PHYS2D_HINGE = 5,  /* the joints: a turns about a point of b, */
    PHYS2D_SLIDER = 6, /* a moves only along an axis of b, */
    PHYS2D_WELD = 7,   /* and a and b move as one */
    PHYS2D_ARC = 8     /* an outline with no mass and no pivot: a circle, or part of one */
} phys2d_kind;

/* Any role but PHYS2D_SOLID makes a ball or outline that stays put and deflects nothing. */
typedef enum phys2d_role {
    PHYS2D_SOLID = 0,
    PHYS2D_SENSOR = 1, /* reports what enters and leaves */
    PHYS2D_SINK = 2,   /* a sensor that removes the ball */
    PHYS2D_GOAL = 3    /* a sensor that a game may treat as the finish */
} phys2d_role;

typedef enum phys2d_color {
    PHYS2D_NO_COLOR = 0,
    PHYS2D_RED = 1,
    PHYS2D_GREEN = 2,
    PHYS2D_YELLOW = 3,
    PHYS2D_BLUE = 4,
    PHYS2D_MAGENTA = 5,
    PHYS2D_CYAN = 6,
    PHYS2D_WHITE = 7,
    PHYS2D_GREY = 8
} phys2d_color;

/* Bits of phys2d_body.flags. */
enum {
    PHYS2D_FIXED = 1,         /* a ball that never moves; its velocity and spin must be 0 */
    PHYS2D_KNOT = 2,          /* a ball that cannot spin; its spin must be 0 */
    PHYS2D_PIVOTED = 4,       /* an outline that turns about .pivot */
    PHYS2D_GHOST = 8,         /* a link that hits nothing */
    PHYS2D_WALL = 16,         /* read only: one of the world's four walls */
    PHYS2D_SLACK = 32,        /* a link that pulls but never pushes */
    PHYS2D_ANCHORED = 64,     /* a link that runs between .from and .to; it is a ghost */
    PHYS2D_ZERO_LENGTH = 128, /* a spring whose .length of 0 is meant as it stands */
    PHYS2D_FILLED = 256,      /* a solid polygon, which must not meet itself */
    PHYS2D_ATTRACTS = 512,    /* a ball that pulls on all that has a mass: see phys2d_settings */
    PHYS2D_HIDDEN = 1024      /* any body that only phys2d_draw_body draws */
};

/* Bits of phys2d_body.hits. */
#define PHYS2D_LAYER_BIT(layer) (UINT64_C(1) << ((layer)-1))
#define PHYS2D_ALL_LAYERS UINT64_C(0xffffffff)

/* A body, as given to a world or read back. Start from phys2d_body_of. Fields that its kind does
 * not use are ignored. A record that was read back gives the same body again, bit for bit. */
typedef struct phys2d_body {
    size_t struct_size;
    const char *name; /* a letter, then letters, digits, _ - and .; NULL gives "ball1" and so on */
    int64_t kind;     /* a phys2d_kind */
    int64_t role;     /* a phys2d_role */
    int64_t color;    /* a phys2d_color */
    uint64_t flags;
    double radius; /* m; half the thickness of an outline or link */

    /* Balls and outlines. */
    double mass;         /* kg; 0 makes an outline fixed, or a motor if it has velocity or spin */
    double bounce;       /* 0 is clay, 1 is perfectly elastic; a pair's values multiply */
    double friction;     /* Coulomb; a pair's values multiply */
    phys2d_vec velocity; /* m/s, of the pivot if it has one, which with a mass must be 0 */
    double angle;        /* rad; an outline's turn about its pivot or middle from how it is laid */
    double spin;         /* rad/s */

    /* Balls. */
    phys2d_vec position; /* m, of the centre */
    double rolling;      /* rolling resistance: torque over radius times normal force */
    double max_speed;    /* m/s; 0 for no cap */

    /* Outlines. */
    const phys2d_vec *points; /* m, as laid */
    size_t point_count;
    phys2d_vec pivot; /* m, as laid; used with PHYS2D_PIVOTED */
    phys2d_vec shift; /* m, a move from how it is laid */

    /* Links and joints. */
    phys2d_id a, b;   /* solid balls or outlines; the zero id as a joint's b is the world */
    double length;    /* m; 0 takes the distance between the ends, which must not be 0 */
    double stiffness; /* N/m; 0 is rigid */
    double damping;   /* N s/m, of a spring */
    double strength;  /* N, above which it snaps; 0 never does */

    /* Two bodies meet, and a sensor senses, only if each hits the other's layer. */
    int64_t layer; /* from 1; 0 is layer 1 with PHYS2D_ALL_LAYERS, whatever .hits says */
    uint64_t hits; /* a PHYS2D_LAYER_BIT for each layer */

    double inertia; /* of a ball, over m r²: 0.4 is a sphere and 1 a hoop; 0 is 0.5, a disc */
    double belt;  /* m/s, of the surface of a solid outline with no mass, towards its last point */
    double boost; /* m/s added to a rebound from a fixed ball or an outline with no mass */

    /* Points and directions are in world coordinates, with a and b where they now stand. A hinge's
     * pin is .position. The .angle of a joint is a's against b's. For a hinge, read rad for m. */
    phys2d_vec from, to; /* m: the ends of a link on a and b; used with PHYS2D_ANCHORED */
    phys2d_vec axis;     /* of a slider; any length but 0 */
    double travel;       /* m, of a slider: how far a stands along the axis from its zero */
    phys2d_vec gap;      /* m, by which a joint has come apart, from a to b; 0 for a new one */
    double min, max;     /* m: the limits of a hinge or slider; infinite if it has none */
    double speed;        /* m/s, that its motor drives at */
    double max_torque;   /* N m, of a hinge's motor; 0 for no motor */
    double max_force;    /* N, of a slider's */

    /* An arc runs anticlockwise about .position, and is a whole circle if its angles are equal or a
     * turn or more apart. The .points that are read back lie along it, and adding ignores them. */
    double arc_radius;       /* m */
    double arc_from, arc_to; /* rad, as laid */

    void *user_data; /* the caller's own: a copy of the world keeps it, and a level does not */
} phys2d_body;

/* How a body moves now. A link reports its midpoint, heading and tension. A joint reports its
 * anchor on a, the angle and spin of a against b, and as its tension the mean size of its force. */
typedef struct phys2d_motion {
    size_t struct_size;
    phys2d_vec position; /* m, of the centre of mass */
    phys2d_vec velocity; /* m/s, of the centre of mass */
    double angle;        /* rad, not wrapped */
    double spin;         /* rad/s */
    double inertia;      /* kg m², about the centre of mass; 0 for a knot or what has no mass */
    double tension;      /* N, a link's mean over the last tick; negative when it pushes */
    int64_t can_move;    /* 1 for a ball that is not fixed, a motor or a free outline */
    int64_t awake;       /* 1 if it can move and does not sleep */
} phys2d_motion;

/* Fills *body, whose struct_size is set, with the defaults that a level has for that kind. An
 * outline's radius is 0, where a level would make it 0.05 for one with a mass. */
PHYS2D_API phys2d_status phys2d_body_defaults(phys2d_body *body, phys2d_kind kind);

static inline phys2d_body phys2d_body_of(phys2d_kind kind)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_defaults(&body, kind);
    return body;
}

/* Adds a copy of *body, name and points included, and stores its id unless id is NULL.
 * Fails with PHYS2D_ERR_RANGE, _NAME, _ID or _KIND (the bodies to be joined), _LIMIT or _MEMORY. */
PHYS2D_API phys2d_status phys2d_body_add(phys2d_world *world, const phys2d_body *body,
                                         phys2d_id *id);

/* The name of a field for which adding or setting this record gives PHYS2D_ERR_RANGE, such as
 * "radius", or NULL. Unless the world is NULL, the ends of a link or joint are checked too. */
PHYS2D_API const char *phys2d_body_fault(const phys2d_world *world, const phys2d_body *body);

/* Removes a body, and its links and joints with it. Every body wakes, and the next step
 * reports the sensor overlaps that this ends. PHYS2D_ERR_MEMORY changes nothing. */
PHYS2D_API phys2d_status phys2d_body_remove(phys2d_world *world, phys2d_id id);

/* Fills *body. Its name and points belong to the world and last until the next add or step. */
PHYS2D_API phys2d_status phys2d_body_get(const phys2d_world *world, phys2d_id id,
                                         phys2d_body *body);

/* Changes a body in place, from a record that phys2d_body_get filled in. Its name, kind, role,
 * flags, position, points, pivot, shift and ends stay, whatever the record says, and so do a
 * joint's axis, gap, angle and travel. Only PHYS2D_ZERO_LENGTH is taken from its flags. Fails with
 * PHYS2D_ERR_RANGE, or with PHYS2D_ERR_KIND for a wall or to give or take an outline's mass. */
PHYS2D_API phys2d_status phys2d_body_set(phys2d_world *world, phys2d_id id,
                                         const phys2d_body *body);

PHYS2D_API phys2d_status phys2d_body_motion(const phys2d_world *world, phys2d_id id,
                                            phys2d_motion *motion);

/* Where a body's point is now: an outline has point_count, a link 2, and a ball 1. A joint has 2:
 * a hinge's pin on a and on b, the ends of a slider's rail, or the centres that a weld joins.
 * Fails with PHYS2D_ERR_RANGE past the last. */
PHYS2D_API phys2d_status phys2d_body_point(const phys2d_world *world, phys2d_id id, size_t index,
                                           phys2d_vec *point);

/* The number of bodies, walls included. */
PHYS2D_API size_t phys2d_body_count(const phys2d_world *world);

/* Walk the bodies in the order they were added, walls first. The zero id comes before the first
 * and after the last, and follows a stale id. */
PHYS2D_API phys2d_id phys2d_body_next(const phys2d_world *world, phys2d_id id);
PHYS2D_API phys2d_id phys2d_body_previous(const phys2d_world *world, phys2d_id id);

/* The body of that name, ASCII case aside, or the zero id. */
PHYS2D_API phys2d_id phys2d_body_find(const phys2d_world *world, const char *name);

/* The calls below wake the body. They fail with PHYS2D_ERR_RANGE, or with PHYS2D_ERR_KIND where
 * the body cannot respond. */

/* An outside force, N, on the centre of a ball or free outline. Forces add up for one tick. */
PHYS2D_API phys2d_status phys2d_body_push(phys2d_world *world, phys2d_id id, phys2d_vec force);

/* Traction, N, for one tick: a ball propels itself through friction alone. */
PHYS2D_API phys2d_status phys2d_body_drive(phys2d_world *world, phys2d_id id, phys2d_vec force);

/* An impulse, N s, on the centre of a ball or free outline. */
PHYS2D_API phys2d_status phys2d_body_kick(phys2d_world *world, phys2d_id id, phys2d_vec impulse);

/* A force or an impulse at a point of the world, which need not lie on the body. It turns a body
 * that can spin. */
PHYS2D_API phys2d_status phys2d_body_push_at(phys2d_world *world, phys2d_id id, phys2d_vec force,
                                             phys2d_vec point);
PHYS2D_API phys2d_status phys2d_body_kick_at(phys2d_world *world, phys2d_id id, phys2d_vec impulse,
                                             phys2d_vec point);

/* A torque, N m, on a free outline or a ball that can spin. Torques add up for one tick. */
PHYS2D_API phys2d_status phys2d_body_torque(phys2d_world *world, phys2d_id id, double torque);

/* Sets the velocity of the centre of a ball or solid outline. A fixed outline becomes a motor; one
 * that swings on a pivot takes the part that its pivot allows. Walls and fixed balls refuse. */
PHYS2D_API phys2d_status phys2d_body_set_velocity(phys2d_world *world, phys2d_id id,
                                                  phys2d_vec velocity);

/* Places the centre of any ball or outline but a wall, with no regard for what lies between. */
PHYS2D_API phys2d_status phys2d_body_move(phys2d_world *world, phys2d_id id, phys2d_vec position);

#ifdef __cplusplus
}
#endif

#endif
