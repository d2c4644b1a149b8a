/* Aiming and striking, for `select NAME by=shot`. A strike is a `kick` action. */
#ifndef TUI_SHOT_H
#define TUI_SHOT_H

#include "timeline.h"

enum { MAX_PATH_POINTS = 256 };

struct shot {
    int angle;       /* degrees anticlockwise from +x, from 0 to 359 */
    int power;       /* per cent of the hardest strike */
    double adjusted; /* s, when the last arrow came */
    int repeats;     /* of arrows in quick succession */
};

/* Half power, to the right and, where there is gravity, 45 degrees up. */
struct shot shot_begin(const phys2d_world *world);

/* Left and right turn it, and up and down change its power. A held key takes longer steps. */
void shot_adjust(struct shot *shot, phys2d_vec way, double time);

/* The seconds for which the last shot may yet last. It is 0 once the body has stopped. */
double shot_wait(const struct timeline *timeline, phys2d_id id);

/* False if the body cannot be struck. */
bool shot_action(const struct shot *shot, const phys2d_world *world, phys2d_id id,
                 char action[MESSAGE_SIZE]);

struct path {
    phys2d_id body;
    phys2d_vec points[MAX_PATH_POINTS];
    size_t count;
};

/* Strikes in a copy of the level and runs it ahead, to find the paths of the body and of the first
 * that it sets moving. In a heavy level they are cut short, or empty. */
void shot_predict(const struct shot *shot, const phys2d_level *level, phys2d_id id,
                  struct path paths[2]);

#endif
