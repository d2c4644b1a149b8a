/* What every part of the library shares: the version, statuses, vectors, ids and limits.
 *
 * Units are SI, y is up, and angles are radians, anticlockwise. The library never prints or exits
 * and keeps no global state. A call that fails returns a status and changes nothing. */
#ifndef PHYS2D_BASE_H
#define PHYS2D_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PHYS2D_VERSION "1.1.0"

#if defined(__GNUC__)
#define PHYS2D_API __attribute__((visibility("default")))
#else
#define PHYS2D_API
#endif

/* A record begins with its own size and grows only at its end, so that a program keeps working
 * with later libraries. This makes an empty one for a call to fill:
 *     phys2d_motion motion = PHYS2D_INIT(phys2d_motion); */
/* clang-format off */
#ifdef __cplusplus
#define PHYS2D_INIT(type) ([] { type record{}; record.struct_size = sizeof record; return record; }())
#else
#define PHYS2D_INIT(type) ((type){.struct_size = sizeof(type)})
#endif
/* clang-format on */

/* What may be given to a world. A later release may widen these, never narrow them. */
#define PHYS2D_MAX_BODIES 2000000     /* links count, walls do not */
#define PHYS2D_MAX_POINTS 4000000     /* of all outlines together */
#define PHYS2D_MAX_FILLED_POINTS 2048 /* of one filled polygon */
#define PHYS2D_MAX_NAME 127           /* bytes */
#define PHYS2D_MAX_COORDINATE 1e8     /* m, either sign; also any length */
#define PHYS2D_MIN_RADIUS 1e-4        /* m, of a ball; a segment or link may have 0 */
#define PHYS2D_MAX_RADIUS 1e4         /* m */
#define PHYS2D_MIN_MASS 1e-9          /* kg */
#define PHYS2D_MAX_MASS 1e12          /* kg */
#define PHYS2D_MAX_SPEED 1e5          /* m/s, along each axis */
#define PHYS2D_MAX_SPIN 1e9           /* rad/s, either sign */
#define PHYS2D_MAX_ANGLE 1e15         /* rad, either sign */
#define PHYS2D_MAX_ARC_ANGLE 1e3      /* rad, either sign, of the ends of an arc */
#define PHYS2D_MAX_GRAVITY 1e6        /* m/s², along each axis */
#define PHYS2D_MAX_FORCE 1e20         /* a force, impulse, stiffness, damping or strength */
#define PHYS2D_MAX_FRICTION 1e6       /* friction, rolling, floor and drag */
#define PHYS2D_MAX_ATTRACTORS 1000    /* balls with PHYS2D_ATTRACTS */
#define PHYS2D_MAX_ATTRACTION 1e12    /* N m²/kg², either sign */
#define PHYS2D_MIN_INERTIA 1e-3       /* of a ball, over m r² */
#define PHYS2D_MAX_INERTIA 1e3
#define PHYS2D_MAX_LAYER 32
#define PHYS2D_MIN_RATE 1 /* ticks a second */
#define PHYS2D_MAX_RATE 100000
#define PHYS2D_MAX_THREADS 64

#ifdef __cplusplus
extern "C" {
#endif

typedef enum phys2d_status {
    PHYS2D_OK = 0,
    PHYS2D_ERR_MEMORY = 1, /* an allocation failed */
    PHYS2D_ERR_RANGE = 2,  /* a value is out of range, or contradicts another */
    PHYS2D_ERR_ID = 3,     /* no such body, or it has been removed */
    PHYS2D_ERR_NAME = 4,   /* a name is malformed or taken */
    PHYS2D_ERR_KIND = 5,   /* this kind of body cannot do that */
    PHYS2D_ERR_LIMIT = 6,  /* too many bodies, points or bytes */
    PHYS2D_ERR_LEVEL = 7,  /* a level's text has errors */
    PHYS2D_ERR_IO = 8      /* a read or a write failed */
} phys2d_status;

/* Frozen: these two are passed by value. */
typedef struct phys2d_vec {
    double x, y;
} phys2d_vec;

/* Names one body for good, in its world and in copies of it. Zero bits name no body. */
typedef struct phys2d_id {
    uint64_t bits;
} phys2d_id;

typedef struct phys2d_world phys2d_world;

/* The running library's PHYS2D_VERSION. */
PHYS2D_API const char *phys2d_version(void);

/* A short phrase for a status, never NULL. */
PHYS2D_API const char *phys2d_status_text(phys2d_status status);

#ifdef __cplusplus
}
#endif

#endif
