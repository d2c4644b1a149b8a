#include "level/play/set.h"
#include "level/level.h"

#include <math.h>

static phys2d_body changed(const struct p2_statement *set, const phys2d_body *body)
{
    struct p2_values values = {.body = *body};
    for (size_t i = 0; i < P2_OPTION_COUNT; i++) {
        const struct p2_option *option = &P2_OPTIONS[i];
        if (p2_has_option(set->own, i))
            memcpy(p2_field(&values, option), p2_field(&set->values, option),
                   option->type == P2_PAIR ? sizeof(phys2d_vec) : sizeof(double));
    }
    if (p2_has_option(set->own, P2_LINK_LENGTH))
        values.body.flags = (body->flags & ~(uint64_t)PHYS2D_ZERO_LENGTH) |
                            (set->values.body.flags & PHYS2D_ZERO_LENGTH);
    return values.body;
}

/* Why an option that the body's kind takes cannot have its new value, or NULL. */
static const char *objection(enum p2_option_id id, const phys2d_body *before,
                             const phys2d_body *after)
{
    bool slides = id == P2_VELOCITY && (after->velocity.x != 0 || after->velocity.y != 0);
    bool spins = id == P2_SPIN && after->spin != 0;
    if ((slides || spins) && (before->role != PHYS2D_SOLID || (before->flags & PHYS2D_FIXED)))
        return "never moves";
    if (spins && (before->flags & PHYS2D_KNOT))
        return "is a knot, which cannot spin";
    if (slides && before->mass > 0 && (before->flags & PHYS2D_PIVOTED))
        return "only swings on its pivot";
    bool runs = (id == P2_BELT_SPEED && after->belt != 0) || (id == P2_BOOST && after->boost != 0);
    if (runs && before->role != PHYS2D_SOLID)
        return "deflects nothing";
    if (runs && before->mass > 0 && !(before->flags & PHYS2D_FIXED))
        return "can be pushed";
    if (id == P2_MASS && before->mass == 0)
        return "was laid with no mass";
    if (id == P2_THICKNESS && before->kind == PHYS2D_BALL && after->radius < PHYS2D_MIN_RADIUS)
        return "is a ball, whose radius is at least 0.0001 m";
    if (id == P2_ANGLE && p2_is_joint(before->kind))
        return "takes its angle from its bodies";
    if ((id == P2_MIN_ANGLE || id == P2_MAX_ANGLE) && after->min > after->max)
        return "would have its min above its max";
    double limit = id == P2_MIN_ANGLE ? after->min : id == P2_MAX_ANGLE ? after->max : 0;
    if (before->kind == PHYS2D_SLIDER && isfinite(limit) && fabs(limit) > PHYS2D_MAX_COORDINATE)
        return "is a slider, whose limits lie within 1e8 m";
    if (id == P2_TURNING_SPEED && before->kind == PHYS2D_SLIDER &&
        fabs(after->speed) > PHYS2D_MAX_SPEED)
        return "is a slider, whose speed is at most 100000 m/s";
    if ((id == P2_LINK_LENGTH || id == P2_STIFFNESS) && (after->flags & PHYS2D_ZERO_LENGTH) &&
        after->stiffness == 0)
        return "would be rigid and have no length";
    return NULL;
}

bool p2_check_set(const struct p2_statement *set, const phys2d_body *body, struct p2_report *report)
{
    phys2d_body after = changed(set, body);
    for (enum p2_option_id id = 0; id < P2_OPTION_COUNT; id++) {
        if (!p2_has_option(set->own, id))
            continue;
        const char *name = P2_OPTIONS[id].name, *reason = objection(id, body, &after);
        if (p2_find_option(p2_span_of(name), P2_BIT(body->kind)) == P2_OPTION_COUNT)
            return p2_fail(report, set->option_at[id],
                           "\"%s\" is not an option of %s, which is %s %s: drop it", name,
                           p2_quote_name(body->name).text, body->kind == PHYS2D_ARC ? "an" : "a",
                           P2_KEYWORDS[body->kind].name);
        if (reason)
            return p2_fail(report, set->option_at[id], "\"%s\" cannot apply, since %s %s: drop it",
                           name, p2_quote_name(body->name).text, reason);
    }
    return true;
}

bool p2_check_later_set(const struct p2_statement *set, phys2d_body body, struct p2_report *report)
{
    body.min = -INFINITY;
    body.max = body.stiffness = INFINITY;
    body.flags &= ~(uint64_t)PHYS2D_ZERO_LENGTH;
    return p2_check_set(set, &body, report);
}

void p2_apply_set(phys2d_world *world, const struct p2_statement *set, phys2d_id id)
{
    phys2d_body body = p2_body_read(world, id), after = changed(set, &body);
    if (p2_check_set(set, &body, NULL))
        (void)phys2d_body_set(world, id, &after);
}
