#include "level/build/rope_cloth.h"
#include "level/build/catenary.h"
#include "level/build/spawn.h"
#include "level/decimal.h"

static const double STANDARD_RADIUS = 0.05;  /* m */
static const double STANDARD_FRACTION = 0.4; /* of the spacing, if that gives less */

/* Lengths that differ by less than this fraction were meant to be equal. */
static const double ROUNDING = 1e-9;

/* A rope is built as a cloth of one row. */
struct mesh {
    const struct p2_spawner *spawner;
    size_t columns, rows;
    double spacing; /* m, the least between neighbours */
    vec *places;
    phys2d_id *knots;
    phys2d_body knot, link;
    char name[P2_NAME_SIZE], *ending;
};

static bool size_knots(struct mesh *mesh)
{
    const struct p2_statement *statement = mesh->spawner->statement;
    struct p2_report *report = mesh->spawner->report;
    phys2d_body *knot = &mesh->knot;
    knot->mass /= (double)(mesh->columns * mesh->rows);
    if (!p2_has_option(statement->values.given, P2_RADIUS))
        knot->radius = p2_min(STANDARD_RADIUS, STANDARD_FRACTION * mesh->spacing);

    if (knot->radius < PHYS2D_MIN_RADIUS)
        return p2_fail(report, statement->numbers_at,
                       "the knots of this %s are so close that their radius is below its limit "
                       "of %s m: spread it out, or use fewer",
                       P2_KEYWORDS[statement->keyword].name, p2_show(PHYS2D_MIN_RADIUS).text);
    if (knot->radius > mesh->spacing / 2 * (1 + ROUNDING))
        return p2_fail(report, p2_place_of(statement, P2_RADIUS),
                       "radius \"%s\" is more than half the spacing of the knots: "
                       "write at most %s, or use fewer knots",
                       p2_show(knot->radius).text,
                       p2_show(floor(mesh->spacing / 2 * 1e5) / 1e5).text);
    if (knot->mass < PHYS2D_MIN_MASS)
        return p2_fail(report, p2_place_of(statement, P2_MASS),
                       "this mass leaves each knot less than the limit of %s kg: give more",
                       p2_show(PHYS2D_MIN_MASS).text);
    return true;
}

static bool start(struct mesh *mesh)
{
    const struct p2_statement *statement = mesh->spawner->statement;
    mesh->knot = statement->values.body;
    if (!size_knots(mesh))
        return false;
    mesh->link = phys2d_body_of(PHYS2D_LINK);
    mesh->link.radius = mesh->knot.radius;
    mesh->link.strength = mesh->knot.strength;
    mesh->link.layer = mesh->knot.layer;
    mesh->link.hits = mesh->knot.hits;
    mesh->link.flags = mesh->knot.flags & PHYS2D_HIDDEN;
    mesh->link.color = mesh->knot.color;
    mesh->link.name = mesh->knot.name = mesh->name;
    mesh->ending = stpcpy(mesh->name, statement->name);

    mesh->places = calloc(mesh->columns * mesh->rows, sizeof *mesh->places);
    mesh->knots = calloc(mesh->columns * mesh->rows, sizeof *mesh->knots);
    if (mesh->places && mesh->knots)
        return true;
    p2_fail_for_memory(mesh->spawner->report);
    return false;
}

static bool is_pinned(const struct mesh *mesh, size_t index)
{
    int64_t pin = mesh->spawner->statement->values.pin;
    bool first = index % mesh->columns == 0, last = (index + 1) % mesh->columns == 0;
    if (mesh->rows == 1)
        return (first && (pin == P2_PIN_START || pin == P2_PIN_BOTH)) ||
               (last && (pin == P2_PIN_END || pin == P2_PIN_BOTH));
    return index / mesh->columns == mesh->rows - 1 &&
           (pin == P2_PIN_TOP || (pin == P2_PIN_CORNERS && (first || last)));
}

static char *append_knot(const struct mesh *mesh, char *end, const char *before, size_t index)
{
    end = p2_append_index(end, before, index % mesh->columns);
    return mesh->rows == 1 ? end : p2_append_index(end, ".", index / mesh->columns);
}

/* The link from r.3 to r.4 is named r.3-4. */
static bool tie(struct mesh *mesh, size_t from, size_t to)
{
    append_knot(mesh, append_knot(mesh, mesh->ending, ".", from), "-", to);
    mesh->link.a = mesh->knots[from];
    mesh->link.b = mesh->knots[to];
    return p2_spawn_body(mesh->spawner, &mesh->link, NULL);
}

