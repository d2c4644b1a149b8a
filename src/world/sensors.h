/* Continuous detection of sensor overlaps. Box2D tests sensors once a step, so a fast body can miss
 * one. Here the solver reports every piece of each body's path, the times of overlap are merged
 * into visits, and the end of the tick turns those into enter and leave events. */
#ifndef P2_SENSORS_H
#define P2_SENSORS_H

#include "geometry/time_of_impact.h"
#include "world/world.h"

struct p2_sensor_overlap {
    uint32_t body, sensor; /* slots */
};

/* An interval of a tick in which a body overlaps a sensor, and where the body is at its ends. */
struct p2_visit {
    struct p2_sensor_overlap who;
    double from, to;
    vec entry, exit;
};

/* Notes that a disc of the body in that slot followed a path, which starts at time `from`, until
 * time `to`. False if out of memory. */
bool p2_sense_path(phys2d_world *world, uint32_t slot, double radius, struct p2_path path,
                   double from, double to);

/* Notes that an edge of the outline in that slot lay from a to b between those times. */
bool p2_sense_edge(phys2d_world *world, uint32_t slot, double radius, vec a, vec b, double from,
                   double to);

/* Notes the sensors that the filled polygon in that slot covered between those times, with its
 * anchor at that place and turned that far since the tick began. */
bool p2_sense_cover(phys2d_world *world, uint32_t slot, struct p2_pose moved, double from,
                    double to);

/* How long after its start a ball's path first touches a sink, or INFINITY if not within `dt`.
 * The solver reports the path up to then, and marks the ball P2_REMOVED. */
double p2_sink_time(const phys2d_world *world, const struct p2_ball *ball, struct p2_path path,
                    double dt);

/* Turns the visits of the tick into events. False if out of memory. */
bool p2_sense_finish(phys2d_world *world, double start, double dt);

/* Notes a leave event for each overlap of a body or sensor that is about to be removed. The next
 * tick starts by reporting them. Both are false if out of memory. */
bool p2_queue_leaves(phys2d_world *world, uint32_t slot);
bool p2_report_pending_leaves(phys2d_world *world);

#endif
