/* Deciding which rules fire, and when.
 *
 * An event only puts a firing in a queue, for the next tick. So rules that fire each other advance
 * one round a tick, and a limit on repeats keeps that round from growing. The world's events are
 * read at the start of the next tick, and not at the end of their own, where a failed allocation
 * could no longer be undone. */
#ifndef P2_FIRINGS_H
#define P2_FIRINGS_H

#include "level/level.h"

/* Fills `queue`, which holds the level's own firings, with those of the last tick's events as well,
 * and sorts it. False if out of memory, and then the queue is as it was. */
bool p2_queue_world_events(const phys2d_level *level, p2_firings *queue);

/* A key was pressed or released, or a counter is about to change. False if out of memory, and then
 * nothing has changed. */
bool p2_queue_key(phys2d_level *level, enum p2_trigger trigger, uint32_t key);
bool p2_queue_count(phys2d_level *level, uint32_t counter, double before, double after);

/* The tick nearest to a time. It may be negative or infinite. */
double p2_nearest_tick(const phys2d_level *level, double time);

/* When an every fires next, s; INFINITY once it has finished, and for any other rule. */
double p2_next_firing(const phys2d_level *level, size_t rule);

/* Skips the times of an every that lie before the start. */
void p2_start_rule(phys2d_level *level, size_t rule);

/* The firings that wait, and the every rules that have not finished. */
size_t p2_pending_firings(const phys2d_level *level);

#endif
