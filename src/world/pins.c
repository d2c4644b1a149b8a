#include "world/pins.h"
#include "base/union_find.h"
#include "world/filled.h"

/* m: points are compared on a grid of this spacing, so that rounding does not part them. */
static const double SPACING = 0x1p-20;

static uint32_t body_at(const struct p2_joint *joint, size_t end)
{
    return end ? joint->b : joint->a;
}

static struct p2_hinge_end end_of(const phys2d_world *world, const struct p2_joint *hinge,
                                  size_t end)
{
    const uint32_t body = body_at(hinge, end);
    const bool fixed = body == P2_NONE || (p2_slot_flags(world, body) & P2_FIXED);
    const vec point = fixed ? p2_joint_point(world, hinge, end) : hinge->anchors[end];
    return (struct p2_hinge_end){
        fixed ? P2_NONE : body, hinge->body, {round(point.x / SPACING), round(point.y / SPACING)}};
}

static int by_place(const void *first, const void *second, const void *context)
{
    const struct p2_hinge_end *a = first, *b = second;
    (void)context;
    if (a->body != b->body)
        return a->body < b->body ? -1 : 1;
    if (a->point.x != b->point.x)
        return a->point.x < b->point.x ? -1 : 1;
    return (a->point.y > b->point.y) - (a->point.y < b->point.y);
}

static int by_body_and_pin(const void *first, const void *second, const void *context)
{
    const struct p2_hold *a = first, *b = second;
    (void)context;
    return a->body != b->body ? (a->body < b->body ? -1 : 1)
                              : (a->pin > b->pin) - (a->pin < b->pin);
}

static bool covers(const phys2d_world *world, uint32_t slot, vec point)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->kind == PHYS2D_BALL)
        return p2_distance_to_core(world, slot, point) < world->balls.at[body->index].radius;
    const struct p2_outline *outline = &world->outlines.at[body->index];
    const double reach = outline->radius + SPACING;
    if (vec_length(vec_sub(point, vec_add(outline->anchor, outline->shift))) >
        outline->extent + reach)
        return false;
    return p2_distance_to_core(world, slot, point) < reach || p2_fills(world, slot, point);
}

/* Exchanging two successors makes one ring of two. */
static void join(struct p2_pins *pins, uint32_t a, uint32_t b)
{
    if (p2_find_root(&pins->parents, a) == p2_find_root(&pins->parents, b))
        return;
    p2_union(&pins->parents, a, b);
    P2_SWAP(pins->rings.at[a], pins->rings.at[b]);
}

static void join_all(struct p2_pins *pins, const phys2d_world *world)
{
    struct p2_hinge_end *ends = pins->ends.at;
    for (const struct p2_joint *joint = world->joints.at;
         joint < world->joints.at + world->joints.count; joint++) {
        if (joint->snapped)
            continue;
        if (joint->kind == PHYS2D_WELD && joint->b != P2_NONE)
            join(pins, joint->a, joint->b);
        for (size_t end = 0; joint->kind == PHYS2D_HINGE && end < 2; end++)
            ends[pins->ends.count++] = end_of(world, joint, end);
    }
    P2_SORT(pins->ends, by_place, NULL);
    for (size_t i = 1; i < pins->ends.count; i++)
        if (by_place(&ends[i - 1], &ends[i], NULL) == 0)
            join(pins, ends[i - 1].joint, ends[i].joint);
}

/* Here and below, false means out of memory. */
static bool hold_at_hinge(struct p2_pins *pins, const phys2d_world *world, uint32_t slot,
                          uint32_t pin)
{
    const struct p2_joint *hinge = &world->joints.at[world->bodies.at[slot].index];
    for (size_t end = 0; end < 2 && body_at(hinge, end) != P2_NONE; end++) {
        const vec point = p2_joint_point(world, hinge, end);
        uint32_t body = body_at(hinge, end);
        do {
            if (covers(world, body, point) && !P2_PUSH(pins->holds, (struct p2_hold){body, pin}))
                return false;
        } while ((body = pins->rings.at[body]) != body_at(hinge, end));
    }
    return true;
}

/* A pin has the number of its ring's root. One that holds a single body, or just the two of a
 * joint, is dropped. */
static bool add_pin(struct p2_pins *pins, const phys2d_world *world, uint32_t root)
{
    const size_t first = pins->holds.count;
    const bool hinged = world->bodies.at[root].kind == PHYS2D_HINGE;
    uint32_t slot = root;
    do {
        if (hinged ? !hold_at_hinge(pins, world, slot, root)
                   : !P2_PUSH(pins->holds, (struct p2_hold){slot, root}))
            return false;
    } while ((slot = pins->rings.at[slot]) != root);
    const struct p2_hold *holds = pins->holds.at;
    bool needed = false;
    uint32_t second = P2_NONE;
    for (size_t i = first; i < pins->holds.count; i++) {
        second = second == P2_NONE && holds[i].body != holds[first].body ? holds[i].body : second;
        needed |= holds[i].body != holds[first].body && holds[i].body != second;
    }
    if (!needed && (second == P2_NONE || p2_are_jointed(world, holds[first].body, second)))
        pins->holds.count = first;
    return true;
}

bool p2_find_pins(struct p2_pins *pins, const phys2d_world *world)
{
    const size_t slots = world->bodies.count;
    pins->of_slot.count = pins->holds.count = pins->ends.count = 0;
    if (world->joints.count < 2)
        return true;
    if (!p2_union_find_reset(&pins->parents, slots) || !p2_union_find_reset(&pins->rings, slots) ||
        !P2_RESERVE(pins->ends, 2 * world->joints.count))
        return false;
    join_all(pins, world);
    for (uint32_t slot = 0; slot < slots; slot++) {
        const struct p2_body *body = &world->bodies.at[slot];
        const bool is_pin = pins->rings.at[slot] != slot ||
                            (body->generation % 2 == 1 && body->kind == PHYS2D_HINGE &&
                             !world->joints.at[body->index].snapped);
        if (is_pin && pins->parents.at[slot] == slot && !add_pin(pins, world, slot))
            return false;
    }
    if (!P2_RESIZE(pins->of_slot, pins->holds.count > 0 ? slots : 0))
        return false;
    P2_ZERO(pins->of_slot);
    P2_SORT(pins->holds, by_body_and_pin, NULL);
    for (uint32_t i = (uint32_t)pins->holds.count; i-- > 0;) {
        struct p2_holds *own = &pins->of_slot.at[pins->holds.at[i].body];
        *own = (struct p2_holds){i, own->bits | 1U << pins->holds.at[i].pin % 32};
    }
    return true;
}

void p2_pins_free(struct p2_pins *pins)
{
    P2_FREE_ARRAYS(P2_PINS_ARRAYS, pins);
}

bool p2_search_pins(const struct p2_pins *pins, uint32_t a, uint32_t b)
{
    const struct p2_hold *end = pins->holds.at + pins->holds.count,
                         *of_a = pins->holds.at + pins->of_slot.at[a].first,
                         *of_b = pins->holds.at + pins->of_slot.at[b].first;
    while (of_a < end && of_b < end && of_a->body == a && of_b->body == b) {
        if (of_a->pin == of_b->pin)
            return true;
        ++*(of_a->pin < of_b->pin ? &of_a : &of_b);
    }
    return false;
}

bool p2_are_held_together(const phys2d_world *world, const struct p2_pins *pins, uint32_t a,
                          uint32_t b)
{
    return p2_are_jointed(world, a, b) || p2_share_pin(pins, a, b);
}
