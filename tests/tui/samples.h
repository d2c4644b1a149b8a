/* Levels that several tests play. */
#ifndef SAMPLES_H
#define SAMPLES_H

#define TABLE                                                                                      \
    "title Table\nworld 160 90 floor=1\n"                                                          \
    "ball 80 45 radius=3 name=cue\nball 30 20 radius=8 name=other\n"

/* In a tick the ball goes 0.5 m along x. */
#define MOVING "world 160 90\nball 80 45 radius=3 velocity=30,17 bounce=1 friction=0 name=cue\n"

/* They meet at 0.5 s, at x = 7.5, and trade velocities. */
#define HEAD_ON                                                                                    \
    "world 16 9\ndefault ball bounce=1 friction=0 mass=2\n"                                        \
    "ball 5 4.5 velocity=4,0 name=cue\nball 8 4.5 name=target\n"

#define CROSSING                                                                                   \
    "# my own note\nworld 40 20\nsegment 10 5 30 15 name=a\n"                                      \
    "  segment 10.0 15 30 5 name=b  # the other\n"

#define GAS                                                                                        \
    "world 100 60\n"                                                                               \
    "grid 3 3 40 25 radius=0.5 pitch=2.2 scatter=10 bounce=1 friction=0 color=green\n"

enum { TRACE_X = 3, TRACE_Y = 4, TRACE_VX = 5, STATS_CROSSINGS = 7 }; /* columns, from 1 */

#endif
