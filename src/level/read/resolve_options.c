#include "level/read/resolve_options.h"
#include "geometry/polygon.h"
#include "level/decimal.h"

/* Clears an option that cannot apply. That is an error only if the line itself asks for it. */
static bool overrule(struct p2_statement *statement, enum p2_option_id id, const char *reason,
                     struct p2_report *report)
{
    const struct p2_option *option = &P2_OPTIONS[id];
    phys2d_vec value = {0, 0};
    size_t size = option->type == P2_PAIR ? sizeof value : sizeof value.x;
    void *field = p2_field(&statement->values, option);
    memcpy(&value, field, size);
    if (value.x == 0 && value.y == 0)
        return true;
    if (p2_has_option(statement->own, id))
        return p2_fail(report, statement->option_at[id], "\"%s\" cannot apply, since %s",
                       option->name, reason);
    memset(field, 0, size);
    p2_drop_option(&statement->values.given, id);
    return true;
}

static bool hold_still(struct p2_statement *statement, const char *reason, struct p2_report *report)
{
    return overrule(statement, P2_VELOCITY, reason, report) &&
           overrule(statement, P2_SPIN, reason, report) &&
           overrule(statement, P2_SCATTER, reason, report);
}

static bool resolve_ball(struct p2_statement *statement, struct p2_report *report)
{
    uint64_t flags = statement->values.body.flags;
    if (flags & PHYS2D_FIXED)
        return hold_still(statement, "a fixed ball never moves: drop it, or write fixed=off",
                          report);
    return !(flags & PHYS2D_KNOT) ||
           overrule(statement, P2_SPIN, "a knot cannot spin: drop it, or write knot=off", report);
}

static bool check_filling(const struct p2_statement *polygon, struct p2_report *report)
{
    const char *at = p2_place_of(polygon, P2_IS_FILLED);
    if (polygon->pairs.count > PHYS2D_MAX_FILLED_POINTS)
        return p2_fail(report, at, "this filled polygon is past the limit of %d points: use fewer",
                       PHYS2D_MAX_FILLED_POINTS);
    vec where;
    return p2_polygon_is_simple(polygon->pairs.at, polygon->pairs.count, &where) ||
           p2_fail(report, at,
                   "this polygon crosses or touches itself near %s,%s, so it cannot be filled: "
                   "list its corners in order round an area, or leave it hollow",
                   p2_show_place(where.x).text, p2_show_place(where.y).text);
}

static bool resolve_outline(struct p2_statement *statement, struct p2_report *report)
{
    phys2d_body *body = &statement->values.body;
    if ((body->flags & PHYS2D_FILLED) && !check_filling(statement, report))
        return false;
    if (body->role != PHYS2D_SOLID &&
        !overrule(statement, P2_OUTLINE_MASS, "nothing pushes a sensor, sink or goal: drop it",
                  report))
        return false;
    if (!p2_has_option(statement->values.given, P2_THICKNESS))
        body->radius = p2_standard_thickness(body);
    return body->mass == 0 || !(body->flags & PHYS2D_PIVOTED) ||
           overrule(statement, P2_VELOCITY,
                    "a body with a mass only swings on its pivot: give it a spin instead", report);
}

static bool resolve_surface(struct p2_statement *statement, struct p2_report *report)
{
    const phys2d_body *body = &statement->values.body;
    const char *reason = NULL;
    if (body->role != PHYS2D_SOLID)
        reason = "a sensor, sink or goal deflects nothing: drop it";
    else if (body->kind == PHYS2D_BALL && !(body->flags & PHYS2D_FIXED))
        reason = "this ball can move: drop it, or add \"fixed\"";
    else if (body->kind != PHYS2D_BALL && body->mass > 0)
        reason = "this outline has a mass: drop one of them";
    return !reason || (overrule(statement, P2_BELT_SPEED, reason, report) &&
                       overrule(statement, P2_BOOST, reason, report));
}

static bool resolve_joint(const struct p2_statement *statement, struct p2_report *report)
{
    const phys2d_body *body = &statement->values.body;
    bool slides = statement->keyword == P2_SLIDER;
    if (slides && statement->pairs.at->x == 0 && statement->pairs.at->y == 0)
        return p2_fail(report, statement->numbers_at,
                       "a slider needs a direction, and 0 0 is none: write 1 0 for one along x");
    if ((body->flags & PHYS2D_ZERO_LENGTH) && body->stiffness == 0)
        return p2_fail(report, p2_place_of(statement, P2_LINK_LENGTH),
                       "only a spring can have a length of 0: add a stiffness, use a hinge, or "
                       "leave the length out to take the distance");
    return body->min <= body->max ||
           p2_fail(report, p2_place_of(statement, slides ? P2_MIN_TRAVEL : P2_MIN_ANGLE),
                   "min is above max, which leaves the %s nowhere to be: swap them",
                   P2_KEYWORDS[statement->keyword].name);
}

static bool resolve_name(const struct p2_statement *statement, struct p2_report *report)
{
    return (!p2_is_in(statement->keyword, P2_GROUPS) && !statement->is_rule) ||
           strlen(statement->name) <= P2_MAX_GROUP_NAME ||
           p2_fail(report, statement->option_at[P2_NAME],
                   "the name %s is past the limit of %d bytes for a %s: shorten it",
                   p2_quote_name(statement->name).text, P2_MAX_GROUP_NAME,
                   statement->is_rule ? "rule" : P2_KEYWORDS[statement->keyword].name);
}

static bool resolve_period(struct p2_statement *statement, struct p2_report *report)
{
    const struct p2_values *values = &statement->values;
    return (values->duration > 0 ||
            overrule(statement, P2_PERIOD, "the action lasts one tick: add a time, such as for=10",
                     report)) &&
           (values->period > 0 ||
            overrule(statement, P2_ELAPSED, "the action has no period: drop it", report));
}

bool p2_resolve_options(struct p2_statement *statement, struct p2_report *report)
{
    if (statement->keyword == P2_SET)
        return p2_has_any_option(statement->own) ||
               p2_fail(report, statement->keyword_at,
                       "this set changes nothing: add options, as in \"set %.40s color=red\"",
                       statement->targets[0]);
    if (p2_is_in(statement->keyword, P2_VERBS))
        return resolve_period(statement, report);
    if (!resolve_name(statement, report) || !resolve_surface(statement, report))
        return false;
    if (p2_is_in(statement->keyword, P2_JOINING))
        return resolve_joint(statement, report);
    if (statement->values.body.role != PHYS2D_SOLID &&
        !hold_still(statement, "a sensor, sink or goal never moves: drop it", report))
        return false;
    if (p2_is_in(statement->keyword, P2_BALL_LIKE))
        return resolve_ball(statement, report);
    return !p2_is_in(statement->keyword, P2_OUTLINE_LIKE) || resolve_outline(statement, report);
}
