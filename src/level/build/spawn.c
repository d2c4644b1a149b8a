#include "level/build/spawn.h"
#include "level/build/rope_cloth.h"
#include "level/groups.h"
#include "level/play/targets.h"

#include "level/decimal.h"

static const double STANDARD_PITCH = 2.2; /* radii */

struct p2_spawner p2_spawner_for(const phys2d_level *level, const struct p2_statement *statement,
                                 struct p2_report *report)
{
    struct p2_spawner spawner = {.world = level->world,
                                 .settings = PHYS2D_INIT(phys2d_settings),
                                 .closed = level->closed,
                                 .script = level->script,
                                 .statement = statement,
                                 .report = report};
    (void)phys2d_world_settings(level->world, &spawner.settings);
    return spawner;
}

/* Of a body's radius: how far a joint that holds its centre on a wall may have let it out. */
static const double ROUNDING = 1e-5;

bool p2_check_inside(const struct p2_spawner *spawner, const phys2d_body *body, vec centre)
{
    /* A peg or a pocket may stand beyond a wall, so long as it reaches in. */
    bool stays = (body->flags & PHYS2D_FIXED) || body->role != PHYS2D_SOLID;
    bool hits_walls = body->layer == 0 || (body->hits & PHYS2D_LAYER_BIT(1));
    if (!spawner->closed || !hits_walls || (body->kind != PHYS2D_BALL && body->mass == 0))
        return true;
    vec size = spawner->settings.size;
    struct p2_aabb reach = p2_segment_aabb(centre, centre, body->radius * (stays ? 1 : ROUNDING));
    if (p2_aabbs_overlap(reach, (struct p2_aabb){{0, 0}, size}))
        return true;

    const struct p2_statement *statement = spawner->statement;
    return p2_fail(spawner->report, statement->numbers_at,
                   "the centre of %s, at %s,%s, is outside the walls, which run from 0,0 to %s,%s: "
                   "%s, make the world larger, or write walls=off",
                   p2_quote_name(body->name).text, p2_show_place(centre.x).text,
                   p2_show_place(centre.y).text, p2_show(size.x).text, p2_show(size.y).text,
                   p2_is_in(statement->keyword, P2_GROUPS) ? "move or shrink the whole"
                                                           : "move it in");
}

static const struct p2_origin *origin_of(const struct p2_spawner *spawner, const char *name)
{
    return p2_origin_find(spawner->script, phys2d_body_find(spawner->world, name));
}

/* `origin` is that of the name's holder, or NULL. */
static bool fail_name(const struct p2_spawner *spawner, const char *name,
                      const struct p2_origin *origin)
{
    const char *at = p2_place_of(spawner->statement, P2_NAME);
    struct p2_quoted quoted = p2_quote_name(name);
    if (origin)
        return p2_fail(spawner->report, at,
                       "the name %s is already used on line %u: choose another", quoted.text,
                       (unsigned)origin->line);
    bool wall = p2_find_choice(p2_span_of(name), P2_WALL_NAMES) >= 0;
    return p2_fail(spawner->report, at, "the name %s is %s: choose another", quoted.text,
                   wall ? "that of a wall" : "already used");
}

bool p2_check_group_names(const struct p2_spawner *spawner)
{
    const char *name = spawner->statement->name;
    const struct p2_origin *group =
        p2_origin_find(spawner->script, p2_first_member(spawner->world, name));
    if (group && !group->alone)
        return fail_name(spawner, name, group);
    const struct p2_origin *body =
        p2_is_in(spawner->statement->keyword, P2_GROUPS) ? origin_of(spawner, name) : NULL;
    return !body || fail_name(spawner, name, body);
}

static bool fail_placing(const struct p2_spawner *spawner, const phys2d_body *body,
                         phys2d_status status)
{
    const char *at = spawner->statement->keyword_at;
    struct p2_quoted name = p2_quote_name(body->name);
    if (status == PHYS2D_ERR_MEMORY)
        return p2_fail_for_memory(spawner->report);
    if (status == PHYS2D_ERR_NAME)
        return fail_name(spawner, body->name, origin_of(spawner, body->name));
    if (status == PHYS2D_ERR_LIMIT && (body->flags & PHYS2D_ATTRACTS))
        return p2_fail(spawner->report, p2_place_of(spawner->statement, P2_ATTRACTS),
                       "%s is past the limit of %d balls that attract: use fewer", name.text,
                       PHYS2D_MAX_ATTRACTORS);
    if (status == PHYS2D_ERR_LIMIT)
        return p2_fail(spawner->report, at,
                       "%s is past the limit of %d bodies or %d points: use fewer", name.text,
                       PHYS2D_MAX_BODIES, PHYS2D_MAX_POINTS);
    if (body->kind == PHYS2D_LINK)
        return p2_fail(spawner->report, at,
                       "the ends of the link %s are on one spot, or past the limit of a length "
                       "apart: move one, give the link a length, or join them with a hinge",
                       name.text);
    return p2_fail(spawner->report, at,
                   "%s would be past a limit on its place, size, mass or speed: "
                   "see LIMITS in phys2d-level(5)",
                   name.text);
}

bool p2_spawn_body(const struct p2_spawner *spawner, const phys2d_body *body, phys2d_id *id)
{
    phys2d_id added = {0};
    phys2d_status status = phys2d_body_add(spawner->world, body, &added);
    if (status != PHYS2D_OK)
        return fail_placing(spawner, body, status);
    if (id)
        *id = added;
    if (p2_joins(body->kind) || body->kind == PHYS2D_BALL)
        return p2_joins(body->kind) || p2_check_inside(spawner, body, body->position);
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_motion(spawner->world, added, &motion);
    return p2_check_inside(spawner, body, motion.position);
}