static bool spawn_knots_and_links(struct mesh *mesh)
{
    size_t count = mesh->columns * mesh->rows;
    for (size_t i = 0; i < count; i++) {
        append_knot(mesh, mesh->ending, ".", i);
        mesh->knot.position = mesh->places[i];
        mesh->knot.flags = mesh->link.flags | PHYS2D_KNOT | (is_pinned(mesh, i) ? PHYS2D_FIXED : 0);
        if (!p2_spawn_body(mesh->spawner, &mesh->knot, &mesh->knots[i]))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if ((i + 1) % mesh->columns != 0 && !tie(mesh, i, i + 1))
            return false;
        if (i + mesh->columns < count && !tie(mesh, i, i + mesh->columns))
            return false;
    }
    return true;
}

static bool finish(struct mesh *mesh, bool started)
{
    bool laid = started && spawn_knots_and_links(mesh);
    free(mesh->places);
    free(mesh->knots);
    return laid;
}

/* Point `index` of `count` that are evenly spaced from `from` to exactly `to`. */
static double mark(double from, double to, size_t index, size_t count)
{
    return index + 1 == count ? to : from + (to - from) * (double)index / (double)(count - 1);
}

static double length_of_leg(const vec *path, size_t leg)
{
    return vec_length(vec_sub(path[leg + 1], path[leg]));
}

/* Spaces the knots evenly along a path of that length, from end to end. */
static void lay_along_path(struct mesh *mesh, const vec *path, size_t legs, double length)
{
    size_t leg = 0;
    double passed = 0; /* m, before that leg */
    for (size_t i = 0; i + 1 < mesh->columns; i++) {
        double distance = mark(0, length, i, mesh->columns);
        while (leg + 1 < legs && passed + length_of_leg(path, leg) <= distance)
            passed += length_of_leg(path, leg++);
        vec along = vec_unit(vec_sub(path[leg + 1], path[leg]), (vec){0, 0});
        mesh->places[i] = vec_mul_add(path[leg], along, distance - passed);
    }
    mesh->places[mesh->columns - 1] = path[legs];
}

bool p2_spawn_rope(const struct p2_spawner *spawner)
{
    const struct p2_statement *rope = spawner->statement;
    size_t legs = rope->pairs.count - 1;
    vec from = rope->pairs.at[0], to = rope->pairs.at[legs];
    double span = 0, length = rope->values.body.length;
    for (size_t leg = 0; leg < legs; leg++)
        span += length_of_leg(rope->pairs.at, leg);
    if (span == 0 && length == 0)
        return p2_fail(spawner->report, rope->numbers_at,
                       "both ends of this rope are on one spot: move one, or give it a length");

    size_t links = (size_t)rope->values.links;
    struct mesh mesh = {.spawner = spawner,
                        .columns = links + 1,
                        .rows = 1,
                        .spacing = (length > 0 ? length : span) / (double)links};
    if (!start(&mesh))
        return finish(&mesh, false);
    mesh.link.length = length > 0 ? mesh.spacing : 0;
    if (legs > 1 && span > 0) {
        lay_along_path(&mesh, rope->pairs.at, legs, span);
        return finish(&mesh, true);
    }
    for (size_t i = 0; i <= links; i++)
        mesh.places[i] = (vec){mark(from.x, to.x, i, links + 1), mark(from.y, to.y, i, links + 1)};
    if (length > span * (1 + ROUNDING) && links > 1)
        p2_catenary(mesh.places, links, mesh.spacing,
                    vec_unit(spawner->settings.gravity, (vec){0, -1}),
                    vec_sub(vec_scale(spawner->settings.size, 0.5), from));
    return finish(&mesh, true);
}

bool p2_spawn_cloth(const struct p2_spawner *spawner)
{
    const struct p2_statement *cloth = spawner->statement;
    vec low = cloth->pairs.at[0], size = cloth->pairs.at[1], high = vec_add(low, size);
    size_t columns = (size_t)cloth->values.columns, rows = (size_t)cloth->values.rows;
    struct mesh mesh = {.spawner = spawner,
                        .columns = columns,
                        .rows = rows,
                        .spacing =
                            p2_min(size.x / (double)(columns - 1), size.y / (double)(rows - 1))};
    bool started = start(&mesh);
    for (size_t i = 0; started && i < columns * rows; i++)
        mesh.places[i] = (vec){mark(low.x, high.x, i % columns, columns),
                               mark(low.y, high.y, i / columns, rows)};
    return finish(&mesh, started);
}
