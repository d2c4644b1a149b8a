/* Vectors, AABBs and closest points. They use only + - * / and sqrt, which IEEE 754 rounds the same
 * way everywhere. */
#ifndef P2_VEC_H
#define P2_VEC_H

#include <phys2d/base.h>

#include <math.h>

#define P2_FULL_TURN 6.28318530717958647692 /* rad */

typedef phys2d_vec vec;

struct p2_aabb {
    vec low, high;
};

static inline float p2_maxf(float a, float b)
{
    return a > b ? a : b;
}

/* Compilers often make branches of these two, where one instruction has just the same result. */
static inline double p2_min(double a, double b)
{
#ifdef __x86_64__
    __asm__("minsd %1, %0" : "+x"(a) : "x"(b));
    return a;
#else
    return a < b ? a : b;
#endif
}

static inline double p2_max(double a, double b)
{
#ifdef __x86_64__
    __asm__("maxsd %1, %0" : "+x"(a) : "x"(b));
    return a;
#else
    return a > b ? a : b;
#endif
}

static inline double p2_clamp(double value, double low, double high)
{
    return p2_min(p2_max(value, low), high);
}

static inline vec vec_add(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y};
}

static inline vec vec_sub(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y};
}

static inline vec vec_scale(vec a, double s)
{
    return (vec){a.x * s, a.y * s};
}

/* a + s b */
static inline vec vec_mul_add(vec a, vec b, double s)
{
    return (vec){a.x + b.x * s, a.y + b.y * s};
}

static inline double vec_dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double vec_cross(vec a, vec b)
{
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn anticlockwise. */
static inline vec vec_perp(vec a)
{
    return (vec){-a.y, a.x};
}

static inline double vec_length_squared(vec a)
{
    return vec_dot(a, a);
}

static inline double vec_length(vec a)
{
    return sqrt(vec_length_squared(a));
}

static inline bool vec_is_zero(vec a)
{
    return a.x == 0 && a.y == 0;
}

/* The direction of a, or `fallback` if it has none. */
static inline vec vec_unit(vec a, vec fallback)
{
    double length = vec_length(a);
    return length > 0 ? (vec){a.x / length, a.y / length} : fallback;
}

/* a, shortened to at most `limit`. */
static inline vec vec_clamp_length(vec a, double limit)
{
    return vec_length_squared(a) > limit * limit ? vec_scale(a, limit / vec_length(a)) : a;
}

/* a, turned by the angle whose cosine and sine `turn` holds (see p2_rotation). */
static inline vec vec_rotate(vec a, vec turn)
{
    return (vec){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

/* The cosine and sine of an angle. The C library's differ from one system to the next. */
vec p2_rotation(double angle);

/* A rotation, turned further by an angle. */
static inline vec p2_rotated(vec rotation, double angle)
{
    return angle == 0 ? rotation : vec_rotate(rotation, p2_rotation(angle));
}

/* The parameter, 0 at a and 1 at b, of the segment's closest point to a point. */
static inline double p2_nearest_fraction(vec a, vec b, vec point)
{
    vec along = vec_sub(b, a);
    double square = vec_length_squared(along);
    return square > 0 ? p2_clamp(vec_dot(vec_sub(point, a), along) / square, 0, 1) : 0;
}

/* The shortest vector from a segment to a point. Beside the segment it is an exact multiple of the
 * normal, so that a level floor pushes straight up. */
static inline vec p2_from_segment(vec a, vec b, vec point)
{
    vec along = vec_sub(b, a), offset = vec_sub(point, a);
    double reach = vec_dot(offset, along), square = vec_length_squared(along);
    if (reach <= 0)
        return offset;
    if (reach >= square)
        return vec_sub(point, b);
    return vec_scale(vec_perp(along), vec_cross(along, offset) / square);
}

/* The AABB of a segment, widened by a margin. */
static inline struct p2_aabb p2_segment_aabb(vec a, vec b, double margin)
{
    return (struct p2_aabb){{p2_min(a.x, b.x) - margin, p2_min(a.y, b.y) - margin},
                            {p2_max(a.x, b.x) + margin, p2_max(a.y, b.y) + margin}};
}

static inline struct p2_aabb p2_aabb_union(struct p2_aabb a, struct p2_aabb b)
{
    return (struct p2_aabb){{p2_min(a.low.x, b.low.x), p2_min(a.low.y, b.low.y)},
                            {p2_max(a.high.x, b.high.x), p2_max(a.high.y, b.high.y)}};
}

/* 0 from inside. */
static inline double p2_distance_to_aabb(vec point, struct p2_aabb box)
{
    return vec_length(vec_sub(point, (vec){p2_clamp(point.x, box.low.x, box.high.x),
                                           p2_clamp(point.y, box.low.y, box.high.y)}));
}

/* AABBs that only touch count as overlapping. */
static inline bool p2_aabbs_overlap(struct p2_aabb a, struct p2_aabb b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y);
}

#endif
