/* Searches take an arc for the true curve. Its chords would be out by 75 millionths of its radius.
 */
#include "query/brute_force.h"
#include "query/worlds.h"
#include "support/random.h"

static struct shapes shapes;

/* It is the only body of its world, and the first of the shapes. */
static phys2d_world *world_with_arc(double radius, double from, double to, double thickness,
                                    double angle)
{
    phys2d_world *world = open_world();
    phys2d_body arc = phys2d_body_of(PHYS2D_ARC);
    arc.arc_radius = radius;
    arc.arc_from = from;
    arc.arc_to = to;
    arc.radius = thickness;
    arc.angle = angle;
    CHECK_OK(phys2d_body_add(world, &arc, NULL));
    list_shapes(world, &shapes);
    return world;
}

/* Among them are whole circles, arcs of no thickness, and arcs that are thicker than they are wide.
 */
static phys2d_world *world_with_random_arc(struct random *random)
{
    static const double thicknesses[] = {0, 0.05, 0.7, 2.5};
    const double radius = random_between(random, 1, 4), from = random_between(random, -7, 7);
    const double sweep = fmin(random_between(random, 0.1, 7), P2_FULL_TURN);
    const double thickness = thicknesses[random_below(random, 4)];
    phys2d_world *world =
        world_with_arc(radius, from, from + sweep, thickness, random_between(random, -9, 9));
    CHECK_OK(phys2d_body_move(world, shapes.at[0].id, (vec){0.5, -0.25}));
    list_shapes(world, &shapes);
    return world;
}

static vec random_point(struct random *random)
{
    const double x = random_between(random, -6, 6);
    return (vec){x, random_between(random, -6, 6)};
}

TEST(the_distance_to_an_arc_and_a_rays_hit_and_normal_are_those_of_the_true_curve)
{
    struct random random = {1};
    int hits = 0;
    for (int i = 0; i < 200; i++) {
        phys2d_world *world = world_with_random_arc(&random);
        const struct shape *arc = &shapes.at[0];
        for (int k = 0; k < 50; k++) {
            const vec from = random_point(&random), to = random_point(&random);
            check_nearest(world, &shapes, from);
            const phys2d_hit hit = check_cast(world, &shapes, from, to);
            if (!hit.body.bits)
                continue;
            const vec outside = vec_mul_add(hit.point, hit.normal, 1e-6);
            const vec normal = vec_unit(from_arc(arc, outside), (vec){0, 0});
            CHECK_NEAR(distance_to(arc, outside), 1e-6, 1e-11);
            CHECK_NEAR(vec_length(vec_sub(hit.normal, normal)), 0, 1e-7);
            CHECK_AT_MOST(vec_dot(hit.normal, vec_sub(to, from)), 0);
            hits++;
        }
        phys2d_world_destroy(world);
    }
    CHECK_AT_LEAST(hits, 2000);
}

TEST(a_ray_from_within_an_arc_meets_it_only_where_it_comes_back_in)
{
    phys2d_world *world = world_with_arc(5, 0, P2_FULL_TURN / 2, 0.5, 0);
    const phys2d_hit across = check_cast(world, &shapes, (vec){-4, 3}, (vec){9, 3});
    CHECK_NEAR(across.point.x, sqrt(4.5 * 4.5 - 3 * 3), 1e-12);
    CHECK_NEAR(across.normal.y, -3 / 4.5, 1e-12);
    CHECK_NEAR(check_cast(world, &shapes, (vec){-5, -0.3}, (vec){9, -0.3}).point.x, 4.6, 1e-12);
    CHECK(!check_cast(world, &shapes, (vec){4.9, 1}, (vec){4.9, -9}).body.bits);
    CHECK(!check_cast(world, &shapes, (vec){0, 4.8}, (vec){0, 9}).body.bits);
    phys2d_world_destroy(world);
}

TEST(no_ray_slips_between_two_thin_arcs_that_join)
{
    for (int i = 1; i < 300; i++) {
        const double joint = i / 100.0;
        phys2d_world *world = world_with_arc(5, joint - 1, joint, 0, 0);
        phys2d_body next = shapes.at[0].body;
        next.name = NULL;
        next.arc_from = joint;
        next.arc_to = joint + 1;
        CHECK_OK(phys2d_body_add(world, &next, NULL));
        list_shapes(world, &shapes);
        const vec to = {9 * cos(joint), 9 * sin(joint)};
        CHECK_NEAR(check_cast(world, &shapes, (vec){0, 0}, to).distance, 5, 1e-12);
        phys2d_world_destroy(world);
    }
}

static bool area_holds_arc(const phys2d_world *world, struct p2_aabb box)
{
    struct found found = {0};
    CHECK_OK(phys2d_world_area(world, box.low, box.high, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS,
                               add_to_found, &found));
    return found.count == 1;
}

TEST(an_area_holds_an_arc_if_it_comes_within_the_thickness_of_any_point_along_it)
{
    enum { SAMPLES = 1000 };
    struct random random = {2};
    for (int i = 0; i < 100; i++) {
        phys2d_world *world = world_with_random_arc(&random);
        const struct shape *arc = &shapes.at[0];
        for (int k = 0; k < 40; k++) {
            const vec corner = random_point(&random), opposite = random_point(&random);
            const struct p2_aabb box = p2_segment_aabb(corner, opposite, 0);
            double least = INFINITY;
            for (int n = 0; n <= SAMPLES; n++)
                least = fmin(least, p2_distance_to_aabb(point_on_arc(arc, 1.0 * n / SAMPLES), box));
            const double spacing = P2_FULL_TURN * arc->body.arc_radius / SAMPLES;
            CHECK(area_holds_arc(world, box) ? least <= arc->body.radius + spacing
                                             : least > arc->body.radius);
        }
        phys2d_world_destroy(world);
    }
}

TEST(an_area_tells_the_curve_of_an_arc_from_its_chords)
{
    phys2d_world *world = world_with_arc(5, 0, 2, 0, 0);
    for (int i = 0; i < 150; i++) {
        const vec radial = {cos(i / 100.0), sin(i / 100.0)}, far = {9, 9}, centre = {0, 0};
        const vec in = vec_scale(radial, 5 - 1e-9), out = vec_scale(radial, 5 + 1e-9);
        CHECK(area_holds_arc(world, (struct p2_aabb){in, far}));
        CHECK(!area_holds_arc(world, (struct p2_aabb){out, far}));
        CHECK(area_holds_arc(world, (struct p2_aabb){centre, out}));
        CHECK(!area_holds_arc(world, (struct p2_aabb){centre, in}));
    }
    phys2d_world_destroy(world);
}
