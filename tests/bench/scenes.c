/* The scenes, written as level text. */
#include "bench.h"

#include <math.h>

#define PITCH 0.65      /* m between grains at the start, so that the largest do not touch */
#define GAS_RADIUS 0.25 /* m */

/* Knuth's 64-bit linear congruential generator: the same scenes on every machine. */
static double uniform(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

/* A loose lattice of grains that spans its box. */
struct bed {
    int balls, columns;
    double width, height; /* m, with some headroom */
};

static struct bed bed_of(int balls, double breadth)
{
    int columns = (int)lround(sqrt(balls) * breadth);
    int rows = balls / columns + 6;
    return (struct bed){balls, columns, PITCH * columns + 0.35, PITCH * rows};
}

/* A box with grains of radius 0.2 to 0.3 m and equal density, laid from the height `base` up. */
static void write_bed(FILE *level, struct bed bed, double base, double friction, const char *sleep)
{
    fprintf(level, "world %g %g gravity=0,-9.81 sleep=%s\n", bed.width, base + bed.height, sleep);
    uint64_t seed = 1;
    for (int i = 0; i < bed.balls; i++) {
        int column = i % bed.columns, row = i / bed.columns;
        double radius = uniform(&seed, 0.2, 0.3);
        double x = 0.5 + PITCH * column + uniform(&seed, -0.02, 0.02);
        fprintf(level, "ball %g %g radius=%g mass=%g bounce=0.3 friction=%g\n", x,
                base + 0.5 + PITCH * row, radius, 16 * radius * radius, friction);
    }
}

static void pile(FILE *level, int balls)
{
    write_bed(level, bed_of(balls, 0.85), 0, 0.6, "off");
}

/* As deep as the pile of a tenth as many. */
static void wide_pile(FILE *level, int balls)
{
    write_bed(level, bed_of(balls, 0.85 * sqrt(10)), 0, 0.6, "off");
}

static void sleeping_pile(FILE *level, int balls)
{
    write_bed(level, bed_of(balls, 0.85), 0, 0.6, "on");
}

/* Grains drain through a funnel onto a field of short slanted segments. */
static void hourglass(FILE *level, int balls)
{
    struct bed bed = bed_of(balls, 1.2);
    double middle = bed.width / 2, neck = 0.5 * bed.width, rim = 0.8 * bed.width;
    write_bed(level, bed, rim, 0.3, "off");
    fprintf(level, "segment 0 %g %g %g\n", rim, middle - 3, neck);
    fprintf(level, "segment %g %g %g %g\n", bed.width, rim, middle + 3, neck);
    for (int row = 0, y = 8; y < (int)neck - 3; row++, y += 3)
        for (int column = 0, x = 2 + row % 2; x < (int)bed.width - 3; column++, x += 3)
            fprintf(level, "segment %d %d %d %g\n", x, y, x + 1,
                    y + ((row + column) % 2 ? 0.5 : -0.5));
}

/* Grains fall on a driven paddle whose tips move at 5 m/s. */
static void mixer(FILE *level, int balls)
{
    struct bed bed = bed_of(balls, 1.2);
    double middle = bed.width / 2, reach = 0.2 * bed.width, hub = reach + 1.5;
    write_bed(level, bed, hub + 0.5, 0.3, "off");
    fprintf(level, "segment %g %g %g %g radius=0.25 spin=%g\n", middle - reach, hub, middle + reach,
            hub, 5 / reach);
}

/* Elastic, frictionless, weightless discs that cover the share `packing` of their box. */
static void write_gas(FILE *level, int balls, double packing, double speed)
{
    double side = GAS_RADIUS * sqrt(balls * M_PI / packing);
    int columns = (int)ceil(sqrt(balls));
    double pitch = side / columns;
    fprintf(level, "world %g %g sleep=off\n", side, side);
    uint64_t seed = 1;
    for (int i = 0; i < balls; i++) {
        int column = i % columns, row = i / columns;
        double heading = uniform(&seed, 0, 2 * M_PI);
        fprintf(level, "ball %g %g radius=%g velocity=%g,%g bounce=1 friction=0\n",
                pitch * (column + 0.5), pitch * (row + 0.5), GAS_RADIUS, speed * cos(heading),
                speed * sin(heading));
    }
}

static void gas(FILE *level, int balls)
{
    write_gas(level, balls, 0.2, 5);
}

static void dense_gas(FILE *level, int balls)
{
    write_gas(level, balls, 0.6, 30);
}

/* A cloth crumples on an upright blade. */
static void cloth(FILE *level, int balls)
{
    int columns = 50, rows = balls / columns;
    fprintf(level, "world 40 30 gravity=0,-9.81 sleep=off\nsegment 20.1 0 20.1 8\n");
    fprintf(level, "cloth 8 10 %g %g columns=%d rows=%d pin=none\n", 0.5 * (columns - 1),
            0.5 * (rows - 1), columns, rows);
}

const struct scene scenes[] = {
    {"pile", PILE, pile, 10000, 10, 0},
    {"hourglass", FLOW, hourglass, 10000, 10, 0},
    {"mixer", FLOW, mixer, 10000, 10, 0},
    {"gas", GAS, gas, 10000, 10, 0},
    {"dense-gas", GAS, dense_gas, 10000, 2, 0},
    {"large-gas", LARGE_GAS, gas, 100000, 3, 0},
    {"wide-pile", SOLO, wide_pile, 100000, 10, 0},
    {"threaded-pile", THREADED, pile, 10000, 10, 0},
    {"sleeping-pile", SOLO, sleeping_pile, 10000, 10, 60},
    {"cloth", SOLO, cloth, 1500, 10, 0},
    {0},
};
