/* Times one engine on one scene, in a process whose memory holds that engine's world alone. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double peak_mebibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / (1024 * 1024);
#else
    return (double)usage.ru_maxrss / 1024;
#endif
}

static void read_records(FILE *file, void *records, size_t size, size_t count)
{
    if (fread(records, size, count, file) != count)
        fail("cannot read a temporary file");
}

static struct layout read_layout(FILE *file)
{
    struct layout layout;
    rewind(file);
    read_records(file, &layout, sizeof layout, 1);
    return layout;
}

/* Returns the memory that holds the piece's points, for the caller to free. */
static phys2d_vec *read_piece(FILE *file, struct piece *piece)
{
    read_records(file, piece, sizeof *piece, 1);
    phys2d_vec *points = NULL;
    if (piece->body.point_count > 0) {
        points = allocate(piece->body.point_count, sizeof *points);
        read_records(file, points, sizeof *points, piece->body.point_count);
    }
    piece->body.points = points;
    return points;
}

/* One piece at a time, so that the list is no part of the peak memory. */
static struct layout build(FILE *file, const struct engine *engine, const struct setup *setup)
{
    struct layout layout = read_layout(file);
    engine->create(&layout, setup);
    for (size_t i = 0; i < layout.count; i++) {
        struct piece piece;
        phys2d_vec *points = read_piece(file, &piece);
        engine->add(i, &piece);
        free(points);
    }
    return layout;
}

static void advance(const struct engine *engine, const struct setup *setup, double rate,
                    double seconds)
{
    double step_rate = rate * (setup->steps ? setup->steps : 1);
    for (long left = lround(seconds * step_rate); left > 0; left--)
        engine->step(1 / step_rate);
}

static struct quality judge(FILE *file, const struct engine *engine)
{
    struct layout layout = read_layout(file);
    struct piece *pieces = allocate(layout.count, sizeof *pieces);
    phys2d_vec **points = allocate(layout.count, sizeof(phys2d_vec *));
    for (size_t i = 0; i < layout.count; i++)
        points[i] = read_piece(file, &pieces[i]);
    struct quality quality = quality_of(engine, &layout, pieces);
    for (size_t i = 0; i < layout.count; i++)
        free(points[i]);
    free(points);
    free(pieces);
    return quality;
}

static struct result measure(const struct scene *scene, FILE *file, const struct engine *engine,
                             const struct setup *setup)
{
    double rate = build(file, engine, setup).settings.rate, ticks = scene->seconds * rate;
    advance(engine, setup, rate, scene->lead_in);

    double cpu = milliseconds(CLOCK_PROCESS_CPUTIME_ID), wall = milliseconds(CLOCK_MONOTONIC);
    advance(engine, setup, rate, scene->seconds);
    struct result result = {.cpu = (milliseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu) / ticks,
                            .wall = (milliseconds(CLOCK_MONOTONIC) - wall) / ticks,
                            .mebibytes = peak_mebibytes()};
    result.quality = judge(file, engine);
    return result;
}

/* Returns 0 in the child. The child's standard output is dropped, as Chipmunk greets there. */
static pid_t start_child(void)
{
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        fail("cannot start a process");
    if (child == 0 && !freopen("/dev/null", "w", stdout))
        fail("cannot open /dev/null");
    return child;
}

static bool succeeded(pid_t child)
{
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

FILE *run_prepare(const struct scene *scene)
{
    FILE *file = tmpfile();
    if (!file)
        fail("cannot create a temporary file");
    pid_t child = start_child();
    if (child == 0) {
        layout_write(scene, file);
        _exit(EXIT_SUCCESS);
    }
    if (!succeeded(child))
        fail("cannot lay out the scene");
    return file;
}

bool run_measure(const struct scene *scene, FILE *file, const struct engine *engine,
                 const struct setup *setup, struct result *result)
{
    int ends[2];
    if (pipe(ends) != 0)
        fail("cannot create a pipe");
    const ssize_t size = sizeof *result;
    pid_t child = start_child();
    if (child == 0) {
        *result = measure(scene, file, engine, setup);
        _exit(write(ends[1], result, sizeof *result) == size ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    bool complete = read(ends[0], result, sizeof *result) == size;
    close(ends[0]);
    return succeeded(child) && complete;
}
