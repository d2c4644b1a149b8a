/* Scenes written as levels. Any failure fails the test, and every level is freed when it ends. */
#ifndef SCENE_H
#define SCENE_H

#include <phys2d/phys2d.h>

/* Reads a level from text that printf makes. Do not destroy it. */
phys2d_level *scene(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Steps for a time, rounded to whole ticks. */
void scene_run(phys2d_level *level, double seconds);

/* The body of that name, which must exist. */
phys2d_id scene_id(const phys2d_level *level, const char *name);
phys2d_motion scene_motion(const phys2d_level *level, const char *name);

/* With all of its parts. */
phys2d_stats scene_stats(const phys2d_level *level);

phys2d_counters scene_counters(const phys2d_level *level);

#endif
