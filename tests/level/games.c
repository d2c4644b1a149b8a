/* The shipped games can be won with the inputs that keys give, and are not won without them.
 * Their paths are chaotic, so a stored recording would hold for one version of the solver only.
 * Here a simple player watches the game and makes the recording, which must then replay. */
#include "helpers.h"

#include <math.h>

struct game {
    phys2d_level *level;
    const char *text; /* the level's */
    char inputs[1 << 17];
    size_t size;
};

static struct game *begin(const char *name)
{
    static struct game game;
    game.text = read_file(text_of("levels/%s.txt", name));
    game.level = scene("%s", game.text);
    game.inputs[game.size = 0] = '\0';
    return &game;
}

static double time_of(const phys2d_level *level)
{
    return phys2d_world_time(phys2d_level_world(level));
}

static int64_t result_of(const phys2d_level *level)
{
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    CHECK_OK(phys2d_level_outcome(level, &outcome));
    return outcome.result;
}

static bool goes_on(const struct game *game, double time_limit)
{
    return result_of(game->level) == PHYS2D_UNDECIDED && time_of(game->level) < time_limit;
}

static void input(struct game *game, const char *action)
{
    CHECK_TEXT(act(game->level, action), "");
    game->size += (size_t)snprintf(game->inputs + game->size, sizeof game->inputs - game->size,
                                   "at %.17g %s\n", time_of(game->level), action);
    CHECK(game->size < sizeof game->inputs);
}

static void hold(struct game *game, const char *key, double seconds)
{
    input(game, text_of("press %s", key));
    scene_run(game->level, seconds);
    input(game, text_of("release %s", key));
}

static void check_recorded_win(const struct game *game)
{
    CHECK_EQUAL(result_of(game->level), PHYS2D_WON);
    phys2d_level *replay = scene("%s%s", game->text, game->inputs);
    scene_run(replay, time_of(game->level));
    CHECK_EQUAL(result_of(replay), PHYS2D_WON);
    CHECK(phys2d_world_hash(phys2d_level_world(replay)) ==
          phys2d_world_hash(phys2d_level_world(game->level)));
}

TEST(no_game_is_won_with_no_keys)
{
    static const char *const names[] = {"pinball", "breakout", "billiards",  "car",
                                        "golf",    "golf2",    "golf3",      "golf4",
                                        "maze",    "box",      "contraption"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct game *game = begin(names[i]);
        scene_run(game->level, 60);
        CHECK(result_of(game->level) != PHYS2D_WON);
    }
}

/* Flips when the ball is lower than `height`. */
static void play_pinball(struct game *game, double height)
{
    while (goes_on(game, 300) && has_body(game->level, "ball")) {
        phys2d_motion ball = scene_motion(game->level, "ball");
        CHECK(ball.position.x > 1 && ball.position.x < 22.4 && ball.position.y < 21.5);
        if (ball.position.x > 21 && ball.position.y < 5.5 && fabs(ball.velocity.y) < 0.1)
            hold(game, "down", 0.75);
        else if (ball.position.y < height && fabs(ball.position.x - 11) < 3.5)
            hold(game, ball.position.x < 11 ? "left" : "right", 0.25);
        scene_run(game->level, 1 / 30.0);
    }
}

TEST(pinball_can_be_won_with_the_plunger_and_flippers)
{
    struct game *game = begin("pinball");
    for (int attempt = 0; attempt < 10 && result_of(game->level) != PHYS2D_WON; attempt++)
        play_pinball(game = begin("pinball"), 3.6 + 0.1 * attempt);
    check_recorded_win(game);
}

TEST(the_plunger_alone_loses_three_balls_at_pinball)
{
    struct game *game = begin("pinball");
    play_pinball(game, 0);
    CHECK_EQUAL(result_of(game->level), PHYS2D_LOST);
}

/* Where a falling ball will reach the bat, after any bounce off a side. */
static double landing_of(phys2d_motion ball)
{
    double fall = ball.velocity.y < -1 ? (2 - ball.position.y) / ball.velocity.y : 0;
    return fabs(remainder(ball.position.x + fall * ball.velocity.x, 2 * 32));
}

/* Steering takes the bat to 10 m/s in a quarter of a second, and a tap lasts for 0.15 s. */
static void play_breakout(struct game *game, double wobble)
{
    while (goes_on(game, 300) && has_body(game->level, "ball")) {
        phys2d_motion bat = scene_motion(game->level, "bat");
        double miss = landing_of(scene_motion(game->level, "ball")) - bat.position.x +
                      sin(wobble * time_of(game->level));
        double wanted = fabs(miss) < 1.5 ? 0 : copysign(10, miss);
        double acceleration = fmax(-40, fmin((wanted - bat.velocity.x) / 0.15, 40));
        input(game, text_of("push bat %.0f 0 for=0.15", 1000 * acceleration));
        scene_run(game->level, 0.15);
    }
}

TEST(breakout_can_be_won_by_steering_the_bat)
{
    struct game *game = begin("breakout");
    for (int attempt = 0; attempt < 20 && result_of(game->level) != PHYS2D_WON; attempt++)
        play_breakout(game = begin("breakout"), 0.8 + 0.1 * attempt);
    check_recorded_win(game);
}

