#include "raster/stations.h"
#include "query/piece.h"

static double length_of(const phys2d_world *world, uint32_t slot)
{
    double length = 0;
    for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);)
        length += vec_length(vec_sub(walk.piece.b, walk.piece.a));
    return length;
}

/* Up to `most` places, the first of them `next` metres along. */
static size_t walk_along(const phys2d_world *world, uint32_t slot, double next, double pitch,
                         struct p2_station *stations, size_t most)
{
    size_t count = 0;
    double passed = 0;
    for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);) {
        vec along = vec_sub(walk.piece.b, walk.piece.a), way = vec_unit(along, along);
        passed += vec_length(along);
        while (next < passed && count < most) {
            stations[count++] =
                (struct p2_station){vec_mul_add(walk.piece.b, way, next - passed), way};
            next += pitch;
        }
    }
    return count;
}

struct p2_station p2_middle_station(const phys2d_world *world, uint32_t slot)
{
    struct p2_station middle = {p2_piece_at(world, slot, 0).a, {1, 0}};
    walk_along(world, slot, length_of(world, slot) / 2, 0, &middle, 1);
    return middle;
}

size_t p2_belt_studs(const phys2d_world *world, uint32_t slot, double belt, double pitch,
                     struct p2_station studs[P2_MAX_STUDS])
{
    double length = length_of(world, slot);
    pitch = p2_clamp(pitch, length / P2_MAX_STUDS, length);
    double travel = belt * phys2d_world_time(world) / pitch + 0.5;
    return walk_along(world, slot, (travel - floor(travel)) * pitch, pitch, studs, P2_MAX_STUDS);
}
