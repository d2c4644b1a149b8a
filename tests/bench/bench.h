/* What the parts of the benchmark share: scenes, engines, and the results of a run. */
#ifndef BENCH_H
#define BENCH_H

#include <phys2d/phys2d.h>

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The family of a scene decides which setups run it. */
enum family { PILE = 1, FLOW = 2, GAS = 4, LARGE_GAS = 8, THREADED = 16, SOLO = 32 };

#define GRAINS (PILE | FLOW)
#define GASES (GAS | LARGE_GAS)

struct scene {
    const char *name;
    enum family family;
    void (*write)(FILE *level, int balls);
    int balls;
    double seconds; /* simulated and timed */
    double lead_in; /* s, simulated before the timing starts */
};

/* Ends at a scene with no name. */
extern const struct scene scenes[];

/* A ball, segment or link, free of pointers so that it can pass between processes. */
struct piece {
    phys2d_body body;
    phys2d_motion motion; /* at the start */
    phys2d_vec half;      /* m, from the middle of a segment to one end */
    size_t a, b;          /* the places of a link's balls among the pieces */
};

/* A level as every engine receives it: this, then the pieces in a file. */
struct layout {
    phys2d_settings settings;
    size_t count; /* of pieces, walls included */
    size_t balls;
    double mean_radius; /* m, of the balls */
};

struct state {
    phys2d_vec position, velocity; /* of the centre */
    double angle;
};

/* One way to run an engine. A zero leaves the engine's default. */
struct setup {
    const char *name;
    unsigned families;
    int steps;    /* engine steps in one tick of the level */
    int passes;   /* Box2D's substeps, or Chipmunk's iterations */
    double hertz; /* Box2D's contact stiffness */
    bool lively;  /* Box2D bounces even the slowest impacts */
    int threads;  /* phys2d's; the peers use one */
};

/* An engine holds one world, which lasts as long as the process. */
struct engine {
    const char *name;
    const struct setup *setups; /* the defaults first; ends at one with no name */
    void (*print_version)(void);
    void (*create)(const struct layout *layout, const struct setup *setup);
    void (*add)(size_t index, const struct piece *piece);
    void (*step)(double seconds);
    struct state (*state)(size_t index);
    bool debug; /* built with assertions, so slower than it could be */
};

extern const struct engine phys2d_engine, box2d_engine, chipmunk_engine;

struct quality {
    double overlap; /* the worst, as a fraction of the smaller ball's radius */
    double drift;   /* the change in kinetic energy, as a fraction of the first */
    size_t lost;    /* balls outside the box */
};

struct result {
    double cpu, wall; /* ms a tick */
    double mebibytes;
    struct quality quality;
};

/* Reads the scene's level with phys2d, and writes its layout and pieces to the file. */
void layout_write(const struct scene *scene, FILE *file);

/* Judges the engine's present state against the pieces that it began from. */
struct quality quality_of(const struct engine *engine, const struct layout *layout,
                          const struct piece *pieces);

/* Both work in a child process, which keeps this one small. A failed run returns false. */
FILE *run_prepare(const struct scene *scene);
bool run_measure(const struct scene *scene, FILE *file, const struct engine *engine,
                 const struct setup *setup, struct result *result);

/* These end the process with a message on failure. allocate gives zeroed memory. */
_Noreturn void fail(const char *cause);
void require(phys2d_status status);
void *allocate(size_t count, size_t size);

#endif
