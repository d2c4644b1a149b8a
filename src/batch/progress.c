/* The progress of a long run: it flushes the rows so far, and shows a line on standard error. */
#include "batch/batch.h"

#include <time.h>
#include <unistd.h>

static const double FIRST_DELAY = 1; /* s before the line first shows */
static const double INTERVAL = 0.25; /* s between updates */

static struct {
    double began, due; /* s */
    int width;         /* of what stands on the screen */
} line;

static double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A job in the background must not write over the shell's prompt. */
static bool is_watched(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return isatty(STDERR_FILENO) && (foreground <= 0 || foreground == getpgrp());
}

void progress_start(void)
{
    line.began = now();
    line.due = line.began + FIRST_DELAY;
}

/* Spaces and a carriage return erase the line on any terminal. */
void progress_clear(void)
{
    if (line.width > 0)
        (void)fprintf(stderr, "\r%*s\r", line.width, "");
    line.width = 0;
}

void progress_show(double time, double end)
{
    if (now() < line.due)
        return;
    line.due = now() + INTERVAL;
    output_flush();
    output_check_reader();
    if (!is_watched())
        return;

    char text[96];
    int width = snprintf(text, sizeof text, "%.1f of %g s (%d%%), about %.0f s to go", time, end,
                         (int)(100 * time / end), (now() - line.began) * (end - time) / time);
    line.width = width > line.width ? width : line.width;
    (void)fprintf(stderr, "\r%-*s", line.width, text);
}
