#include "handles.h"

#include "statements.h"

#include <stdlib.h>

enum { MAX_MEETINGS = 20000 };

phys2d_origin origin_of(const phys2d_level *level, phys2d_id id)
{
    phys2d_origin origin = PHYS2D_INIT(phys2d_origin);
    (void)phys2d_level_origin(level, id, &origin);
    return origin;
}

static bool add_handle(struct handle_set *handle_set, struct handle handle)
{
    struct handle *handles = with_room(handle_set->handles, handle_set->handle_count,
                                       &handle_set->handle_capacity, sizeof handle);
    if (!handles)
        return false;
    handle_set->handles = handles;
    handles[handle_set->handle_count++] = handle;
    return true;
}

static bool add_own_handles(struct handle_set *handle_set, const phys2d_world *world,
                            struct handle handle)
{
    phys2d_body body = body_of(world, handle.body);
    phys2d_vec a, b;
    if (body.kind == PHYS2D_WELD && phys2d_body_point(world, handle.body, 0, &a) == PHYS2D_OK &&
        phys2d_body_point(world, handle.body, 1, &b) == PHYS2D_OK)
        handle.at = times(plus(a, b), 0.5);
    if (body.kind == PHYS2D_BALL || body.kind == PHYS2D_ARC || joins_bodies(body.kind)) {
        handle.kind = joins_bodies(body.kind) ? HANDLE_LINK : HANDLE_BODY;
        return add_handle(handle_set, handle);
    }
    for (; handle.point < body.point_count; handle.point++) {
        if (body.angle == 0 && length(body.shift) == 0)
            handle.at = body.points[handle.point];
        else
            (void)phys2d_body_point(world, handle.body, handle.point, &handle.at);
        if (!add_handle(handle_set, handle))
            return false;
    }
    return true;
}

/* A statement that lays many bodies has one handle, on its first ball. A rope has a second. */
static bool add_group_handles(struct handle_set *handle_set, const phys2d_level *level,
                              phys2d_text text, struct handle handle)
{
    const phys2d_world *world = phys2d_level_world(level);
    char statement[MESSAGE_SIZE], word[MESSAGE_SIZE];
    statement_on(text, handle.origin.line, statement, sizeof statement);
    handle.kind = statement_is(statement, "rope") ? HANDLE_END : HANDLE_BODY;
    if (!add_handle(handle_set, handle))
        return false;
    if (handle.kind == HANDLE_BODY)
        return true;
    for (phys2d_id id = handle.body; id.bits && origin_of(level, id).line == handle.origin.line;
         id = phys2d_body_next(world, id))
        if (body_of(world, id).kind == PHYS2D_BALL)
            handle.body = id;
    for (const char *rest = take_word(statement, word, sizeof word); starts_with_number(rest);
         handle.point++)
        rest = take_word(rest, word, sizeof word);
    handle.point = handle.point > 2 ? handle.point / 2 - 1 : 1;
    handle.at = motion_of(world, handle.body).position;
    return add_handle(handle_set, handle);
}

static bool find_handles(struct handle_set *handle_set, const phys2d_level *level, phys2d_text text)
{
    const phys2d_world *world = phys2d_level_world(level);
    size_t group_line = 0;
    EACH_BODY (id, world) {
        struct handle handle = {HANDLE_END, id, origin_of(level, id), 0,
                                motion_of(world, id).position};
        if ((body_of(world, id).flags & PHYS2D_WALL) || handle.origin.line == 0 ||
            handle.origin.line == group_line)
            continue;
        bool in_group = !handle.origin.alone && !is_from_map(&handle);
        group_line = in_group ? handle.origin.line : 0;
        if (!(in_group ? add_group_handles(handle_set, level, text, handle)
                       : add_own_handles(handle_set, world, handle)))
            return false;
    }
    return true;
}

