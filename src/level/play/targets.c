#include "level/play/targets.h"
#include "level/build/spawn.h"
#include "level/groups.h"
#include "level/play/set.h"
#include "level/read/hints.h"

/* A misspelt name is compared with no more bodies than this. */
enum { MAX_COMPARED = 20000 };

static bool is_steerable(const phys2d_body *body)
{
    return !p2_joins(body->kind) && body->role == PHYS2D_SOLID && body->mass > 0 &&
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

bool p2_copy_name(const phys2d_world *world, phys2d_id id, char name[P2_NAME_SIZE])
{
    const char *found = p2_body_read(world, id).name;
    if (found)
        memcpy(name, found, strlen(found) + 1);
    return found;
}

bool p2_find_target(const phys2d_world *world, const struct p2_statement *statement, size_t index,
                    struct p2_report *report, phys2d_id *id)
{
    const char *name = statement->targets[index];
    *id = phys2d_body_find(world, name);
    return id->bits ||
           (report && p2_fail_unknown_body(world, name, statement->target_at[index], report));
}

bool p2_fail_unknown_body(const phys2d_world *world, const char *name, const char *at,
                          struct p2_report *report)
{
    const char *member = p2_body_read(world, p2_any_member(world, name)).name;
    if (member)
        return p2_fail(report, at, "%s is many bodies: name one of them, such as %s",
                       p2_quote_name(name).text, p2_quote_name(member).text);
    static const char *const wall_words[] = {"floor", "ground", "ceiling", "wall", "walls", NULL};
    if (p2_find_choice(p2_span_of(name), wall_words) >= 0)
        return p2_fail(report, at,
                       "no body has the name %s: the walls are left, right, bottom and top, "
                       "or give it to a body with name=",
                       p2_quote_name(name).text);
    if (p2_span_is(p2_span_of(name), "world"))
        return p2_fail(report, at,
                       "no body has the name %s: name a body; a joint that names just one body "
                       "holds it to the world",
                       p2_quote_name(name).text);
    const char *nearest = nearest_name(world, name);
    if (nearest)
        return p2_fail(report, at, "no body has the name %s: did you mean %s?",
                       p2_quote_name(name).text, p2_quote_name(nearest).text);
    char group[P2_NAME_SIZE];
    (void)snprintf(group, sizeof group, "%.*s", (int)strcspn(name, "."), name);
    member = p2_body_read(world, p2_first_member(world, group)).name;
    if (member)
        return p2_fail(
            report, at, "no body has the name %s: the members of %s are numbered, from %s on",
            p2_quote_name(name).text, p2_quote_name(group).text, p2_quote_name(member).text);
    return p2_fail(report, at,
                   "no body has the name %s: give it to one with name=", p2_quote_name(name).text);
}

bool p2_find_counter(const struct p2_script *script, const char *name, const char *at,
                     struct p2_report *report, uint32_t *index)
{
    *index = p2_find_declared(script, &script->counters, name);
    if (*index != P2_NONE)
        return true;
    for (size_t i = 0; i < script->counters.count; i++) {
        const char *known = p2_words_at(script, script->counters.at[i].name);
        if (p2_edit_distance(p2_span_of(name), known) < P2_UNLIKE)
            return p2_fail(report, at, "no counter has the name %s: did you mean %s?",
                           p2_quote_name(name).text, p2_quote_name(known).text);
    }
    return p2_fail(report, at, "no counter has the name %s: declare it with the line \"counter %s",
                   p2_quote_name(name).text, p2_quote_name(name).text + 1);
}

bool p2_check_joined_bodies(const phys2d_world *world, const struct p2_statement *link,
                            struct p2_report *report)
{
    if (!p2_is_in(link->keyword, P2_JOINING))
        return true;
    const char *keyword = P2_KEYWORDS[link->keyword].name;
    bool may_move = false,
         is_plain = link->keyword == P2_LINK && !(link->values.body.flags & PHYS2D_ANCHORED);
    for (size_t i = 0; i < 2 && link->targets[i][0]; i++) {
        phys2d_body end = p2_body_read(world, phys2d_body_find(world, link->targets[i]));
        bool is_known = end.name && !(link->is_rule && p2_is_it(end.name));
        if (is_known && (p2_joins(end.kind) || end.role != PHYS2D_SOLID))
            return p2_fail(report, link->target_at[i],
                           "a %s joins solid balls and outlines, and %s is a %s: name another body",
                           keyword, p2_quote_name(end.name).text,
                           p2_joins(end.kind) ? P2_KEYWORDS[end.kind].name : "sensor");
        may_move |= !is_known || is_steerable(&end);
        is_plain &= end.kind == PHYS2D_BALL;
    }
    if (p2_same_name(link->targets[0], link->targets[1]))
        return p2_fail(report, link->target_at[1],
                       "a %s cannot join %s to itself: name two different bodies", keyword,
                       p2_quote_name(link->targets[1]).text);
    if (may_move || is_plain)
        return true;
    phys2d_body first = p2_body_read(world, phys2d_body_find(world, link->targets[0]));
    const char *remedy = first.kind == PHYS2D_BALL ? "is fixed, so drop its \"fixed\""
                         : first.kind == PHYS2D_ARC || (first.flags & PHYS2D_WALL)
                             ? "can have no mass, so join a body that has one"
                             : "is fixed until you give it a mass, such as mass=1";
    return p2_fail(report, link->target_at[0], "this %s holds nothing that can move: %s %s",
                   keyword, p2_quote_name(link->targets[0]).text, remedy);
}

/* Why a body cannot take a place in an event, and what to do about it; or NULL. */
static const char *event_objection(enum p2_trigger trigger, size_t place, const phys2d_body *body,
                                   bool is_group)
{
    bool is_sensor = body->role != PHYS2D_SOLID;
    if (trigger == P2_ON_HIT && p2_is_joint(body->kind))
        return "is a joint, which nothing hits: name one of its bodies";
    if (trigger == P2_ON_HIT)
        return is_sensor ? "is a sensor, which nothing hits: write \"on enter\"" : NULL;
    if (place == 0)
        return is_sensor ? NULL : "is no sensor: name the sensor first, or write \"on hit\"";
    if (is_sensor)
        return "is a sensor, which never moves: name a solid body";
    return is_group || is_steerable(body)
               ? NULL
               : "is never sensed: name a ball that is not fixed, or an outline with a mass";
}

bool p2_check_event_body(const phys2d_world *world, enum p2_trigger trigger, size_t place,
                         phys2d_id id, bool is_group, const char *at, struct p2_report *report)
{
    phys2d_body body = p2_body_read(world, id);
    const char *reason = body.name ? event_objection(trigger, place, &body, is_group) : NULL;
    return !reason || p2_fail(report, at, "%s %s", p2_quote_name(body.name).text, reason);
}

/* What keeps a body from responding to an action, and what to do about it; or NULL. */
static const char *objection(enum p2_keyword_id action, const phys2d_body *body)
{
    if (action == P2_REMOVE)
        return NULL;
    if (body->flags & PHYS2D_WALL)
        return "a wall, which can only be removed: lay a segment in its place";
    if (action == P2_SET)
        return NULL;
    if (body->kind == PHYS2D_LINK)
        return "a link: name one of its balls instead";
    if (p2_is_joint(body->kind))
        return "a joint: name one of its bodies instead, or drive it with set and a speed";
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
    if (action->keyword == P2_SET)
        return p2_check_later_set(action, body, report);
    if (action->keyword != P2_MOVE)
        return true;
    struct p2_spawner spawner = p2_spawner_for(level, action, report);
    return p2_check_inside(&spawner, &body, action->pairs.at[0]);
}

bool p2_check_group(const phys2d_level *level, const struct p2_statement *action,
                    struct p2_report *report)
{
    phys2d_id first = p2_any_member(level->world, action->targets[0]);
    if (p2_check_target(level, action, first, NULL))
        return true;
    for (phys2d_id id = {0}; (id = p2_next_member(level->world, action->targets[0], id)).bits;)
        if (p2_check_target(level, action, id, NULL))
            return true;
    return p2_check_target(level, action, first, report);
}
