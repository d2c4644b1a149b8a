/* From the steering keys to a force on the selected body, as `push` or `drive` actions.
 *
 * PHYS2D_BY_STEER is a velocity servo of bounded strength. The target is a cruising speed the way
 * the keys point, and zero for a while after; then the body is left alone. Along gravity the servo
 * acts only once a key has pointed that way, and it then cancels the weight too.
 * PHYS2D_BY_PUSH and PHYS2D_BY_DRIVE are a plain force while a key is down. */
#ifndef TUI_STEERING_H
#define TUI_STEERING_H

#include "held_keys.h"

/* A knot is pushed as hard as the rope about it needs, but never so hard that it whips. */
enum { MAX_LINKED = 24 };

/* A zeroed one leaves the body alone. */
struct steering {
    struct held_keys keys;
    phys2d_vec engaged; /* 1 along each axis that is held against gravity or drift, else 0 */
    uint64_t engaged_end;
    uint64_t burst_end;           /* the force is decided for the ticks before this one */
    phys2d_vec expected;          /* m/s: the velocity that the servo's force alone would leave */
    phys2d_vec holding;           /* 1 along each axis that it was holding still, else 0 */
    phys2d_id linked[MAX_LINKED]; /* the steered body, and the balls that hang together with it */
    int linked_count;
};

void steering_press(struct steering *steering, struct key_press press);

/* Lets go of every key, and of the body. */
void steering_release(struct steering *steering);

/* Writes the action that is due before the level's next tick, if one is. */
bool steering_action(struct steering *steering, const phys2d_level *level, phys2d_id id,
                     char action[MESSAGE_SIZE]);

/* As `select` spells it after by=. */
const char *control_name(phys2d_control control);

#endif
