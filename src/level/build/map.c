#include "level/build/map.h"
#include "level/build/picture.h"

/* A peg is half as wide as a ball, so that balls can pass between pegs a cell apart. */
static const double PEG_FRACTION = 0.5;

struct layout {
    struct p2_spawner spawner;
    const struct p2_picture *picture;
    struct p2_namer *namer;
    size_t laid;
    char name[P2_NAME_SIZE];
};

static double stretch(int mark, size_t cells, double size)
{
    return (size_t)mark == 2 * cells ? size : size * mark / (double)(2 * cells);
}

static vec place_of(const struct layout *layout, struct p2_lattice_point point)
{
    vec size = layout->spawner.settings.size;
    return (vec){stretch(point.x, layout->picture->columns, size.x),
                 stretch(point.y, layout->picture->rows, size.y)};
}

static bool spawn_segment(struct layout *layout, struct p2_lattice_point from,
                          struct p2_lattice_point to)
{
    const struct p2_statement *map = layout->spawner.statement;
    if (map->name[0])
        p2_append_index(stpcpy(layout->name, map->name), ".", layout->laid++);
    else
        p2_next_name(layout->namer, layout->spawner.world, P2_SEGMENT, layout->name);

    vec ends[] = {place_of(layout, from), place_of(layout, to)};
    phys2d_body segment = map->values.body;
    segment.name = layout->name;
    segment.points = ends;
    segment.point_count = 2;

    /* The picture turns as one, about its middle. */
    if (!(segment.flags & PHYS2D_PIVOTED) && segment.mass == 0 &&
        (segment.spin != 0 || segment.angle != 0)) {
        segment.flags |= PHYS2D_PIVOTED;
        segment.pivot = vec_scale(layout->spawner.settings.size, 0.5);
    }
    return p2_spawn_body(&layout->spawner, &segment, NULL);
}

static bool spawn_runs(struct layout *layout, const struct p2_lattice *lattice)
{
    static const unsigned forward[] = {P2_EAST, P2_SOUTH_EAST, P2_SOUTH, P2_SOUTH_WEST};
    for (struct p2_lattice_point point = {0, lattice->height}; point.y >= 0; point.y--) {
        for (point.x = 0; point.x <= lattice->width; point.x++) {
            for (size_t i = 0; i < P2_COUNT(forward); i++) {
                int steps = p2_lattice_run(lattice, point, forward[i]);
                if (steps &&
                    !spawn_segment(layout, point, p2_lattice_step(point, forward[i], steps)))
                    return false;
            }
        }
    }
    return true;
}

static bool spawn_lines(struct layout *layout)
{
    struct p2_lattice lattice;
    if (!p2_lattice_create(&lattice, (int)layout->picture->columns, (int)layout->picture->rows))
        return p2_fail_for_memory(layout->spawner.report);
    p2_picture_trace(layout->picture, &lattice);
    bool laid = spawn_runs(layout, &lattice);
    p2_lattice_free(&lattice);
    return laid;
}

/* What a character's ball is like, apart from its name and place. */
static phys2d_body ball_for(const struct layout *layout, int character)
{
    const struct p2_statement *map = layout->spawner.statement;
    phys2d_body ball = layout->spawner.script->defaults.of[P2_BALL].body;
    vec cell = place_of(layout, (struct p2_lattice_point){2, 2});
    ball.radius = p2_min(cell.x, cell.y) / 2;
    if (character == '*') {
        ball.radius *= PEG_FRACTION;
        ball.role = PHYS2D_SOLID;
        ball.flags |= PHYS2D_FIXED | (map->values.body.flags & PHYS2D_HIDDEN);
        ball.color = map->values.body.color;
        ball.bounce = map->values.body.bounce;
        ball.friction = map->values.body.friction;
        ball.boost = map->values.body.boost;
        ball.layer = map->values.body.layer;
        ball.hits = map->values.body.hits;
    } else if (character == 'x') {
        ball.role = PHYS2D_GOAL;
        ball.color = PHYS2D_GREEN;
    } else if (character == '@') {
        ball.role = PHYS2D_SOLID;
        ball.flags &= ~(uint64_t)PHYS2D_FIXED;
    }
    if (ball.role != PHYS2D_SOLID || (ball.flags & PHYS2D_FIXED))
        ball.velocity = (vec){0, 0};
    if (ball.role != PHYS2D_SOLID || (ball.flags & (PHYS2D_FIXED | PHYS2D_KNOT)))
        ball.spin = 0;
    if (ball.role != PHYS2D_SOLID || !(ball.flags & PHYS2D_FIXED))
        ball.boost = 0;
    return ball;
}

static bool spawn_ball(struct layout *layout, size_t cell, int character, phys2d_id *player)
{
    phys2d_body ball = ball_for(layout, character);
    ball.position = place_of(layout, p2_cell_centre(layout->picture, cell));
    ball.name = character == '@' ? "player" : layout->name;
    if (character == '@')
        return p2_spawn_body(&layout->spawner, &ball, player);
    unsigned stem = character == '*' ? P2_PEG_STEM : character == 'x' ? P2_GOAL_STEM : P2_BALL;
    p2_next_name(layout->namer, layout->spawner.world, stem, layout->name);
    return p2_spawn_body(&layout->spawner, &ball, NULL);
}

static bool spawn_balls(struct layout *layout, phys2d_id *player)
{
    const struct p2_picture *picture = layout->picture;
    for (size_t cell = 0; cell < picture->columns * picture->rows; cell++) {
        uint32_t code = picture->cells[cell];
        int character = code < 0x80 ? p2_lower((char)code) : 0;
        if (character && strchr("o@*x", character) && !spawn_ball(layout, cell, character, player))
            return false;
    }
    return true;
}

bool p2_spawn_map(const struct p2_spawner *spawner, struct p2_picture *picture,
                  struct p2_namer *namer, phys2d_id *player)
{
    struct layout layout = {.spawner = *spawner, .picture = picture, .namer = namer};
    bool laid = p2_picture_load(picture, spawner->report) && spawn_lines(&layout) &&
                spawn_balls(&layout, player);
    free(picture->cells);
    picture->cells = NULL;
    return laid;
}
