/* The cells of a cloth. A world holds only knots and links, so a cell is found by their names,
 * which also outlast a save: the link from knot 2,5 of the cloth c to knot 3,5 is c.2.5-3.5. */
#ifndef P2_CLOTH_H
#define P2_CLOTH_H

#include <phys2d/body.h>

struct p2_cloth_cell {
    phys2d_vec corners[4]; /* in order round the cell */
    bool is_odd;           /* as the black squares of a chessboard are */
};

/* Finds the cell whose lower side, as laid, is this link. False if there is none, or if one of its
 * sides has snapped. */
bool p2_find_cloth_cell(const phys2d_world *world, const phys2d_body *link,
                        struct p2_cloth_cell *cell);

#endif
