/* The promises of the simulation, tried on seeded random scenes that mix every kind of body, joint,
 * surface and rule. A scene is a ring with one exhibit in each cell of a grid within it. */
#include "support/probe.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

enum { SEEDS = 6, SIDE = 4, CELLS = SIDE * SIDE, MAX_LINES = 256 };

#define CELL 3.0    /* m */
#define MIDDLE 10.0 /* m, of the ring and the world */
#define RING 9.0    /* m, its radius */

/* What a scene may hold, besides what is free and passive, and hits everything. */
enum { ANCHORED = 1, DRIVEN = 2, LAYERED = 4 };

struct writer {
    struct text text;
    struct random random;
    unsigned extras;
    double speed; /* m/s, the most along each axis */
    int cell;
    double x, y; /* its centre */
};

static double any(struct writer *writer, double low, double high)
{
    return random_between(&writer->random, low, high);
}

/* Ends a free body's statement. Its name is a letter and the number of the cell. */
static void say_body(struct writer *writer, char letter, const char *shape)
{
    static const char *const layers[] = {"", "", "layer=2", "hidden", "layer=3 hits=1,3"};
    double mass = exp(any(writer, -1, 3)), bounce = any(writer, 0, 1), friction = any(writer, 0, 1);
    double vx = writer->speed * any(writer, -1, 1), vy = writer->speed * any(writer, -1, 1);
    say(&writer->text, "%s mass=%.3f bounce=%.2f friction=%.2f velocity=%.3f,%.3f name=%c%d %s",
        shape, mass, bounce, friction, vx, vy, letter, writer->cell,
        layers[random_below(&writer->random, writer->extras & LAYERED ? 5 : 4)]);
}

static void say_ball(struct writer *writer, char letter, double dx, const char *options)
{
    char shape[128];
    double radius = any(writer, 0.15, 0.45), inertia = any(writer, 0.2, 1);
    (void)snprintf(shape, sizeof shape, "ball %g %g radius=%.2f inertia=%.2f %s", writer->x + dx,
                   writer->y, radius, inertia, options);
    say_body(writer, letter, shape);
}

/* A dart, which is concave, on the left of the cell. */
static void say_plate(struct writer *writer)
{
    char shape[128];
    double x = writer->x, y = writer->y;
    (void)snprintf(shape, sizeof shape, "polygon %g %g %g %g %g %g %g %g filled", x - 1.2, y - 0.6,
                   x, y, x - 1.2, y + 0.6, x - 0.8, y);
    say_body(writer, 'a', shape);
}

static void say_pair(struct writer *writer)
{
    struct text *text = &writer->text;
    int n = writer->cell;
    bool driven = writer->extras & DRIVEN;
    say_plate(writer);
    say_ball(writer, 'b', 0.7, "");
    size_t kind = random_below(&writer->random, 5);
    if (kind == 0)
        say(text, "hinge a%d b%d %g %g name=j%d %s", n, n, writer->x, writer->y, n,
            driven ? "speed=5 torque=20" : "min=-1 max=0.5 stiffness=9 damping=0.1");
    else if (kind == 1)
        say(text, "slider b%d a%d 1 0 min=-0.1 max=0.5 name=j%d %s", n, n, n,
            driven ? "speed=1 force=20" : "stiffness=50");
    else if (kind == 2)
        say(text, "weld a%d b%d strength=2000 name=j%d", n, n, n);
    else
        say(text, "link a%d b%d from=%g,%g name=j%d %s", n, n, writer->x, writer->y, n,
            kind == 3 ? "slack" : "length=0 stiffness=5");
}

static void say_obstacle(struct writer *writer)
{
    static const char *const surfaces[] = {"belt=4", "boost=2", "belt=-1 boost=1"};
    const char *surface = writer->extras & DRIVEN ? surfaces[random_below(&writer->random, 3)] : "";
    double x = writer->x, y = writer->y, from = any(writer, 0, 6);
    size_t kind = random_below(&writer->random, 3);
    if (kind == 0)
        say(&writer->text, "arc %g %g 1 %.2f %.2f %s", x, y, from, from + 3, surface);
    else if (kind == 1)
        say(&writer->text, "polygon %g %g %g %g %g %g filled %s", x - 1, y, x + 1, y - 0.5, x,
            y + 1, surface);
    else
        say(&writer->text, "ball %g %g fixed %s", x, y, *surface ? "boost=2" : "");
}

static void say_exhibit(struct writer *writer)
{
    double x = writer->x, y = writer->y;
    size_t kind = random_below(&writer->random, writer->extras & ANCHORED ? 8 : 6);
    if (kind == 0)
        say_ball(writer, 'b', 0, "attracts");
    else if (kind == 1)
        say_plate(writer);
    else if (kind == 2)
        say(&writer->text, "rope %g %g %g %g %g %g links=6 pin=none name=r%d", x - 1, y, x, y + 1,
            x + 1, y, writer->cell);
    else if (kind < 6)
        say_pair(writer);
    else
        say_obstacle(writer);
}

/* No two of them change one thing, so their order does not matter. */
static void say_rules(struct text *text)
{
    say(text,
        "counter hits\ncounter passes\nball 10 3 radius=1 sensor name=gate\n"
        "ball 10 17 radius=0.3 name=cue\nball 3 10.5 radius=0.4 sink\n"
        "every 0.4 do grid 10 18.3 1 1 radius=0.2 scatter=3 name=drop\n"
        "on hit cue do count hits 1\non enter gate do count passes 1\n"
        "on leave gate do set it bounce=0.3\non count hits 2 do push cue 9 0 period=0.3 for=1\n"
        "on press z do set ring belt=2\nat 0.5 press z\nplot cue force");
}

