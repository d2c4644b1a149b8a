/* Questions about a world: what meets, what is where, and the sums that mechanics conserves.
 * None of them changes the world. The nearest body, casts and areas take an arc for the true curve,
 * and the figures of overlap for 256 chords to the circle. */
#ifndef PHYS2D_QUERY_H
#define PHYS2D_QUERY_H

#include <phys2d/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum phys2d_meeting_kind {
    PHYS2D_APART = 0,
    PHYS2D_CROSS = 1,  /* one shared point, an end of neither */
    PHYS2D_TOUCH = 2,  /* one shared point, an end of either */
    PHYS2D_OVERLAP = 3 /* a shared stretch */
} phys2d_meeting_kind;

/* Two edges whose centre lines meet. Edge i of a body runs from its point i to the next. */
typedef struct phys2d_meeting {
    size_t struct_size;
    int64_t kind;                /* a phys2d_meeting_kind, never PHYS2D_APART */
    phys2d_id a, b;              /* a was added before b */
    const char *a_name, *b_name; /* the world's; they last until the next add or step */
    size_t a_edge, b_edge;
    phys2d_vec point; /* m, as phys2d_segments_meet gives it */
} phys2d_meeting;

/* Returns true to go on. It must not change the world. */
typedef bool phys2d_meeting_visitor(void *context, const phys2d_meeting *meeting);

/* Bits that say which bodies a search may find. */
enum {
    PHYS2D_FIND_BALLS = 1,
    PHYS2D_FIND_OUTLINES = 2, /* walls aside */
    PHYS2D_FIND_LINKS = 4,    /* and joints */
    PHYS2D_FIND_WALLS = 8,
    PHYS2D_FIND_ANY = 15,
    PHYS2D_FIND_MOVABLE = 16, /* of those, only what can move */
    PHYS2D_FIND_SOLID = 32    /* and only what can be hit: no sensor, ghost or joint */
};

/* Where a ray first meets a body. */
typedef struct phys2d_hit {
    size_t struct_size;
    phys2d_id body;           /* the zero id if it meets none; the point is then the ray's end */
    phys2d_vec point, normal; /* the normal points out of the body */
    double distance;          /* m, from the start of the ray */
} phys2d_hit;

/* Two bodies that rest, roll or slide on each other. They may do so in several places. */
typedef struct phys2d_contact {
    size_t struct_size;
    phys2d_id a, b;
    phys2d_vec point;  /* m; where two faces lie together, one end of the stretch */
    phys2d_vec normal; /* from a to b */
    phys2d_vec force;  /* N, of a on b at the end of the last tick, friction included */
} phys2d_contact;

/* These return true to go on. They must not change the world. */
typedef bool phys2d_body_visitor(void *context, phys2d_id body);
typedef bool phys2d_contact_visitor(void *context, const phys2d_contact *contact);

/* Bits that ask phys2d_world_stats for the figures that need a search for pairs. */
enum { PHYS2D_STATS_OVERLAP = 1, PHYS2D_STATS_CROSSINGS = 2, PHYS2D_STATS_ALL = 3 };

/* Sums are over the balls and outlines that forces can move, and the springs. */
typedef struct phys2d_stats {
    size_t struct_size;
    double energy;           /* J: kinetic, in springs, of attraction, and of gravity (0 at 0,0) */
    double kinetic;          /* J, rotation included */
    phys2d_vec momentum;     /* kg m/s */
    double angular_momentum; /* kg m²/s, about 0,0 */
    double overlap; /* the worst of a ball with what it can hit, over the smaller ball's radius */
    uint64_t crossings; /* meetings of the kind PHYS2D_CROSS */
    uint64_t awake;     /* as phys2d_world_awake */
} phys2d_stats;

/* How the segment from a to b meets the one from c to d. The answer is exact for any finite
 * doubles; a segment with any other is apart. Unless they are apart or point is NULL, stores the
 * shared point, to within a few roundings if they cross, or the middle of the shared stretch. */
PHYS2D_API phys2d_meeting_kind phys2d_segments_meet(phys2d_vec a, phys2d_vec b, phys2d_vec c,
                                                    phys2d_vec d, phys2d_vec *point);

/* Visits each pair of edges of different bodies that meet, walls, arcs, bodies that joints keep
 * from hitting each other and two links that share a ball aside, in order of a, a_edge, b and
 * b_edge. Fails with PHYS2D_ERR_MEMORY before any visit. */
PHYS2D_API phys2d_status phys2d_world_meetings(const phys2d_world *world,
                                               phys2d_meeting_visitor *visit, void *context);

/* The body whose surface is nearest to a point and at most `reach` metres off, or the zero id.
 * A reach of 0 finds what is at the point; of several there, the one of least radius. A polygon is
 * hollow unless filled. Stores the distance, 0 from inside, if a body is found and distance is not
 * NULL. This call and the next two share an AABB tree. The first search builds it, and later ones
 * update only what has moved or changed. Without memory for it, this call looks at every body. */
PHYS2D_API phys2d_id phys2d_body_nearest(const phys2d_world *world, phys2d_vec point, double reach,
                                         unsigned which, double *distance);

/* The next two find the bodies that `which` allows, and whose PHYS2D_LAYER_BIT is in `layers`. They
 * fail with PHYS2D_ERR_RANGE or PHYS2D_ERR_MEMORY. */

/* Fills *hit with the first body on the ray between two points. It leaves out any ball, edge or
 * filled polygon that the ray starts within, and meets such an arc only on coming back into it. */
PHYS2D_API phys2d_status phys2d_world_cast(const phys2d_world *world, phys2d_vec from,
                                           phys2d_vec to, unsigned which, uint64_t layers,
                                           phys2d_hit *hit);

/* Visits, once each, the bodies that overlap or touch the box with these opposite corners. */
PHYS2D_API phys2d_status phys2d_world_area(const phys2d_world *world, phys2d_vec corner,
                                           phys2d_vec opposite, unsigned which, uint64_t layers,
                                           phys2d_body_visitor *visit, void *context);

/* Visits the lasting contacts that bore a load at the end of the last tick, those of sleeping
 * bodies too. Fails with PHYS2D_ERR_RANGE. */
PHYS2D_API phys2d_status phys2d_world_contacts(const phys2d_world *world,
                                               phys2d_contact_visitor *visit, void *context);

/* Fills *stats, with the same bits for any order of adding. A figure that `parts` does not ask for
 * is 0; with no parts this is one pass with no allocation. Fails with PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_world_stats(const phys2d_world *world, unsigned parts,
                                            phys2d_stats *stats);

/* A digest of where every body is and how it moves. Names, ids, the clock and the order of adding
 * do not count. Compare digests within one release only. */
PHYS2D_API uint64_t phys2d_world_hash(const phys2d_world *world);

#ifdef __cplusplus
}
#endif

#endif
