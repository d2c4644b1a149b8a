/* What the parts of the benchmark share: scenes, engines, and the results of a run. */
#ifndef BENCH_H
#define BENCH_H

#include <phys2d/phys2d.h>

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The family of a scene decides which setups run it. */
enum family {
    PILE = 1,
    FLOW = 2,
    GAS = 4,
    LARGE_GAS = 8,
    THREADED = 16,
    SOLO = 32,
    STACK = 64,
    PISTON = 128,
    MIXED = 256
};

#define GRAINS (PILE | FLOW)
#define GASES (GAS | LARGE_GAS)
#define SHAPES (STACK | PISTON | MIXED) /* with polygons, free outlines, links or hinges */

struct scene {
    const char *name;
    enum family family;
    void (*write)(FILE *level, int bodies);
    int bodies;
    double seconds; /* simulated and timed */
    double lead_in; /* s, simulated before the timing starts */
};

/* Ends at a scene with no name. */
extern const struct scene scenes[];

/* A ball, outline, link or hinge. Its name is dropped, and in a file its points follow it. */
struct piece {
    phys2d_body body;
    phys2d_motion motion; /* at the start */
    size_t a, b;          /* the places among the pieces of what a link or hinge joins */
};

static inline bool is_joint(const struct piece *piece)
{
    return piece->body.kind == PHYS2D_LINK || piece->body.kind == PHYS2D_HINGE;
}

/* Whether forces move it. */
static inline bool is_free(const struct piece *piece)
{
    return !is_joint(piece) && piece->motion.can_move && piece->body.mass > 0;
}

/* A free polygon counts as one convex solid, and any other outline as its edges. */
static inline bool is_convex_solid(const struct piece *piece)
{
    return piece->body.kind == PHYS2D_POLYGON && is_free(piece);
}

static inline size_t edge_count(const struct piece *outline)
{
    return outline->body.point_count - (outline->body.kind != PHYS2D_POLYGON);
}

static inline phys2d_vec minus(phys2d_vec a, phys2d_vec b)
{
    return (phys2d_vec){a.x - b.x, a.y - b.y};
}

/* A point as laid, measured from the outline's centre. The first follows the last. */
static inline phys2d_vec corner(const struct piece *outline, size_t index)
{
    return minus(outline->body.points[index % outline->body.point_count], outline->motion.position);
}

/* A level as every engine receives it: this, then the pieces in a file. */
struct layout {
    phys2d_settings settings;
    size_t count;       /* of pieces, walls included */
    double mean_radius; /* m, of the balls, if there are any */
};

struct state {
    phys2d_vec position, velocity; /* of the centre */
    double angle, spin;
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

/* A figure is NaN where the scene has nothing that it measures. */
struct quality {
    double overlap; /* the worst, as a fraction of the thinner free body's half width */
    double drift;   /* the change in kinetic energy, as a fraction of the first */
    double sag;     /* m, by which the highest free body has sunk */
    double stretch; /* the worst change in a link's length, as a fraction of it */
    double gap;     /* m, the most by which a hinge has come apart */
    size_t lost;    /* free bodies that have left the box, or a polygon that held them */
};

struct result {
    double cpu, wall; /* ms a tick */
    double mebibytes;
    struct quality quality;
};

/* Reads the scene's level with phys2d, and writes its layout and pieces to the file. */
void layout_write(const struct scene *scene, FILE *file);

/* Where a point of the piece, given as it was at the start, has moved to. */
phys2d_vec carried(const struct piece *piece, struct state now, phys2d_vec point);

/* The overlap of struct quality, among `count` pieces in those states. */
double worst_overlap(const struct piece *pieces, const struct state *states, size_t count);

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
