#include "level/build/lattice.h"

#include <stdlib.h>
#include <string.h>

enum { ABOUT_FACE = P2_HEADINGS / 2 };

/* One way to join a loose end, which was going toward `heading`. It looks only at the lines as
 * they were before any end was tried, so that a mirrored map gives mirrored lines. */
typedef void join_rule(struct p2_lattice *lattice, struct p2_lattice_point end, unsigned heading);

static size_t point_count(const struct p2_lattice *lattice)
{
    return (size_t)(lattice->width + 1) * (size_t)(lattice->height + 1);
}

bool p2_lattice_create(struct p2_lattice *lattice, int columns, int rows)
{
    *lattice = (struct p2_lattice){.width = 2 * columns, .height = 2 * rows};
    lattice->arms = calloc(2, point_count(lattice));
    if (!lattice->arms)
        return false;
    lattice->earlier = lattice->arms + point_count(lattice);
    return true;
}

void p2_lattice_free(struct p2_lattice *lattice)
{
    free(lattice->arms);
}

struct p2_lattice_point p2_lattice_step(struct p2_lattice_point point, unsigned heading, int steps)
{
    static const struct p2_lattice_point step[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                                   {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    heading %= P2_HEADINGS;
    return (struct p2_lattice_point){point.x + steps * step[heading].x,
                                     point.y + steps * step[heading].y};
}

static unsigned arm(unsigned heading)
{
    return 1U << heading % P2_HEADINGS;
}

static size_t index_of(const struct p2_lattice *lattice, struct p2_lattice_point point)
{
    return (size_t)point.y * (size_t)(lattice->width + 1) + (size_t)point.x;
}

static bool is_within(const struct p2_lattice *lattice, struct p2_lattice_point point, int margin)
{
    return point.x >= margin && point.x <= lattice->width - margin && point.y >= margin &&
           point.y <= lattice->height - margin;
}

static unsigned arms_at(const struct p2_lattice *lattice, struct p2_lattice_point point)
{
    return is_within(lattice, point, 0) ? lattice->arms[index_of(lattice, point)] : 0;
}

static unsigned earlier_arms_at(const struct p2_lattice *lattice, struct p2_lattice_point point)
{
    return is_within(lattice, point, 0) ? lattice->earlier[index_of(lattice, point)] : 0;
}

static bool has_arm(const struct p2_lattice *lattice, struct p2_lattice_point point,
                    unsigned heading)
{
    return arms_at(lattice, point) & arm(heading);
}

void p2_lattice_draw(struct p2_lattice *lattice, struct p2_lattice_point from, unsigned heading,
                     int steps)
{
    for (int i = 0; i < steps; i++) {
        lattice->arms[index_of(lattice, from)] |= (uint8_t)arm(heading);
        from = p2_lattice_step(from, heading, 1);
        lattice->arms[index_of(lattice, from)] |= (uint8_t)arm(heading + ABOUT_FACE);
    }
}

static bool reach_for(struct p2_lattice *lattice, struct p2_lattice_point end, unsigned heading)
{
    bool found = earlier_arms_at(lattice, p2_lattice_step(end, heading, 1)) != 0;
    if (found)
        p2_lattice_draw(lattice, end, heading, 1);
    return found;
}

static bool is_underscore(struct p2_lattice_point end, unsigned heading)
{
    return end.y % 2 == 0 && heading % ABOUT_FACE == P2_EAST;
}

/* A line goes straight on into the next cell's, as in -| and |_. An underscore also passes beneath
 * a slope to its foot, as in /_\ . */
static void go_straight_on(struct p2_lattice *lattice, struct p2_lattice_point end,
                           unsigned heading)
{
    unsigned leaning_back = arm(heading + ABOUT_FACE - 1) | arm(heading + ABOUT_FACE + 1);
    if (!reach_for(lattice, end, heading) && is_underscore(end, heading) &&
        (earlier_arms_at(lattice, p2_lattice_step(end, heading, 2)) & leaning_back))
        p2_lattice_draw(lattice, end, heading, 2);
}

static bool is_one_arm(unsigned arms)
{
    return arms && !(arms & (arms - 1));
}

/* An underscore ramps to a line half a cell higher or lower, as in __-- . A - and a | meet across
 * the empty corner of a box. */
static void veer(struct p2_lattice *lattice, struct p2_lattice_point end, unsigned heading)
{
    for (unsigned way = heading + P2_HEADINGS - 1; way <= heading + P2_HEADINGS + 1; way += 2)
        if (is_underscore(end, heading) ||
            (heading % 2 == 0 &&
             is_one_arm(earlier_arms_at(lattice, p2_lattice_step(end, way, 1)))))
            reach_for(lattice, end, way);
}

/* What is still loose steps aside to a line half a cell away, as in \| . */
static void step_aside(struct p2_lattice *lattice, struct p2_lattice_point end, unsigned heading)
{
    for (unsigned way = 0; way < P2_HEADINGS; way += 2)
        if (way != (heading + ABOUT_FACE) % P2_HEADINGS)
            reach_for(lattice, end, way);
}

/* Where a new arm meets a line at a slant, the line's last half cell would stick out as a spur. */
static void trim_spur(struct p2_lattice *lattice, struct p2_lattice_point end, unsigned heading)
{
    struct p2_lattice_point root = p2_lattice_step(end, heading, -1);
    unsigned added = arms_at(lattice, root) & ~earlier_arms_at(lattice, root);
    unsigned beside = arm(heading + 1) | arm(heading + P2_HEADINGS - 1);
    if (!(added & beside) || arms_at(lattice, end) != earlier_arms_at(lattice, end) ||
        !is_within(lattice, end, 1))
        return;
    lattice->arms[index_of(lattice, end)] = 0;
    lattice->arms[index_of(lattice, root)] &= (uint8_t)~arm(heading);
}

/* A line that stops at a cell's centre was drawn so, and is not loose. */
static void at_loose_ends(struct p2_lattice *lattice, join_rule *join)
{
    for (struct p2_lattice_point point = {0, 0}; point.y <= lattice->height; point.y++) {
        for (point.x = 0; point.x <= lattice->width; point.x++) {
            unsigned arms = earlier_arms_at(lattice, point);
            if (!arms || (point.x % 2 == 1 && point.y % 2 == 1))
                continue;
            for (unsigned heading = 0; heading < P2_HEADINGS; heading++)
                if (arms == arm(heading + ABOUT_FACE))
                    join(lattice, point, heading);
        }
    }
}

void p2_lattice_join(struct p2_lattice *lattice)
{
    static join_rule *const rules[] = {go_straight_on, veer, step_aside};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        memcpy(lattice->earlier, lattice->arms, point_count(lattice));
        at_loose_ends(lattice, rules[i]);
        at_loose_ends(lattice, trim_spur);
    }
}

int p2_lattice_run(const struct p2_lattice *lattice, struct p2_lattice_point point,
                   unsigned heading)
{
    if (has_arm(lattice, point, heading + ABOUT_FACE))
        return 0;
    int steps = 0;
    while (has_arm(lattice, p2_lattice_step(point, heading, steps), heading))
        steps++;
    return steps;
}