static vec centre_of(const phys2d_world *world, phys2d_id id)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_motion(world, id, &motion);
    return motion.position;
}

static bool spawn_link(const struct p2_spawner *spawner, phys2d_body *link)
{
    struct p2_option_set given = spawner->statement->values.given;
    if (!p2_has_option(given, P2_LINK_FROM))
        link->from = centre_of(spawner->world, link->a);
    if (!p2_has_option(given, P2_LINK_TO))
        link->to = centre_of(spawner->world, link->b);
    bool takes_distance = link->length == 0 && !(link->flags & PHYS2D_ZERO_LENGTH);
    if (takes_distance && spawner->dry_run)
        link->length = 1;
    else if (takes_distance && vec_length(vec_sub(link->from, link->to)) == 0)
        return fail_placing(spawner, link, PHYS2D_ERR_RANGE);
    return p2_spawn_body(spawner, link, NULL);
}

static bool spawn_joint(const struct p2_spawner *spawner, phys2d_body *joint)
{
    const struct p2_statement *statement = spawner->statement;
    if (!p2_find_target(spawner->world, statement, 0, spawner->report, &joint->a) ||
        (statement->targets[1][0] &&
         !p2_find_target(spawner->world, statement, 1, spawner->report, &joint->b)) ||
        !p2_check_joined_bodies(spawner->world, statement, spawner->report))
        return false;
    if (joint->kind == PHYS2D_LINK)
        return spawn_link(spawner, joint);
    if (joint->kind != PHYS2D_WELD)
        *(joint->kind == PHYS2D_HINGE ? &joint->position : &joint->axis) = statement->pairs.at[0];
    return p2_spawn_body(spawner, joint, NULL);
}

/* A direction that depends on nothing but the seed and the index (SplitMix64's mixing). */
static vec random_direction(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed * 0xd1342543de82ef95U + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    bits ^= bits >> 31;
    return p2_rotation(P2_FULL_TURN * (double)(bits >> 11) * 0x1p-53);
}

static bool spawn_grid(const struct p2_spawner *spawner)
{
    const struct p2_statement *grid = spawner->statement;
    const struct p2_values *values = &grid->values;
    char name[P2_NAME_SIZE], *ending = stpcpy(name, grid->name);
    phys2d_body ball = values->body;
    ball.name = name;
    double pitch = values->pitch > 0 ? values->pitch : STANDARD_PITCH * ball.radius;
    size_t columns = (size_t)grid->pairs.at[1].x, rows = (size_t)grid->pairs.at[1].y;

    for (size_t i = 0; i < columns * rows; i++) {
        size_t column = i % columns, row = i / columns;
        uint64_t number = (uint64_t)values->first + i;
        p2_append_index(ending, ".", number);
        ball.position = vec_mul_add(grid->pairs.at[0], (vec){(double)column, (double)row}, pitch);
        if (values->scatter > 0)
            ball.velocity =
                vec_mul_add(values->body.velocity, random_direction((uint64_t)values->seed, number),
                            values->scatter);
        if (!p2_spawn_body(spawner, &ball, NULL))
            return false;
    }
    return true;
}

bool p2_spawn(const struct p2_spawner *spawner)
{
    const struct p2_statement *statement = spawner->statement;
    phys2d_body body = statement->values.body;
    body.name = statement->name;
    switch (statement->keyword) {
    case P2_ROPE:
        return p2_spawn_rope(spawner);
    case P2_CLOTH:
        return p2_spawn_cloth(spawner);
    case P2_GRID:
        return spawn_grid(spawner);
    case P2_LINK:
    case P2_HINGE:
    case P2_SLIDER:
    case P2_WELD:
        return spawn_joint(spawner, &body);
    case P2_BALL:
    case P2_ARC:
        body.position = statement->pairs.at[0];
        return p2_spawn_body(spawner, &body, NULL);
    default:
        body.points = statement->pairs.at;
        body.point_count = statement->pairs.count;
        return p2_spawn_body(spawner, &body, NULL);
    }
}

static double bodies_in(const struct p2_statement *statement)
{
    const struct p2_values *values = &statement->values;
    switch (statement->keyword) {
    case P2_ROPE:
        return 2 * values->links + 1;
    case P2_CLOTH:
        return 3 * values->columns * values->rows - values->columns - values->rows;
    case P2_GRID:
        return statement->pairs.at[1].x * statement->pairs.at[1].y;
    default:
        return 1;
    }
}

bool p2_count_bodies(const struct p2_statement *statement, size_t *total, struct p2_report *report)
{
    double sum = (double)*total + bodies_in(statement);
    if (sum > PHYS2D_MAX_BODIES)
        return p2_fail(report, statement->keyword_at,
                       "this %s brings the level to %s bodies, links included, "
                       "which is past the limit of %d: use fewer",
                       P2_KEYWORDS[statement->keyword].name, p2_show(sum).text, PHYS2D_MAX_BODIES);
    *total = (size_t)sum;
    return true;
}

void p2_remove_after(phys2d_world *world, phys2d_id last)
{
    for (phys2d_id id; (id = phys2d_body_previous(world, (phys2d_id){0})).bits != last.bits;)
        (void)phys2d_body_remove(world, id);
}
