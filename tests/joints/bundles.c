/* Chains that are solved side by side, in the lanes of one vector. */
#include "solver/simd/kernels.h"
#include "support/probe.h"
#include "world/world.h"

#define ROOM "world 60 20 gravity=0,-9.81\n"

/* A cloth that tears, and a rope that whips a load on a spring and a slack link. */
#define TANGLE                                                                                     \
    "cloth 2 8 6 2 rows=4 strength=60\nball 5.1 13 mass=200 bounce=0 name=a\n"                     \
    "rope 14 18 19 18 links=13 name=r\nball 20 18 name=b\nball 21 18 radius=0.2 name=c\n"          \
    "link r.13 b stiffness=300\nlink b c slack length=1.5\n"

TEST(chains_give_the_same_bits_in_four_lanes_as_in_eight)
{
    if (p2_choose_chain_kernels(0) == p2_choose_chain_kernels(4))
        test_skip("this processor or build has only the plain kernels");
    phys2d_level *plain = scene(ROOM TANGLE), *wide = scene(ROOM TANGLE);
    phys2d_level_world(plain)->widest_lanes = 4;
    CHECK_AT_LEAST(run_counting(plain, 3, PHYS2D_SNAP), 1);
    scene_run(wide, 3);
    CHECK(phys2d_world_hash(phys2d_level_world(plain)) ==
          phys2d_world_hash(phys2d_level_world(wide)));
}

TEST(a_rope_swings_the_same_whatever_ropes_share_its_lanes)
{
    struct text others = {0};
    for (int i = 0; i < 12; i++)
        say(&others, "rope %d 18 %d 17 links=%d", 20 + 3 * i, 21 + 3 * i, 3 + 2 * i);
    const char *own = "rope 5 18 6 17 links=9 name=r\n";
    phys2d_level *alone = scene(ROOM "%s", own), *among = scene(ROOM "%s%s", own, others.letters);
    scene_run(alone, 2);
    scene_run(among, 2);
    phys2d_vec end = scene_motion(alone, "r.9").position;
    CHECK_VEC(scene_motion(among, "r.9").position, end.x, end.y, 0);
}

/* The spokes make more chains through the hub than there are colours to share. */
TEST(a_hub_of_two_hundred_spokes_holds_them_all_as_it_spins)
{
    struct text text = {0};
    say(&text, "world 40 40\nball 20 20 mass=20 radius=0.1 name=hub");
    for (int i = 0; i < 200; i++) {
        double x = 10 * cos(i * acos(-1) / 100), y = 10 * sin(i * acos(-1) / 100);
        say(&text,
            "ball %.9f %.9f radius=0.1 mass=1 velocity=%.9f,%.9f name=b%d\nlink hub b%d ghost",
            20 + x, 20 + y, -y, x, i, i);
    }
    phys2d_level *level = scene("%s", text.letters);
    scene_run(level, 1);
    CHECK_AT_MOST(worst_stretch(level), 1e-4);
    CHECK_VEC(scene_motion(level, "b0").position, 20 + 10 * cos(1), 20 + 10 * sin(1), 1e-3);
}

/* The links at the pins come to bear hundreds of knots. */
TEST(a_net_that_falls_from_three_pins_mends_its_stretch)
{
    struct text text = {0};
    say(&text, "world 72 73 gravity=0,-9.81\ndefault ball radius=0.05 mass=1 bounce=0");
    for (int i = 0; i < 19; i++) {
        for (int j = 0; j < 19; j++) {
            say(&text, "ball %d %d knot name=b%d.%d%s", 26 + i, 70 - j, i, j,
                j == 0 && abs(i - 9) <= 1 ? " fixed" : "");
            if (i > 0 && !(j == 0 && (i == 9 || i == 10)))
                say(&text, "link b%d.%d b%d.%d ghost", i - 1, j, i, j);
            if (j > 0)
                say(&text, "link b%d.%d b%d.%d ghost", i, j - 1, i, j);
        }
    }
    phys2d_level *level = scene("%s", text.letters);
    double before = scene_stats(level).energy;
    for (int i = 0; i < 240; i++) {
        scene_run(level, TICK);
        CHECK_AT_MOST(scene_stats(level).energy, before * (1 + 1e-4));
    }
    CHECK_AT_MOST(worst_stretch(level), 0.002);
}
