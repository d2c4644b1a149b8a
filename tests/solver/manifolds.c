/* The narrow phase's kernel, against the distances from corners to edges. */
#include "collision/hull_lanes.h"
#include "collision/kernels.h"
#include "support/check.h"
#include "support/random.h"

enum { POINT, ROD, RECTANGLE, TRIANGLE, KITE, FORMS };

static const double RADIUS = 0.01;

/* It is slanted, and lies off its anchor. */
static struct p2_core random_core(struct random *random, size_t form)
{
    const double x = random_between(random, 0.1, 1), y = random_between(random, 0.1, 1);
    const struct p2_core cores[FORMS] = {{{{0, 0}}, 1},
                                         {{{-x, 0}, {x, 0}}, 2},
                                         {{{-x, -y}, {x, -y}, {x, y}, {-x, y}}, 4},
                                         {{{-x, -y}, {x, -y}, {0, y}}, 3},
                                         {{{0, -2 * y}, {x, 0}, {0, y}, {-x, 0}}, 4}};
    const vec slant = p2_rotation(random_between(random, -4, 4)), shift = {0.3, -0.2};
    struct p2_core core = cores[form];
    for (size_t i = 0; i < core.count; i++)
        core.points[i] = vec_add(vec_rotate(core.points[i], slant), shift);
    return core;
}

static struct p2_core placed(struct p2_core core, vec rotation, vec offset)
{
    for (size_t i = 0; i < core.count; i++)
        core.points[i] = vec_add(vec_rotate(core.points[i], rotation), offset);
    return core;
}

static double from_edges(const struct p2_core *edges, const struct p2_core *corners)
{
    double least = INFINITY;
    for (size_t i = 0; i < edges->count; i++)
        for (size_t k = 0; k < corners->count; k++)
            least = p2_min(least, vec_length(p2_from_segment(edges->points[i],
                                                             edges->points[(i + 1) % edges->count],
                                                             corners->points[k])));
    return least;
}

/* Fills a lane with two cores that are too far apart to cross, and returns their distance. */
static double fill_lane(struct random *random, struct p2_hull_queries *queries, size_t lane,
                        struct p2_hull hulls[2], size_t forms)
{
    const vec offset = vec_scale(p2_rotation(random_between(random, -4, 4)), 5);
    struct p2_core cores[2];
    vec rotations[2];
    for (size_t i = 0; i < 2; i++) {
        const size_t form = random_below(random, forms);
        const struct p2_core core = random_core(random, form);
        hulls[i] = p2_hull_of(&core);
        CHECK_EQUAL(hulls[i].rectangle.is_core, form <= RECTANGLE);
        rotations[i] = p2_rotation(random_between(random, -4, 4));
        cores[i] = placed(core, rotations[i], i ? (vec){0, 0} : offset);
    }
    queries->a[lane] = &hulls[0], queries->b[lane] = &hulls[1];
    queries->x[lane] = (float)offset.x, queries->y[lane] = (float)offset.y;
    queries->a_cosine[lane] = (float)rotations[0].x, queries->a_sine[lane] = (float)rotations[0].y;
    queries->b_cosine[lane] = (float)rotations[1].x, queries->b_sine[lane] = (float)rotations[1].y;
    queries->a_radius[lane] = queries->b_radius[lane] = (float)RADIUS;
    queries->tolerance[lane] = 1e-4F;
    return p2_min(from_edges(&cores[0], &cores[1]), from_edges(&cores[1], &cores[0]));
}

static void check_separations(size_t forms)
{
    struct random random = {1};
    for (int round = 0; round < 2000; round++) {
        struct p2_hull_queries queries = {0};
        struct p2_hull hulls[P2_BATCH][2];
        double distances[P2_BATCH];
        for (size_t lane = 0; lane < P2_BATCH; lane++)
            distances[lane] = fill_lane(&random, &queries, lane, hulls[lane], forms);
        p2_choose_collision_kernels(round % 2 ? 4 : 0)->collide(&queries);
        for (size_t lane = 0; lane < P2_BATCH; lane++)
            CHECK_NEAR(queries.separation[lane], distances[lane] - 2 * RADIUS, 1e-5);
    }
}

TEST(the_separation_of_points_rods_and_rectangles_is_their_distance)
{
    check_separations(RECTANGLE + 1);
}

TEST(the_separation_is_the_distance_where_rectangles_share_their_lanes_with_other_polygons)
{
    check_separations(FORMS);
}

P2_INLINE struct xy xy_of(vec value)
{
    return (struct xy){lanes_of((float)value.x), lanes_of((float)value.y)};
}

/* On a rectangle, the arms are those of the nearest point of its surface. Any other piece takes the
 * general method, whose point may lie just beside a corner. */
TEST(a_ball_meets_a_convex_piece_at_its_nearest_point)
{
    struct random random = {1};
    for (int round = 0; round < 4000; round++) {
        const struct p2_core laid = random_core(&random, random_below(&random, FORMS));
        const struct p2_hull hull = p2_hull_of(&laid);
        const vec rotation = p2_rotation(random_between(&random, -4, 4)),
                  ball = vec_scale(p2_rotation(random_between(&random, -4, 4)), 2.5);
        const void *points[LANES], *pieces[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            points[lane] = &p2_point_hull, pieces[lane] = &hull;
        struct hull_pairs pairs = {.a = points,
                                   .b = pieces,
                                   .at = {.offset = xy_of(ball),
                                          .a_rotation = xy_of((vec){1, 0}),
                                          .b_rotation = xy_of(rotation),
                                          .a_radius = lanes_of(0.05F),
                                          .b_radius = lanes_of((float)RADIUS),
                                          .tolerance = lanes_of(1e-4F)}};
        collide_points(&pairs);
        const struct manifold *found = &pairs.found;
        const struct p2_core piece = placed(laid, rotation, (vec){0, 0});
        const vec normal = {found->normal.x[0], found->normal.y[0]},
                  arm = vec_rotate((vec){found->b_tangent_arm[0], -found->b_normal_arm[0]}, normal);
        const double distance = from_edges(&piece, &(struct p2_core){{ball}, 1});
        CHECK_NEAR(found->separation[0], distance - 0.05 - RADIUS, 1e-5);
        if (hull.rectangle.is_core == 0)
            continue;
        CHECK_NEAR(found->gaps[0][0], distance - 0.05 - RADIUS, 1e-5);
        CHECK_NEAR(from_edges(&piece, &(struct p2_core){{arm}, 1}), RADIUS, 1e-4);
        CHECK_NEAR(vec_length(vec_sub(arm, ball)), distance - RADIUS, 1e-5);
    }
}
