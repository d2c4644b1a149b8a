/* Writing a scene line by line, and watching it run. */
#ifndef WATCH_H
#define WATCH_H

#include "support/scene.h"

#define G 9.81
#define TICK (1.0 / 60)

/* A level, written line by line. */
struct text {
    char letters[131072];
    size_t length;
};

void say(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Walks the bodies: for (struct visit visit = {0}; next_body(level, &visit);) */
struct visit {
    phys2d_id id;
    phys2d_body body;
    phys2d_motion motion;
};

bool next_body(const phys2d_level *level, struct visit *visit);

double speed_of(phys2d_motion motion);

/* The speed of the fastest ball or outline. */
double top_speed(const phys2d_level *level);

/* The worst error in the length of a rigid link, as a fraction of it. */
double worst_stretch(const phys2d_level *level);

/* Steps for a time, and counts the events of one kind. */
int run_counting(phys2d_level *level, double seconds, phys2d_event_kind kind);

/* The same, of those whose second body has that name, unless it is NULL. */
int run_counting_on(phys2d_level *level, double seconds, phys2d_event_kind kind, const char *b);

/* Steps for a time, and fails if anything is ever crossed, or outside the walls. */
void run_uncrossed(phys2d_level *level, double seconds);

#endif
