/* From key presses to a force on the selected body.
 *
 * A terminal reports no key release, and repeats only the last key, after up to 660 ms. So a press
 * sets, and never adds to, a short pulse of thrust. A first press against gravity then holds the
 * body's weight until the repeats can have begun, and a sideways key keeps that hold going, so a
 * ball can be flown. Thrust itself never carries over to the next key: in a maze it would cut
 * corners. */
#ifndef TUI_STEERING_H
#define TUI_STEERING_H

#include "tui/basics.h"

/* Pulses are counted in ticks, so that they last through a pause. */
struct steering {
    phys2d_vec direction; /* -1, 0 or 1 along each axis */
    phys2d_vec lifting;   /* the last direction that opposed gravity */
    uint64_t thrust_end, lift_end;
    uint64_t burst_end; /* the last action's force is in effect until then */
    bool drives;        /* by traction, not by an outside force */
    phys2d_id weighed;  /* the body whose load is known */
    double load;        /* how many balls hang together with it, itself included */
};

/* `tick_rate` is the ticks in a second of the player's time. */
void steering_press(struct steering *steering, const phys2d_world *world, phys2d_vec direction,
                    double tick_rate);

void steering_release(struct steering *steering);

/* The way that the thrust points now, or zero. */
phys2d_vec steering_thrust(const struct steering *steering, const phys2d_world *world);

/* Writes the action that is due before the next tick, if one is. */
bool steering_action(struct steering *steering, const phys2d_world *world, phys2d_id id,
                     char action[MESSAGE_SIZE]);

#endif
