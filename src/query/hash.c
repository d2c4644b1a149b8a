/* A hash of the state. Each body is hashed alone and the results are added, so order is irrelevant.
 */
#include "query/piece.h"

#include <phys2d/query.h>

#include <string.h>

/* The constants are SplitMix64's, with which each bit of input flips half of the output. */
static uint64_t mix(uint64_t hash, double number)
{
    uint64_t bits = 0;
    number += 0.0; /* -0 is the same place as 0 */
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits) + 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
    return hash ^ hash >> 31;
}

static uint64_t mix_vec(uint64_t hash, vec v)
{
    return mix(mix(hash, v.x), v.y);
}

/* By the numbers that are saved. Its anchors are found again from those, to within a rounding. */
static uint64_t hash_joint(const phys2d_world *world, const struct p2_joint *joint)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    p2_describe_joint(world, joint, &body);
    const vec places[] = {body.position, body.gap, body.axis, body.from, body.to};
    uint64_t hash = mix(mix(joint->kind, body.angle), body.travel);
    for (size_t i = 0; i < P2_COUNT(places); i++)
        hash = mix_vec(hash, places[i]);
    return hash;
}

static uint64_t hash_body(const phys2d_world *world, uint32_t slot)
{
    if (p2_is_joint(world->bodies.at[slot].kind))
        return hash_joint(world, &world->joints.at[world->bodies.at[slot].index]);
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_motion(world, p2_id_of(world, slot), &motion);
    uint64_t hash = world->bodies.at[slot].kind;
    if (!p2_joins(world->bodies.at[slot].kind))
        hash = mix(mix(mix_vec(hash, motion.velocity), motion.angle), motion.spin);
    for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);)
        hash = mix(mix_vec(mix_vec(hash, walk.piece.a), walk.piece.b), walk.piece.radius);
    return hash;
}

uint64_t phys2d_world_hash(const phys2d_world *world)
{
    uint64_t hash = 0;
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next)
        hash += hash_body(world, slot);
    return hash;
}
