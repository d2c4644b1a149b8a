#include "level/play/targets.h"
#include "level/build/spawn.h"
#include "level/read/hints.h"

/* A misspelt name is compared with no more bodies than this. */
enum { MAX_COMPARED = 20000 };

static bool is_steerable(const phys2d_body *body)
{
    return body->kind != PHYS2D_LINK && body->role == PHYS2D_SOLID && body->mass > 0 &&
           !(body->flags & PHYS2D_FIXED);
}

bool p2_can_be_steered(const phys2d_world *world, phys2d_id id)
{
    phys2d_body body = p2_body_read(world, id);
    return is_steerable(&body);
}

phys2d_id p2_first_to_steer(const phys2d_world *world, phys2d_id from)
{
    phys2d_id outline = {0}, id = from;
    for (size_t left = phys2d_body_count(world) + 2; left > 0; left--) {
        phys2d_body body = p2_body_read(world, id);
        if (is_steerable(&body)) {
            if (body.kind == PHYS2D_BALL)
                return id;
            outline = outline.bits ? outline : id;
        }
        id = phys2d_body_next(world, id);
    }
    return outline;
}

static const char *nearest_name(const phys2d_world *world, const char *name)
{
    const char *nearest = NULL;
    unsigned fewest = P2_UNLIKE;
    phys2d_id id = {0};
    for (int i = 0; i < MAX_COMPARED && (id = phys2d_body_next(world, id)).bits; i++) {
        phys2d_body body = p2_body_read(world, id);
        unsigned distance = p2_edit_distance(p2_span_of(name), body.name);
        if (distance < fewest) {
            fewest = distance;
            nearest = body.name;
        }
    }
    return nearest;
}

phys2d_id p2_first_member(const phys2d_world *world, const char *name)
{
    if (strlen(name) > P2_MAX_GROUP_NAME)
        return (phys2d_id){0};
    char member[P2_NAME_SIZE], *end = p2_append_index(stpcpy(member, name), ".", 0);
    phys2d_id id = phys2d_body_find(world, member);
    p2_append_index(end, ".", 0);
    return id.bits ? id : phys2d_body_find(world, member);
}

bool p2_find_target(const phys2d_world *world, const struct p2_statement *statement, size_t index,
                    struct p2_report *report, phys2d_id *id)
{
    const char *name = statement->targets[index], *at = statement->target_at[index];
    *id = phys2d_body_find(world, name);
    if (id->bits || !report)
        return id->bits;

    const char *member = p2_body_read(world, p2_first_member(world, name)).name;
    if (member)
        return p2_fail(report, at, "%s is many bodies: name one of them, such as %s",
                       p2_quote_name(name).text, p2_quote_name(member).text);
    const char *nearest = nearest_name(world, name);
    if (nearest)
        return p2_fail(report, at, "no body has the name %s: did you mean %s?",
                       p2_quote_name(name).text, p2_quote_name(nearest).text);
    return p2_fail(report, at,
                   "no body has the name %s: give it to one with name=", p2_quote_name(name).text);
}

/* What keeps a body from responding to an action, and what to do about it; or NULL. */
static const char *objection(enum p2_keyword_id action, const phys2d_body *body)
{
    if (action == P2_REMOVE)
        return NULL;
    if (body->flags & PHYS2D_WALL)
        return "a wall, which can only be removed: lay a segment in its place";
    if (body->kind == PHYS2D_LINK)
        return "a link: name one of its balls instead";
    if (action == P2_MOVE)
        return NULL;
    if (body->role != PHYS2D_SOLID)
        return "a sensor, sink or goal, which stays put: name another body";
    if (body->flags & PHYS2D_FIXED)
        return "a fixed ball: name another body, or drop its \"fixed\"";
    if (action == P2_DRIVE && body->kind != PHYS2D_BALL)
        return "no ball, and only balls have traction: use push instead";
    if (action != P2_SET_VELOCITY && body->mass == 0)
        return "without a mass, so that no force can move it: give it one, such as mass=1";
    return NULL;
}

bool p2_check_target(const phys2d_level *level, const struct p2_statement *action, phys2d_id id,
                     struct p2_report *report)
{
    phys2d_body body = p2_body_read(level->world, id);
    const char *reason = objection(action->keyword, &body);
    if (reason)
        return p2_fail(report, action->target_at[0], "%s cannot act on %s, which is %s",
                       P2_KEYWORDS[action->keyword].name, p2_quote_name(body.name).text, reason);
    if (action->keyword != P2_MOVE)
        return true;
    struct p2_spawner spawner = p2_spawner_for(level, action, report);
    return p2_check_inside(&spawner, &body, action->pairs.at[0]);
}