static struct text write_scene(uint64_t seed, double speed, unsigned extras)
{
    struct writer writer = {.random = {seed}, .extras = extras, .speed = speed};
    printf("seed %d\n", (int)seed);
    say(&writer.text, "world 20 20 walls=off attraction=%.3f gravity=0,%g", any(&writer, -0.1, 0.3),
        extras & ANCHORED ? -G : 0);
    if (extras & ANCHORED)
        say(&writer.text, "arc %g %g %g name=ring", MIDDLE, MIDDLE, RING);
    if (extras & DRIVEN)
        say_rules(&writer.text);
    for (; writer.cell < CELLS; writer.cell++) {
        int row = writer.cell / SIDE;
        writer.x = MIDDLE + CELL * (writer.cell % SIDE - (SIDE - 1) / 2.0);
        writer.y = MIDDLE + CELL * (row - (SIDE - 1) / 2.0);
        say_exhibit(&writer);
    }
    return writer.text;
}

static phys2d_level *open_shuffled(struct text text, struct random random)
{
    const char *lines[MAX_LINES] = {0};
    size_t count = 0;
    for (char *line = strtok(text.letters, "\n"); line; line = strtok(NULL, "\n")) {
        size_t place = random_below(&random, count + 1);
        lines[count++] = lines[place];
        lines[place] = line;
    }
    struct text shuffled = {0};
    for (size_t i = 0; i < count; i++)
        say(&shuffled, "%s", lines[i]);
    return scene("%s", shuffled.letters);
}

static uint64_t hash_of(const phys2d_level *level)
{
    return phys2d_world_hash(phys2d_level_world(level));
}

TEST(any_scene_has_the_same_bits_for_any_order_of_lines_and_in_a_copy)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct text text = write_scene(seed, 8, ANCHORED | DRIVEN | LAYERED);
        phys2d_level *level = scene("%s", text.letters), *copy = NULL;
        phys2d_level *shuffled = open_shuffled(text, (struct random){seed});
        scene_run(level, 0.7);
        CHECK_OK(phys2d_level_copy(level, &copy));
        scene_run(level, 0.8);
        scene_run(copy, 0.8);
        scene_run(shuffled, 1.5);
        uint64_t copied = hash_of(copy);
        phys2d_level_destroy(copy);
        CHECK(copied == hash_of(level));
        CHECK(hash_of(shuffled) == hash_of(level));
    }
}

static void check_saves_whole(const phys2d_level *level)
{
    phys2d_text saved = {0};
    CHECK_OK(phys2d_level_write(level, &saved, NULL, NULL));
    uint64_t reopened = hash_of(scene("%s", saved.bytes));
    phys2d_text_free(&saved);
    CHECK(reopened == hash_of(level));
}

TEST(any_scene_is_saved_at_any_moment_without_the_loss_of_a_bit)
{
    for (uint64_t seed = 101; seed <= 100 + SEEDS; seed++) {
        phys2d_level *level =
            scene("%s", write_scene(seed, 8, ANCHORED | DRIVEN | LAYERED).letters);
        for (int moment = 0; moment < 4; moment++) {
            check_saves_whole(level);
            scene_run(level, 0.35);
        }
    }
}

TEST(nothing_in_any_scene_leaves_its_ring_or_crosses_what_it_can_hit)
{
    for (uint64_t seed = 201; seed <= 200 + SEEDS; seed++) {
        struct text text = write_scene(seed, pow(10, (double)(seed % 3)), ANCHORED | DRIVEN);
        phys2d_level *level = scene("%s", text.letters);
        for (int tick = 0; tick < 90; tick++) {
            scene_run(level, TICK);
            CHECK_EQUAL(scene_stats(level).crossings, 0);
            for (struct visit visit = {0}; next_body(level, &visit);)
                if (visit.motion.can_move)
                    CHECK_AT_MOST(
                        hypot(visit.motion.position.x - MIDDLE, visit.motion.position.y - MIDDLE),
                        RING);
        }
    }
}

TEST(no_scene_that_nothing_drives_gains_energy)
{
    for (uint64_t seed = 301; seed <= 300 + SEEDS; seed++) {
        phys2d_level *level =
            scene("%s", write_scene(seed, pow(10, (double)(seed % 3)), ANCHORED | LAYERED).letters);
        double before = scene_stats(level).energy;
        for (int tick = 0; tick < 90; tick++) {
            scene_run(level, TICK);
            CHECK_AT_MOST(scene_stats(level).energy, 1.005 * before);
        }
    }
}

TEST(any_scene_adrift_keeps_its_momentum)
{
    for (uint64_t seed = 401; seed <= 400 + SEEDS; seed++) {
        phys2d_level *level = scene("%s", write_scene(seed, 5, LAYERED).letters);
        phys2d_vec before = scene_stats(level).momentum;
        scene_run(level, 2);
        CHECK_VEC(scene_stats(level).momentum, before.x, before.y, 1e-8);
    }
}

/* Such a pin does not come back to the same bits from its body's frame. */
TEST(a_hinge_far_from_its_bodies_is_saved_without_the_loss_of_a_bit)
{
    phys2d_level *level = scene("world 16 9 gravity=0,-9.81\ndefault segment mass=1\n"
                                "segment 8 4.5 9.2 6.1 name=a\nsegment 9.2 7.1 11.2 6.102 name=b\n"
                                "hinge a 8 4.5\nhinge b a 0.2 6.1");
    for (int tick = 0; tick < 30; tick++) {
        scene_run(level, TICK);
        check_saves_whole(level);
    }
}
