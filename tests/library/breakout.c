/* A whole game of breakout, written against the public API with no level. It plays itself: rays
 * tell where the ball will come down, and the bat tilts to send it at a brick. */
#include "support/check.h"

#include <phys2d/phys2d.h>

#include <math.h>

enum { COLUMNS = 8, ROWS = 3, BRICK_LAYER = 2, BAT_LAYER = 3, MAX_BOUNCES = 12 };

static const double WIDTH = 16, HEIGHT = 12, BAT_Y = 1, RADIUS = 0.2, SPEED = 12, BAT_SPEED = 40;

struct brick {
    int strength, points;
};

struct game {
    phys2d_world *world;
    phys2d_id ball, bat;
    struct brick bricks[COLUMNS * ROWS];
    int score, returns;
    bool lost;
};

static phys2d_body body_of(const struct game *game, phys2d_id id)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    CHECK_OK(phys2d_body_get(game->world, id, &body));
    return body;
}

static phys2d_id add_outline(struct game *game, phys2d_body body, const phys2d_vec *points,
                             size_t count)
{
    phys2d_id id = {0};
    body.points = points;
    body.point_count = count;
    CHECK_OK(phys2d_body_add(game->world, &body, &id));
    return id;
}

/* The top row takes two hits. */
static void add_brick(struct game *game, int column, int row)
{
    static const phys2d_vec corners[] = {{0, 0}, {1.8, 0}, {1.8, 0.6}, {0, 0.6}};
    struct brick *brick = &game->bricks[row * COLUMNS + column];
    *brick = (struct brick){row == ROWS - 1 ? 2 : 1, 10 * (row + 1)};
    phys2d_body body = phys2d_body_of(PHYS2D_POLYGON);
    body.flags = PHYS2D_FILLED;
    body.shift = (phys2d_vec){0.1 + 2 * column, 8 + 0.8 * row};
    body.layer = BRICK_LAYER;
    body.user_data = brick;
    add_outline(game, body, corners, 4);
}

static void begin(struct game *game)
{
    phys2d_settings settings = phys2d_settings_of(WIDTH, HEIGHT);
    CHECK_OK(phys2d_world_create(&settings, &game->world));
    for (int i = 0; i < COLUMNS * ROWS; i++)
        add_brick(game, i % COLUMNS, i / COLUMNS);

    phys2d_body bat = phys2d_body_of(PHYS2D_SEGMENT), drain = bat;
    bat.layer = BAT_LAYER;
    game->bat = add_outline(game, bat, (phys2d_vec[]){{7, BAT_Y}, {9, BAT_Y}}, 2);
    drain.role = PHYS2D_SENSOR;
    add_outline(game, drain, (phys2d_vec[]){{0, 0.1}, {WIDTH, 0.1}}, 2);

    phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
    ball.position = (phys2d_vec){8, 2};
    ball.velocity = (phys2d_vec){0.6 * SPEED, 0.8 * SPEED};
    ball.radius = RADIUS;
    ball.bounce = 1;
    ball.friction = 0;
    CHECK_OK(phys2d_body_add(game->world, &ball, &game->ball));
}

/* Follows the ball from wall to wall, down to the bat's line. False if it is not on its way. */
static bool foresee(const struct game *game, phys2d_vec *place, phys2d_vec *way)
{
    phys2d_body ball = body_of(game, game->ball);
    double speed = hypot(ball.velocity.x, ball.velocity.y);
    *place = ball.position;
    *way = (phys2d_vec){ball.velocity.x / speed, ball.velocity.y / speed};
    for (int i = 0; i < MAX_BOUNCES && way->y < 0; i++) {
        double length = fmin((BAT_Y + RADIUS - place->y) / way->y, 2 * WIDTH);
        phys2d_vec from = {place->x + copysign(RADIUS, way->x), place->y};
        phys2d_vec to = {from.x + length * way->x, from.y + length * way->y};
        phys2d_hit hit = PHYS2D_INIT(phys2d_hit);
        CHECK_OK(
            phys2d_world_cast(game->world, from, to, PHYS2D_FIND_WALLS, PHYS2D_ALL_LAYERS, &hit));
        *place = (phys2d_vec){hit.point.x - copysign(RADIUS, way->x), hit.point.y};
        if (!hit.body.bits)
            return length > 0;
        way->x = copysign(way->x, hit.normal.x);
    }
    return false;
}

static bool take_first(void *first, phys2d_id body)
{
    *(phys2d_id *)first = body;
    return false;
}

static phys2d_id first_brick(const struct game *game)
{
    phys2d_id first = {0};
    CHECK_OK(phys2d_world_area(game->world, (phys2d_vec){0, 0}, (phys2d_vec){WIDTH, HEIGHT},
                               PHYS2D_FIND_OUTLINES, PHYS2D_LAYER_BIT(BRICK_LAYER), take_first,
                               &first));
    return first;
}

/* The bat's normal halves the angle between where the ball comes from and where it should go. */
static void move_bat(struct game *game, phys2d_id target)
{
    phys2d_vec place, way;
    phys2d_motion brick = PHYS2D_INIT(phys2d_motion), motion = brick;
    phys2d_body bat = body_of(game, game->bat);
    CHECK_OK(phys2d_body_motion(game->world, target, &brick));
    CHECK_OK(phys2d_body_motion(game->world, game->bat, &motion));
    bat.velocity.x = bat.spin = 0;
    if (foresee(game, &place, &way) && body_of(game, game->ball).position.y > BAT_Y + 1) {
        double out = atan2(place.x - brick.position.x, brick.position.y - place.y);
        double tilt = fmax(fmin((out + atan2(way.x, -way.y)) / 2, 0.4), -0.4);
        bat.velocity.x = fmax(fmin(60 * (place.x - motion.position.x), BAT_SPEED), -BAT_SPEED);
        bat.spin = 30 * (tilt - bat.angle);
    }
    CHECK_OK(phys2d_body_set(game->world, game->bat, &bat));
}

static void take_event(struct game *game, const phys2d_event *event)
{
    phys2d_body struck = PHYS2D_INIT(phys2d_body);
    game->lost |= event->kind == PHYS2D_ENTER;
    game->returns += event->b.bits == game->bat.bits && event->normal.y < 0;
    if (phys2d_body_get(game->world, event->b, &struck) != PHYS2D_OK || !struck.user_data)
        return;
    struct brick *brick = struck.user_data;
    struck.color = PHYS2D_GREY;
    CHECK_OK(phys2d_body_set(game->world, event->b, &struck));
    if (--brick->strength > 0)
        return;
    game->score += brick->points;
    CHECK_OK(phys2d_body_remove(game->world, event->b));
}

TEST(a_game_of_breakout_plays_itself_to_a_cleared_board)
{
    struct game game = {0};
    begin(&game);
    for (phys2d_id target; (target = first_brick(&game)).bits;) {
        move_bat(&game, target);
        CHECK_OK(phys2d_world_step(game.world));
        phys2d_event event = PHYS2D_INIT(phys2d_event);
        for (size_t i = 0; phys2d_event_get(game.world, i, &event) == PHYS2D_OK; i++)
            take_event(&game, &event);
        CHECK(!game.lost);
        CHECK_AT_MOST(phys2d_world_time(game.world), 300);
    }
    CHECK_EQUAL(game.score, COLUMNS * (10 + 20 + 30));
    CHECK_AT_LEAST(game.returns, 5);
    phys2d_world_destroy(game.world);
}
