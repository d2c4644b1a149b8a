#include "world/pins.h"
#include "base/union_find.h"
#include "world/filled.h"

/* m: points are compared on a grid of this spacing, so that rounding does not part them. */
static const double SPACING = 0x1p-20;

static uint32_t body_at(const struct p2_joint *joint, size_t end)
{
    return end ? joint->b : joint->a;
}

static bool is_fixed(const phys2d_world *world, uint32_t slot)
{
    if (slot == P2_NONE)
        return true;
    const struct p2_body *body = &world->bodies.at[slot];
    return P2_FIXED & (body->kind == PHYS2D_BALL ? world->balls.at[body->index].flags
                                                 : world->outlines.at[body->index].flags);
}

static struct p2_pin_end end_of(const phys2d_world *world, uint32_t index, size_t end)
{
    const struct p2_joint *joint = &world->joints.at[index];
    const bool fixed = is_fixed(world, body_at(joint, end));
    const vec point = joint->kind == PHYS2D_WELD ? (vec){0, 0}
                      : fixed                    ? p2_joint_point(world, joint, end)
                                                 : joint->anchors[end];
    return (struct p2_pin_end){fixed ? P2_NONE : body_at(joint, end),
                               joint->kind,
                               {round(point.x / SPACING), round(point.y / SPACING)},
                               index};
}

static int by_place(const void *first, const void *second, const void *context)
{
    const struct p2_pin_end *a = first, *b = second;
    (void)context;
    if (a->body != b->body || a->kind != b->kind)
        return (a->body != b->body ? a->body < b->body : a->kind < b->kind) ? -1 : 1;
    if (a->point.x != b->point.x)
        return a->point.x < b->point.x ? -1 : 1;
    return (a->point.y > b->point.y) - (a->point.y < b->point.y);
}

static bool covers_anchor(const phys2d_world *world, const struct p2_joint *joint, size_t end)
{
    const struct p2_body *body = &world->bodies.at[body_at(joint, end)];
    if (body->kind == PHYS2D_BALL)
        return vec_length(joint->anchors[end]) < world->balls.at[body->index].radius;
    const struct p2_outline *outline = &world->outlines.at[body->index];
    const vec *points = world->points.at + outline->first_point,
              point = vec_add(outline->anchor, joint->anchors[end]);
    for (uint32_t i = 0; i < p2_edge_count(outline); i++)
        if (vec_length(p2_from_segment(points[i], points[(i + 1) % outline->point_count], point)) <
            outline->radius + SPACING)
            return true;
    return p2_fills(world, body_at(joint, end), p2_joint_point(world, joint, end));
}

/* Notes which pin holds each body of a joint, and returns whether that pin now holds two. */
static bool note_holds(struct p2_pins *pins, const phys2d_world *world, uint32_t index)
{
    const struct p2_joint *joint = &world->joints.at[index];
    const uint32_t pin = p2_find_root(&pins->parents, index);
    bool two = false;
    for (size_t end = 0; end < 2; end++) {
        const uint32_t body = body_at(joint, end);
        if (body == P2_NONE || (joint->kind == PHYS2D_HINGE && !covers_anchor(world, joint, end)))
            continue;
        pins->of_slot.at[joint->body].pins[end] = pin;
        pins->of_slot.at[body].bits |= 1U << pin % 32;
        two |= pins->holders.at[pin] != P2_NONE && pins->holders.at[pin] != body;
        pins->holders.at[pin] = body;
    }
    return two;
}

bool p2_find_pins(struct p2_pins *pins, const phys2d_world *world)
{
    const size_t count = world->joints.count;
    pins->of_slot.count = pins->ends.count = 0;
    if (count < 2)
        return true;
    if (!p2_union_find_reset(&pins->parents, count) || !P2_RESERVE(pins->ends, 2 * count) ||
        !P2_RESIZE(pins->holders, count) || !P2_RESIZE(pins->of_slot, world->bodies.count))
        return false;
    P2_FILL_NONE(pins->holders);
    for (size_t i = 0; i < pins->of_slot.count; i++)
        pins->of_slot.at[i] = (struct p2_pinning){{P2_NONE, P2_NONE}, 0};
    struct p2_pin_end *ends = pins->ends.at;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const struct p2_joint *joint = &world->joints.at[i / 2];
        if (joint->kind == PHYS2D_HINGE || (joint->kind == PHYS2D_WELD && joint->strength == 0))
            ends[pins->ends.count++] = end_of(world, i / 2, i % 2);
    }
    P2_SORT(pins->ends, by_place, NULL);
    for (size_t i = 1; i < pins->ends.count; i++)
        if (by_place(&ends[i - 1], &ends[i], NULL) == 0)
            p2_union(&pins->parents, ends[i - 1].joint, ends[i].joint);
    bool any = false;
    for (size_t i = 1; i < pins->ends.count; i++)
        for (size_t k = i - 1; k <= i && by_place(&ends[i - 1], &ends[i], NULL) == 0; k++)
            any |= note_holds(pins, world, ends[k].joint);
    pins->of_slot.count = any ? pins->of_slot.count : 0;
    return true;
}

void p2_pins_free(struct p2_pins *pins)
{
    P2_FREE_ARRAYS(P2_PINS_ARRAYS, pins);
}

/* Returns the pin that holds a body by the joint in a slot, and moves on to the body's next joint.
 */
static uint32_t next_pin(const struct p2_pins *pins, const phys2d_world *world, uint32_t body,
                         uint32_t *slot)
{
    const struct p2_joint *joint = &world->joints.at[world->bodies.at[*slot].index];
    *slot = joint->next[joint->b == body];
    return pins->of_slot.at[joint->body].pins[joint->b == body];
}

bool p2_search_pins(const struct p2_pins *pins, const phys2d_world *world, uint32_t a, uint32_t b)
{
    for (uint32_t i = world->bodies.at[a].first_joint; i != P2_NONE;) {
        const uint32_t pin = next_pin(pins, world, a, &i);
        if (pin == P2_NONE || !(pins->of_slot.at[b].bits >> pin % 32 & 1))
            continue;
        for (uint32_t k = world->bodies.at[b].first_joint; k != P2_NONE;)
            if (next_pin(pins, world, b, &k) == pin)
                return true;
    }
    return false;
}
