/* Whether and where two segments meet. */
#include "geometry/segments.h"
#include "geometry/exact_sum.h"
#include "support/check.h"
#include "support/random.h"

#include <float.h>

static void check_meeting(vec a, vec b, vec c, vec d, phys2d_meeting_kind kind, vec point)
{
    const vec orders[][4] = {{a, b, c, d}, {b, a, c, d}, {a, b, d, c}, {c, d, a, b}, {d, c, b, a}};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        const vec *p = orders[i];
        vec found = point;
        CHECK_EQUAL(phys2d_segments_meet(p[0], p[1], p[2], p[3], &found), kind);
        CHECK_EQUAL(phys2d_segments_meet(p[0], p[1], p[2], p[3], NULL), kind);
        CHECK_EQUAL(found.x, point.x);
        CHECK_EQUAL(found.y, point.y);
    }
}

static const struct pair {
    vec a, b, c, d;
    phys2d_meeting_kind kind;
    vec point;
} pairs[] = {
    {{0, 0}, {4, 4}, {0, 4}, {4, 0}, PHYS2D_CROSS, {2, 2}},
    {{3, 1}, {3, 8}, {1, 1}, {7, 4}, PHYS2D_CROSS, {3, 2}},     /* one upright */
    {{-8, -8}, {8, 8}, {-8, 8}, {8, -8}, PHYS2D_CROSS, {0, 0}}, /* the largest, which must not
                                                                   overflow */
    {{0, 0}, {4, 2}, {2, 1}, {2, 5}, PHYS2D_TOUCH, {2, 1}},     /* a T */
    {{0, 0}, {4, 2}, {4, 2}, {5, 0}, PHYS2D_TOUCH, {4, 2}},     /* a corner */
    {{0, 0}, {2, 1}, {2, 1}, {6, 3}, PHYS2D_TOUCH, {2, 1}},     /* end to end */
    {{0, 0}, {4, 2}, {2, 1}, {2, 1}, PHYS2D_TOUCH, {2, 1}},     /* a point on a segment */
    {{1, 1}, {1, 1}, {1, 1}, {1, 1}, PHYS2D_TOUCH, {1, 1}},     /* a point on a point */
    {{0, 0}, {6, 6}, {2, 2}, {8, 8}, PHYS2D_OVERLAP, {4, 4}},
    {{1, 0}, {1, 8}, {1, 2}, {1, 4}, PHYS2D_OVERLAP, {1, 3}}, /* one within the other */
    {{0, 0}, {4, 4}, {0, 1}, {4, 5}, PHYS2D_APART, {0, 0}},   /* parallel */
    {{0, 0}, {1, 1}, {2, 2}, {3, 3}, PHYS2D_APART, {0, 0}},   /* on one line */
    {{0, 0}, {4, 4}, {3, 2}, {4, 0}, PHYS2D_APART, {0, 0}},   /* only their lines cross */
    {{0, 0}, {4, 4}, {1, 2}, {1, 2}, PHYS2D_APART, {0, 0}},
};

TEST(every_way_of_meeting_is_told_at_every_scale_that_doubles_have)
{
    for (int power = -1074; power <= 1020; power += 3) {
        double s = ldexp(1, power);
        for (const struct pair *p = pairs; p < pairs + sizeof pairs / sizeof *pairs; p++) {
            vec a = vec_scale(p->a, s), b = vec_scale(p->b, s);
            vec c = vec_scale(p->c, s), d = vec_scale(p->d, s);
            CHECK_EQUAL(phys2d_segments_meet(a, b, c, d, NULL), p->kind);
            if (power > -1000)
                check_meeting(a, b, c, d, p->kind, vec_scale(p->point, s));
        }
    }
}

TEST(one_ulp_parts_crossing_from_touching_from_missing)
{
    vec a = {0.1, 0.1}, b = {1e9, 1e9}, top = {0.3, 7};
    CHECK_EQUAL(phys2d_segments_meet(a, b, top, (vec){0.3, nextafter(0.3, 0)}, NULL), PHYS2D_CROSS);
    CHECK_EQUAL(phys2d_segments_meet(a, b, top, (vec){0.3, 0.3}, NULL), PHYS2D_TOUCH);
    CHECK_EQUAL(phys2d_segments_meet(a, b, top, (vec){0.3, nextafter(0.3, 1)}, NULL), PHYS2D_APART);
}

TEST(the_least_double_counts_beside_the_greatest)
{
    vec a = {-DBL_MAX, -DBL_MAX}, b = {DBL_MAX, DBL_MAX};
    CHECK_EQUAL(p2_orientation(a, b, (vec){0, DBL_TRUE_MIN}), 1);
    CHECK_EQUAL(p2_orientation(a, b, (vec){DBL_TRUE_MIN, 0}), -1);
    CHECK_EQUAL(p2_orientation(a, b, (vec){DBL_TRUE_MIN, DBL_TRUE_MIN}), 0);
    vec point = {0, 0};
    CHECK_EQUAL(phys2d_segments_meet(a, b, (vec){-1, 3}, (vec){3, -1}, &point), PHYS2D_CROSS);
    CHECK_NEAR(point.x, 1, 2 * DBL_EPSILON);
    check_meeting(a, b, a, b, PHYS2D_OVERLAP, (vec){0, 0});
}

/* Fibonacci numbers give the thinnest triangles there are: F(n-1) F(n+1) - F(n)² = (-1)^n. */
TEST(sides_are_right_where_products_of_106_bits_differ_by_one)
{
    double before = 0, now = 1;
    for (int n = 1; n < 76; n++) {
        double next = before + now;
        vec a = {7, -3}, b = {7 + before, now - 3}, point = {7 + now, next - 3};
        CHECK_EQUAL(p2_orientation(a, b, point), n % 2 ? -1 : 1);
        before = now;
        now = next;
    }
}

TEST(nearly_parallel_segments_cross_at_the_right_point)
{
    double tilt = 0x1p-50;
    check_meeting((vec){1, 1}, (vec){5, 5}, (vec){1, 1 + tilt}, (vec){5, 5 - 3 * tilt},
                  PHYS2D_CROSS, (vec){2, 2});
}

TEST(a_segment_that_is_not_finite_meets_nothing)
{
    vec a = {0, 0}, b = {4, 4}, c = {0, 4};
    CHECK_EQUAL(phys2d_segments_meet(a, b, c, (vec){NAN, 0}, NULL), PHYS2D_APART);
    CHECK_EQUAL(phys2d_segments_meet(a, b, c, (vec){4, -INFINITY}, NULL), PHYS2D_APART);
}

/* A single sum or fused product of doubles is rounded correctly, so the hardware can judge. */
TEST(exact_sums_round_as_the_hardware_does)
{
    struct random random = {1};
    for (int i = 0; i < 20000; i++) {
        double terms[4];
        for (int k = 0; k < 4; k++)
            terms[k] = ldexp(random_between(&random, -1, 1), (int)random_below(&random, 200) - 100);
        struct p2_exact sum = {0};
        p2_exact_add(&sum, terms[3]);
        p2_exact_add_product(&sum, terms[0], terms[1]);
        p2_exact_add(&sum, terms[2]);
        p2_exact_add(&sum, -terms[3]);
        CHECK_EQUAL(p2_exact_round(&sum), fma(terms[0], terms[1], terms[2]));
    }
}