TEST(the_bat_of_breakout_stays_at_a_wall_that_it_is_thrown_against)
{
    struct game *game = begin("breakout");
    input(game, "velocity bat -10 0");
    scene_run(game->level, 2);
    CHECK_NEAR(scene_motion(game->level, "bat").position.x, 3.15, 0.01);
}

/* The right arrow drives with 16 m/s² times the car's 9 kg. */
TEST(the_car_can_reach_the_flag)
{
    struct game *game = begin("car");
    for (int cruise = 8; cruise <= 12 && result_of(game->level) != PHYS2D_WON; cruise++) {
        game = begin("car");
        while (goes_on(game, 61)) {
            phys2d_motion rear = scene_motion(game->level, "rear");
            bool is_run_up = fabs(rear.position.x - 66) < 14 || fabs(rear.position.x - 184) < 12;
            if (rear.velocity.x < cruise || is_run_up)
                input(game, "drive rear 144 0 for=0.05");
            scene_run(game->level, 0.05);
        }
    }
    CHECK_AT_LEAST(measured(game->level, "", "coins"), 1);
    int left = 0;
    for (int coin = 1; coin <= 7; coin++)
        left += has_body(game->level, text_of("coin.%d", coin));
    CHECK_EQUAL(measured(game->level, "", "coins"), 7 - left);
    check_recorded_win(game);
}

static void run_until_still(phys2d_level *level, const char *ball)
{
    for (int i = 0; i < 20 && result_of(level) == PHYS2D_UNDECIDED; i++) {
        scene_run(level, 0.5);
        if (measured(level, ball, "speed") < 0.01)
            return;
    }
}

typedef double merit_function(const phys2d_level *level, phys2d_vec target);

/* Tries whole degrees and even percentages of an impulse, as the arrows give them, and plays the
 * best; or the first whose merit is `enough`. */
static void strike(struct game *game, const char *ball, double impulse, merit_function *merit,
                   phys2d_vec target, double enough)
{
    char action[100], best[100] = "";
    double most = -INFINITY;
    for (int i = 0; i < 400 && most < enough; i++) {
        double angle = i * 47 % 360 * atan(1) / 45, size = impulse * (100 - i * 6 % 86) / 100;
        (void)snprintf(action, sizeof action, "kick %s %.6g %.6g", ball, size * cos(angle),
                       size * sin(angle));
        phys2d_level *trial = NULL;
        CHECK_OK(phys2d_level_copy(game->level, &trial));
        CHECK_TEXT(act(trial, action), "");
        run_until_still(trial, ball);
        double found = result_of(trial) == PHYS2D_WON ? (double)INFINITY : merit(trial, target);
        phys2d_level_destroy(trial);
        if (found > most) {
            most = found;
            memcpy(best, action, sizeof best);
        }
    }
    input(game, best);
    input(game, "press enter");
    run_until_still(game->level, ball);
}

static double potted(const phys2d_level *level, phys2d_vec target)
{
    (void)target;
    return measured(level, "", "potted");
}

TEST(the_billiard_table_can_be_cleared_in_twenty_shots)
{
    struct game *game = begin("billiards");
    const phys2d_vec none = {0, 0};
    for (int shot = 0; shot < 20 && result_of(game->level) == PHYS2D_UNDECIDED; shot++)
        strike(game, "cue", 0.17 * sqrt(9.81 * 2.54), potted, none, potted(game->level, none) + 1);
    check_recorded_win(game);
    CHECK_BETWEEN(measured(game->level, "", "shots"), 1, 20);
}

static double nearness(const phys2d_level *level, phys2d_vec target)
{
    phys2d_vec at = scene_motion(level, "ball").position;
    return -hypot(at.x - target.x, 3 * (at.y - target.y));
}

TEST(each_hole_of_golf_can_be_played_in_par_and_leads_to_the_next)
{
    const struct {
        double impulse;
        int par;
    } holes[] = {{sqrt(9.81 * 40), 3}, {sqrt(9.81 * 48), 3}, {16, 3}, {18, 4}};
    const char *name = "golf";
    for (size_t i = 0; i < sizeof holes / sizeof *holes; i++) {
        struct game *game = begin(name);
        phys2d_vec cup = scene_motion(game->level, "cup").position;
        int strokes = 0;
        for (; strokes < holes[i].par && result_of(game->level) == PHYS2D_UNDECIDED; strokes++)
            strike(game, "ball", holes[i].impulse, nearness, cup, 0);
        check_recorded_win(game);
        CHECK_EQUAL(measured(game->level, "", "strokes"), strokes);
        name = phys2d_level_next(game->level);
    }
    CHECK_TEXT(name, "");
}

TEST(the_contraption_rings_its_bell_only_if_the_belt_is_turned)
{
    struct game *game = begin("contraption");
    hold(game, "enter", 0.5);
    scene_run(game->level, 15);
    CHECK_EQUAL(result_of(game->level), PHYS2D_LOST);

    game = begin("contraption");
    hold(game, "enter", 3);
    hold(game, "right", 0.5);
    scene_run(game->level, 20);
    check_recorded_win(game);
}
