/* The lines of a map, on a lattice of half cells: a cell's centre has odd coordinates, and its
 * corners even ones. y is up. Each point has arms, toward any of its eight neighbours. */
#ifndef P2_LATTICE_H
#define P2_LATTICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum p2_heading {
    P2_EAST,
    P2_NORTH_EAST,
    P2_NORTH,
    P2_NORTH_WEST,
    P2_WEST,
    P2_SOUTH_WEST,
    P2_SOUTH,
    P2_SOUTH_EAST,
    P2_HEADINGS
};

struct p2_lattice_point {
    int x, y;
};

struct p2_lattice {
    int width, height; /* the greatest x and y */
    uint8_t *arms;     /* a bit for each heading */
    uint8_t *earlier;  /* scratch */
};

/* False if out of memory. */
bool p2_lattice_create(struct p2_lattice *lattice, int columns, int rows);
void p2_lattice_free(struct p2_lattice *lattice);

/* Headings are taken modulo P2_HEADINGS. */
struct p2_lattice_point p2_lattice_step(struct p2_lattice_point point, unsigned heading, int steps);

/* Draws a line of `steps` steps, which must stay on the lattice. */
void p2_lattice_draw(struct p2_lattice *lattice, struct p2_lattice_point from, unsigned heading,
                     int steps);

/* Closes the gaps between lines that look joined. */
void p2_lattice_join(struct p2_lattice *lattice);

/* The length of the straight run that begins at a point, or 0 if none does. */
int p2_lattice_run(const struct p2_lattice *lattice, struct p2_lattice_point point,
                   unsigned heading);

#endif
