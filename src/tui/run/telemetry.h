/* What the instruments remember of the recent past, in fixed memory. */
#ifndef TUI_TELEMETRY_H
#define TUI_TELEMETRY_H

#include "tui/basics.h"

enum instrument { SHOW_ARROWS, SHOW_TRAILS, SHOW_FLASHES, SHOW_SPEEDS, SHOW_PANEL, INSTRUMENTS };
enum { LOG_SIZE = 8192 };

struct reading {
    double time; /* s */
    union {
        struct {
            phys2d_vec point;
            unsigned ink;
        } track;
        struct {
            phys2d_vec point;
            phys2d_id a, b;
            double impulse;
        } impact;
        struct {
            phys2d_id sensor;
            bool enters;
            char name[31]; /* of the body, which may be gone; a longer one is cut */
        } crossing;
    };
};

/* Readings in order of time. A new one pushes out the oldest. */
struct log {
    struct reading readings[LOG_SIZE];
    size_t next, count;
};

struct telemetry {
    bool shown[INSTRUMENTS];
    struct log tracks, impacts, crossings;
    struct log own_impacts; /* of the selected body, which a crowd's would soon push out */
};

/* Call at the start and after each tick. */
void telemetry_observe(struct telemetry *telemetry, const phys2d_world *world, phys2d_id selected);

/* Forgets what came after a time. */
void telemetry_rewind(struct telemetry *telemetry, double time);

/* The reading that has `age` newer ones, or NULL. */
const struct reading *log_reading(const struct log *log, size_t age);

/* A body's latest impact, or NULL. */
const struct reading *telemetry_last_impact(const struct telemetry *telemetry, phys2d_id id);

#endif
