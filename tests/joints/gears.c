/* Gears with involute teeth, and a cam, as polygons of hundreds of edges. */
#include "support/probe.h"

#include <stdio.h>

#define MODULE 0.02
#define PRESSURE_ANGLE (20 * M_PI / 180)

enum { FACETS = 4 };

static double involute(double angle)
{
    return tan(angle) - angle;
}

/* Its first tooth points at that angle. Each tooth is a little thin, for backlash. */
static void lay_gear(struct text *text, double x, int teeth, double angle, const char *options)
{
    const double pitch = teeth * MODULE / 2, base = pitch * cos(PRESSURE_ANGLE),
                 root = pitch - 1.25 * MODULE, flank = fmax(base, root), tip = pitch + MODULE;
    const int first = root < base ? -1 : 0, count = FACETS + 1 - first;
    char points[sizeof text->letters / 2] = "";
    size_t used = 0;
    for (int tooth = 0; tooth < teeth; tooth++) {
        for (int i = 0; i < 2 * count; i++) {
            const int facet = first + (i < count ? i : 2 * count - 1 - i);
            const double radius = facet < 0 ? root : flank + (tip - flank) * facet / FACETS,
                         half = (M_PI / 2 - 0.04) / teeth + involute(PRESSURE_ANGLE) -
                                involute(acos(fmin(base / radius, 1))),
                         at = angle + 2 * M_PI * tooth / teeth + (i < count ? -half : half);
            used += (size_t)snprintf(points + used, sizeof points - used, " %.12g %.12g",
                                     x + radius * cos(at), 0.6 + radius * sin(at));
        }
    }
    say(text, "polygon%s filled friction=0 bounce=0 %s", points, options);
}

/* The wheel turns half as fast as the pinion, so a quarter of its inertia counts. The motor never
 * reaches its speed, and so is a steady torque. The corners of the facets take a little. */
TEST(a_torque_speeds_up_two_gears_as_their_inertia_says_at_any_rate)
{
    static const int RATES[] = {60, 600, 6000};
    for (size_t i = 0; i < sizeof RATES / sizeof *RATES; i++) {
        struct text text = {0};
        say(&text, "world 1.6 1.2 rate=%d", RATES[i]);
        lay_gear(&text, 0.3, 20, 0, "mass=1 name=pinion");
        lay_gear(&text, 0.9, 40, M_PI / 40, "mass=4 name=wheel");
        say(&text, "hinge pinion 0.3 0.6 speed=99 torque=6\nhinge wheel 0.9 0.6");
        phys2d_level *level = scene("%s", text.letters);
        const double inertia =
            scene_motion(level, "pinion").inertia + scene_motion(level, "wheel").inertia / 4;
        const double angle = motion_after(level, 0.3, "pinion").angle, work = 6 * angle;
        CHECK_NEAR(angle, 6 / inertia * 0.3 * 0.3 / 2, 0.02 * angle);
        CHECK_AT_MOST(scene_stats(level).energy, work);
        CHECK_AT_LEAST(scene_stats(level).energy, 0.97 * work);
    }
}

/* The disc turns about a point 0.15 m from its centre, at under a third of the acceleration that
 * would lift the follower. That then moves as a piston does, at up to 1.03 ω e. */
TEST(a_follower_stays_on_a_finely_cut_cam_at_a_high_rate)
{
    const double spin = sqrt(G / 0.5);
    struct text points = {0};
    for (int i = 0; i < 256; i++)
        points.length +=
            (size_t)snprintf(points.letters + points.length, 64, " %.12g %.12g",
                             1.5 + 0.5 * sin(i * M_PI / 128), 1.35 + 0.5 * cos(i * M_PI / 128));
    phys2d_level *level = scene("world 3 4.5 gravity=0,-9.81 rate=600\n"
                                "polygon%s filled friction=0 bounce=0 spin=%.17g pivot=1.5,1.5\n"
                                "ball 1.5 2 radius=0.15 name=a\nslider a 0 1",
                                points.letters, spin);
    for (int i = 0; i < 150; i++)
        CHECK_AT_MOST(fabs(motion_after(level, 0.02, "a").velocity.y), 1.15 * spin * 0.15);
    CHECK_EQUAL(scene_counters(level).impact_zones, 0);
}
