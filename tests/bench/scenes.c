/* The scenes, written as level text. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

#define PITCH 0.65      /* m between grains at the start, so that the largest do not touch */
#define GAS_RADIUS 0.25 /* m */
#define GAS_PACKING 0.2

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

static double gas_side(int balls, double packing)
{
    return GAS_RADIUS * sqrt(balls * M_PI / packing);
}

/* Elastic, frictionless, weightless discs that cover the share `packing` of their box. */
static void write_gas(FILE *level, int balls, double packing, double speed)
{
    double side = gas_side(balls, packing);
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
    write_gas(level, balls, GAS_PACKING, 5);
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

static void write_earth(FILE *level, double width, double height)
{
    fprintf(level, "world %.10g %.10g gravity=0,-9.81 sleep=off\n", width, height);
}

/* The caller ends the line, after any options. */
static void write_square(FILE *level, double x, double y, double half)
{
    fprintf(level, "polygon");
    for (int i = 0; i < 4; i++)
        fprintf(level, " %.10g %.10g", i == 1 || i == 2 ? x + half : x - half,
                i < 2 ? y - half : y + half);
}

/* Place i of a square lattice about 0,0, a little out of line. */
static phys2d_vec lattice(int i, int columns, double pitch, uint64_t *seed)
{
    int column = i % columns, row = i / columns;
    double middle = (columns - 1) / 2.0;
    return (phys2d_vec){pitch * (column - middle) + uniform(seed, -0.02, 0.02),
                        pitch * (row - middle)};
}

/* A crate of 20 kg falls on the pile. */
static void crate(FILE *level, int balls)
{
    struct bed bed = bed_of(balls, 0.85);
    bed.height += 3;
    write_bed(level, bed, 0, 0.6, "off");
    write_square(level, bed.width / 2, bed.height - 3, 1.5);
    fprintf(level, " mass=20 bounce=0.1 friction=0.6\n");
}

/* A free, elastic rod parts the gas between its two middle columns. */
static void piston(FILE *level, int balls)
{
    int columns = (int)ceil(sqrt(balls)), left = columns / 2;
    double side = gas_side(balls, GAS_PACKING), x = side * left / columns;
    gas(level, balls);
    fprintf(level, "segment %g 0.2 %g %g mass=%g bounce=1 friction=0\n", x, x, side - 0.2,
            balls / 20.0);
}

/* Boxes 1 m across, the thickness of their outlines included, are laid touching. */
static void pyramid(FILE *level, int boxes)
{
    int base = (int)((sqrt(8.0 * boxes + 1) - 1) / 2);
    write_earth(level, base + 10, base + 5);
    for (int row = 0; row < base; row++)
        for (int column = 0; row + column < base; column++) {
            write_square(level, 5.5 + column + row / 2.0, 0.5 + row, 0.45);
            fprintf(level, " mass=1 bounce=0 friction=0.75\n");
        }
}

/* Boxes 0.25 m across fall about in a square drum that turns at 25 degrees a second. */
static void tumbler(FILE *level, int boxes)
{
    int columns = (int)ceil(sqrt(boxes));
    double inside = 0.22 * columns, middle = 1.5 * inside;
    write_earth(level, 2 * middle, 2 * middle);
    write_square(level, middle, middle, inside + 0.5);
    fprintf(level, " radius=0.5 spin=%g friction=0.75\n", 25 * M_PI / 180);
    uint64_t seed = 1;
    for (int i = 0; i < boxes; i++) {
        phys2d_vec at = lattice(i, columns, 0.4, &seed);
        write_square(level, middle + at.x, middle + at.y, 0.1);
        fprintf(level, " radius=0.025 mass=0.0625 bounce=0 friction=0.75\n");
    }
}

/* Balls, rods and boxes fall into a round bowl, where a paddle stirs them. */
static void junk(FILE *level, int bodies)
{
    int columns = (int)ceil(sqrt(bodies)), edges = 180;
    double radius = 0.78 * columns, middle = radius + 1;
    double hub = 1 + 0.22 * radius, reach = 0.16 * radius;
    write_earth(level, 2 * middle, 2 * middle);
    fprintf(level, "polygon");
    for (int i = 0; i < edges; i++)
        fprintf(level, " %g %g", middle + radius * cos(2 * M_PI * i / edges),
                middle + radius * sin(2 * M_PI * i / edges));
    fprintf(level, " friction=0.3\nsegment %g %g %g %g radius=0.4 spin=0.8 friction=0\n",
            middle - reach, hub, middle + reach, hub);
    uint64_t seed = 1;
    for (int i = 0; i < bodies; i++) {
        phys2d_vec at = lattice(i, columns, 1.05, &seed);
        double x = middle + at.x, y = middle + at.y, kind = uniform(&seed, 0, 3);
        if (kind < 1)
            fprintf(level, "ball %g %g radius=0.35", x, y);
        else if (kind < 2)
            fprintf(level, "segment %g %g %g %g radius=0.25", x - 0.25, y, x + 0.25, y);
        else
            write_square(level, x, y, 0.3);
        fprintf(level, " mass=0.1 bounce=0.3 friction=0.3\n");
    }
}

/* Knots 1 m apart, joined by ghost links, hang from the middle seven of their top row. */
static void net(FILE *level, int knots)
{
    int side = (int)lround(sqrt(knots));
    write_earth(level, 3 * side, 3 * side + 1);
    for (int i = 0; i < side * side; i++) {
        int column = i / side, row = i % side;
        bool pinned = row == 0 && abs(column - side / 2) <= 3;
        fprintf(level, "ball %d %d radius=0.05 mass=0.5 bounce=0 knot name=k%d%s\n", side + column,
                3 * side - row, i, pinned ? " fixed" : "");
        if (column > 0)
            fprintf(level, "link k%d k%d ghost\n", i - side, i);
        if (row > 0)
            fprintf(level, "link k%d k%d ghost\n", i - 1, i);
    }
}

/* Ten rods, with the hips at x, y. Each but the trunk is hinged to its parent at `from`. */
static void write_ragdoll(FILE *level, int doll, double x, double y)
{
    static const struct limb {
        int parent;
        phys2d_vec from, to;
    } limbs[] = {
        {-1, {0, 0}, {0, 0.7}},          /* trunk */
        {0, {0, 0.7}, {0, 1.1}},         /* head */
        {0, {0, 0.7}, {-0.45, 0.5}},     /* upper arm */
        {2, {-0.45, 0.5}, {-0.9, 0.4}},  /* forearm */
        {0, {0, 0.7}, {0.45, 0.5}},      /* upper arm */
        {4, {0.45, 0.5}, {0.9, 0.4}},    /* forearm */
        {0, {0, 0}, {-0.3, -0.4}},       /* thigh */
        {6, {-0.3, -0.4}, {-0.3, -0.9}}, /* shin */
        {0, {0, 0}, {0.3, -0.4}},        /* thigh */
        {8, {0.3, -0.4}, {0.3, -0.9}},   /* shin */
    };
    for (size_t i = 0; i < COUNT(limbs); i++) {
        struct limb limb = limbs[i];
        phys2d_vec pin = {x + limb.from.x, y + limb.from.y}, span = minus(limb.to, limb.from);
        double start = limb.parent == 0 ? 0.25 : 0; /* keeps limbs on one pin clear of each other */
        fprintf(level, "segment %g %g %g %g mass=1 bounce=0 friction=0.5 name=d%d.%zu\n",
                pin.x + start * span.x, pin.y + start * span.y, pin.x + span.x, pin.y + span.y,
                doll, i);
        if (limb.parent >= 0)
            fprintf(level, "hinge d%d.%zu d%d.%d %g %g\n", doll, i, doll, limb.parent, pin.x,
                    pin.y);
    }
}

static void ragdolls(FILE *level, int rods)
{
    int dolls = rods / 10, columns = (int)ceil(sqrt(dolls));
    write_earth(level, 2.4 * columns + 0.4, 2.4 * columns + 2);
    uint64_t seed = 1;
    for (int i = 0; i < dolls; i++) {
        int column = i % columns, row = i / columns;
        write_ragdoll(level, i, 1.4 + 2.4 * column + uniform(&seed, -0.2, 0.2), 1.2 + 2.4 * row);
    }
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
    {"pyramid", STACK, pyramid, 5050, 10, 0},
    {"tumbler", MIXED, tumbler, 2025, 10, 0},
    {"junk", MIXED, junk, 3000, 10, 0},
    {"net", MIXED, net, 10000, 5, 0},
    {"ragdolls", MIXED, ragdolls, 2000, 10, 0},
    {"crate", MIXED, crate, 10000, 10, 0},
    {"piston", PISTON, piston, 10000, 10, 0},
    {0},
};
