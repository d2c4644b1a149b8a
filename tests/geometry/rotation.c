/* The portable sine and cosine, against the C library's. */
#include "geometry/vec.h"
#include "support/check.h"
#include "support/random.h"

#include <float.h>

TEST(a_rotation_has_the_cosine_and_sine_of_its_angle_up_to_a_million_radians)
{
    struct random random = {1};
    for (int power = -8; power <= 20; power++) {
        for (int i = 0; i < 10000; i++) {
            const double angle = ldexp(random_between(&random, -1, 1), power);
            const vec rotation = p2_rotation(angle);
            CHECK_NEAR(rotation.x, cos(angle), 2 * DBL_EPSILON);
            CHECK_NEAR(rotation.y, sin(angle), 2 * DBL_EPSILON);
        }
    }
}

TEST(a_rotation_by_any_angle_that_a_body_may_have_is_a_unit_vector)
{
    struct random random = {1};
    for (int i = 0; i < 10000; i++)
        CHECK_NEAR(vec_length(p2_rotation(random_between(&random, -1, 1) * PHYS2D_MAX_ANGLE)), 1,
                   1e-12);
}
