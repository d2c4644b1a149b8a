/* Polygons as areas. The points go round either way, and one may repeat the point before it. */
#ifndef P2_POLYGON_H
#define P2_POLYGON_H

#include "geometry/vec.h"

/* The means of r and of |r|² over a body, from some origin. */
struct p2_moments {
    vec first;
    double second;
};

/* Over the area of a simple polygon. */
struct p2_moments p2_area_moments(const vec *points, size_t count, vec origin);

/* By the even-odd rule. A point on an edge may count as either. */
bool p2_polygon_contains(const vec *points, size_t count, vec point);

/* The sine of half the angle of the sharpest corner, whether that points outwards or inwards. */
double p2_sharpest_corner(const vec *points, size_t count);

/* Whether a polygon encloses an area, and its edges meet only where one ends and the next begins.
 * If not, it stores a point where two meet. The test is exact, and takes every pair of edges. */
bool p2_polygon_is_simple(const vec *points, size_t count, vec *where);

#endif