static bool add_text_handles(struct handle_set *handle_set, phys2d_text text)
{
    struct handle handle = {HANDLE_TEXT, NO_BODY, PHYS2D_INIT(phys2d_origin), 0, vec(INFINITY, 0)};
    for (struct line_walk walk = lines_of(text); walk_on(&walk);) {
        handle.origin.line = handle.origin.last_line = walk.line;
        if (statement_is_bodiless(walk.start) && !add_handle(handle_set, handle))
            return false;
    }
    return true;
}

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_handles(const void *first, const void *second)
{
    const struct handle *a = first, *b = second;
    if (a->kind != b->kind)
        return order(a->kind, b->kind);
    if (a->origin.line != b->origin.line)
        return order(a->origin.line, b->origin.line);
    if (is_from_map(a) && !same_body(a->body, b->body))
        return order(a->body.bits, b->body.bits);
    return order(a->point, b->point);
}

static bool note_meeting(void *context, const phys2d_meeting *meeting)
{
    struct handle_set *handle_set = context;
    handle_set->crossings += meeting->kind == PHYS2D_CROSS;
    if (handle_set->meeting_count == MAX_MEETINGS)
        return true;
    phys2d_meeting *meetings = with_room(handle_set->meetings, handle_set->meeting_count,
                                         &handle_set->meeting_capacity, sizeof *meeting);
    if (meetings) {
        handle_set->meetings = meetings;
        meetings[handle_set->meeting_count++] = *meeting;
    }
    return true;
}

bool handles_collect(struct handle_set *handle_set, const phys2d_level *level, phys2d_text text)
{
    handle_set->handle_count = handle_set->meeting_count = handle_set->crossings = 0;
    bool complete = find_handles(handle_set, level, text) && add_text_handles(handle_set, text);
    if (handle_set->handle_count > 0)
        qsort(handle_set->handles, handle_set->handle_count, sizeof *handle_set->handles,
              compare_handles);
    return phys2d_world_meetings(phys2d_level_world(level), note_meeting, handle_set) ==
               PHYS2D_OK &&
           complete;
}

void handles_free(struct handle_set *handle_set)
{
    free(handle_set->handles);
    free(handle_set->meetings);
    *handle_set = (struct handle_set){0};
}

const struct handle *handles_on_line(const struct handle_set *handle_set, size_t line, size_t point)
{
    const struct handle *found = NULL;
    for (size_t i = 0; i < handle_set->handle_count; i++) {
        const struct handle *handle = &handle_set->handles[i];
        if (handle->origin.line == line &&
            (!found || handle->point == point || point == LAST_POINT))
            found = handle;
    }
    return found;
}

const struct handle *handles_near(const struct handle_set *handle_set, enum handle_kind kind,
                                  phys2d_vec point, double reach, const struct handle *except)
{
    const struct handle *found = NULL;
    for (size_t i = 0; i < handle_set->handle_count; i++) {
        const struct handle *handle = &handle_set->handles[i];
        double distance = length(minus(handle->at, point));
        if (handle != except && handle->kind == kind &&
            (found ? distance < reach : distance <= reach)) {
            found = handle;
            reach = distance;
        }
    }
    return found;
}

const struct handle *handles_next_at(const struct handle_set *handle_set,
                                     const struct handle *handle, double reach)
{
    const struct handle *next = handle;
    do
        next = next + 1 < handle_set->handles + handle_set->handle_count ? next + 1
                                                                         : handle_set->handles;
    while (length(minus(next->at, handle->at)) > reach);
    return next;
}

const struct handle *handles_of_body(const struct handle_set *handle_set, const phys2d_level *level,
                                     phys2d_id body, phys2d_vec point)
{
    size_t line = origin_of(level, body).line;
    const struct handle *found = NULL;
    for (size_t i = 0; i < handle_set->handle_count; i++) {
        const struct handle *handle = &handle_set->handles[i];
        bool moves_it =
            is_from_map(handle) ? same_body(handle->body, body) : handle->origin.line == line;
        if (moves_it &&
            (!found || length(minus(handle->at, point)) < length(minus(found->at, point))))
            found = handle;
    }
    return found;
}
