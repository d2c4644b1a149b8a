/* The events of the last tick: impacts, entries to and exits from sensors, and snapped links. */
#ifndef P2_EVENTS_H
#define P2_EVENTS_H

#include "geometry/vec.h"

#include <phys2d/world.h>

/* A body that an event names. Reading a slot is a cache miss, so an event at first holds only the
 * slot's number, with a generation of 0. p2_pin_events fills in the rest. */
struct p2_event_body {
    uint32_t slot, generation, name;
};

struct p2_event {
    double time, impulse;
    vec point, normal;
    struct p2_event_body a, b;
    uint32_t kind;
    uint32_t serial; /* breaks ties in time, in the order of adding */
};

/* A leave event that a removal caused, which the next tick reports. The pool of names may be
 * compacted before then, so it has its own copy of them. */
struct p2_pending_leave {
    struct p2_event event;
    char names[2][PHYS2D_MAX_NAME + 1];
};

/* Adds an event between two slots, at a time since the world began. False if out of memory. */
bool p2_event_add(phys2d_world *world, phys2d_event_kind kind, double time, uint32_t a, uint32_t b,
                  vec point, double impulse);

void p2_sort_events(phys2d_world *world);

/* Copies each body's generation and name into its events. Call this before freeing a slot. */
void p2_pin_events(phys2d_world *world);

#endif
