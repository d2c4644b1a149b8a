/* Telling the user of the fall-backs that the solver has taken. */
#ifndef CLI_FALL_BACKS_H
#define CLI_FALL_BACKS_H

#include <phys2d/phys2d.h>

enum { CLI_FALL_BACK_SIZE = 200 + PHYS2D_MAX_NAME };

/* The kinds of fall-back that a world has taken since it began, as a set of bits. */
unsigned cli_fall_backs(const phys2d_world *world);

/* If the world has taken a kind that is not in *told, adds that kind, writes a sentence that dates
 * it to the last tick and names a body, and returns true. */
bool cli_next_fall_back(const phys2d_world *world, unsigned *told, char text[CLI_FALL_BACK_SIZE]);

#endif
