#include "world/order.h"

#include <string.h>

static int compare_keys(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

/* Compares a and b by a list of numbers, which the macro `keys` gives for each. */
#define COMPARE(keys, a, b)                                                                        \
    compare_keys((const double[]){keys(a)}, (const double[]){keys(b)},                             \
                 sizeof((const double[]){keys(a)}) / sizeof(double))

#define SLOT_KEYS(s)                                                                               \
    (s)->role, (s)->link_count, (s)->mass, (s)->rolling, (s)->max_speed, (s)->force.x,             \
        (s)->force.y, (s)->torque, (s)->flags, (s)->layer, (s)->hits, (s)->inertia, (s)->belt,     \
        (s)->boost

static int compare_slots(const phys2d_world *world, uint32_t a, uint32_t b)
{
    int order = COMPARE(SLOT_KEYS, &world->bodies.at[a], &world->bodies.at[b]);
    return order ? order : strcmp(p2_name_of(world, a), p2_name_of(world, b));
}

#define POSITION_KEYS(b) !((b)->flags & P2_FIXED), (b)->position.y, (b)->position.x
#define MATERIAL_KEYS(m) (m).bounce, (m).friction
#define BALL_KEYS(b)                                                                               \
    (b)->radius, (b)->velocity.x, (b)->velocity.y, (b)->spin, (b)->angle,                          \
        MATERIAL_KEYS(world->ball_materials.at[world->bodies.at[(b)->body].index]), (b)->flags

/* While the balls are being sorted, their slots still index their materials. */
static int compare_balls(const void *first, const void *second, const void *context)
{
    const phys2d_world *world = context;
    const struct p2_ball *a = first, *b = second;
    int order = COMPARE(POSITION_KEYS, a, b);
    order = order ? order : COMPARE(BALL_KEYS, a, b);
    return order ? order : compare_slots(world, a->body, b->body);
}

#define POINT_KEYS(p) (p).y, (p).x
#define OUTLINE_KEYS(o)                                                                            \
    (o)->flags &P2_FIXED, POINT_KEYS((o)->centre), POINT_KEYS((o)->anchor),                        \
        POINT_KEYS((o)->shift), POINT_KEYS((o)->velocity), (o)->angle, (o)->spin, (o)->radius,     \
        (o)->bounce, (o)->friction, (o)->point_count, (o)->flags

static int compare_outlines(const void *first, const void *second, const void *context)
{
    const phys2d_world *world = context;
    const struct p2_outline *a = first, *b = second;
    int order = COMPARE(OUTLINE_KEYS, a, b);
    for (uint32_t i = 0; order == 0 && i < a->point_count; i++)
        order = COMPARE(POINT_KEYS, world->points.at[a->first_point + i],
                        world->points.at[b->first_point + i]);
    return order ? order : compare_slots(world, a->body, b->body);
}

#define LINK_KEYS(l)                                                                               \
    world->bodies.at[(l)->a].index, world->bodies.at[(l)->b].index, (l)->length, (l)->radius,      \
        (l)->stiffness, (l)->damping, (l)->strength, (l)->flags, (l)->pulls_only

static int compare_links(const void *first, const void *second, const void *context)
{
    const phys2d_world *world = context;
    const struct p2_link *a = first, *b = second;
    int order = COMPARE(LINK_KEYS, a, b);
    return order ? order : compare_slots(world, a->body, b->body);
}

/* Balls, then outlines, then the world. */
static double rank_of(const phys2d_world *world, uint32_t slot)
{
    if (slot == P2_NONE)
        return INFINITY;
    const struct p2_body *body = &world->bodies.at[slot];
    return (double)body->index + (body->kind == PHYS2D_BALL ? 0 : (double)world->balls.count);
}

#define JOINT_KEYS(j)                                                                              \
    rank_of(world, (j)->a), rank_of(world, (j)->b), (j)->kind, POINT_KEYS((j)->anchors[0]),        \
        POINT_KEYS((j)->anchors[1]), POINT_KEYS((j)->axis), (j)->reference, (j)->length,           \
        (j)->strength, (j)->slack, (j)->drive.min, (j)->drive.max, (j)->drive.speed,               \
        (j)->drive.effort, (j)->drive.stiffness, (j)->drive.damping

static int compare_joints(const void *first, const void *second, const void *context)
{
    const phys2d_world *world = context;
    const struct p2_joint *a = first, *b = second;
    int order = COMPARE(JOINT_KEYS, a, b);
    return order ? order : compare_slots(world, a->body, b->body);
}

/* Points each slot at its ball's new index, and permutes ball_materials to match, by cycles. */
static void reindex_balls(phys2d_world *world)
{
    struct p2_ball_material *ball_materials = world->ball_materials.at;
    for (uint32_t start = 0; start < world->balls.count; start++) {
        struct p2_ball_material first = ball_materials[start];
        for (uint32_t i = start;;) {
            uint32_t *index = &world->bodies.at[world->balls.at[i].body].index, from = *index;
            if (from == i)
                break;
            ball_materials[i] = from == start ? first : ball_materials[from];
            *index = i;
            i = from;
        }
    }
}

static void sort_outlines(phys2d_world *world)
{
    P2_SORT(world->outlines, compare_outlines, world);
    world->moving_outlines = 0;
    for (uint32_t i = 0; i < world->outlines.count; i++) {
        world->bodies.at[world->outlines.at[i].body].index = i;
        world->moving_outlines += !(world->outlines.at[i].flags & P2_FIXED);
    }
}

void p2_sort_bodies(phys2d_world *world)
{
    P2_ASSERT(world->ball_materials.count == world->balls.count);
    P2_ASSERT(world->balls.count + world->outlines.count + world->links.count +
                  world->joints.count ==
              world->body_count);
    P2_SORT(world->balls, compare_balls, world);
    reindex_balls(world);
    world->fixed_balls = 0;
    while (world->fixed_balls < world->balls.count &&
           (world->balls.at[world->fixed_balls].flags & P2_FIXED))
        world->fixed_balls++;
    if (world->outlines_unsorted || world->obstacles_stale)
        sort_outlines(world);
    P2_SORT(world->links, compare_links, world);
    for (uint32_t i = 0; i < world->links.count; i++)
        world->bodies.at[world->links.at[i].body].index = i;
    P2_SORT(world->joints, compare_joints, world);
    for (uint32_t i = 0; i < world->joints.count; i++)
        world->bodies.at[world->joints.at[i].body].index = i;
    world->unsorted = world->outlines_unsorted = false;
    world->indices_stale = true;
}
