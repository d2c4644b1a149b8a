#include "step/checkpoint.h"

bool p2_checkpoint_save(struct p2_checkpoint *checkpoint, const phys2d_world *world)
{
    checkpoint->events = world->events.count;
    checkpoint->counters = world->counters;
    if (!P2_RESIZE(checkpoint->outlines, world->moving_outlines))
        return false;
    p2_copy_bytes(checkpoint->outlines.at, world->outlines.at,
                  world->moving_outlines * sizeof *world->outlines.at);
    return P2_COPY(checkpoint->balls, world->balls) &&
           P2_COPY(checkpoint->ball_properties, world->ball_properties) &&
           P2_COPY(checkpoint->links, world->links) &&
           p2_cache_copy(&checkpoint->cache, world->cache) &&
           P2_COPY(checkpoint->sensor_overlaps, world->sensor_overlaps);
}

void p2_checkpoint_restore(struct p2_checkpoint *checkpoint, phys2d_world *world)
{
    p2_copy_bytes(world->outlines.at, checkpoint->outlines.at,
                  world->moving_outlines * sizeof *world->outlines.at);
    P2_SWAP(world->balls, checkpoint->balls);
    P2_SWAP(world->ball_properties, checkpoint->ball_properties);
    P2_SWAP(world->links, checkpoint->links);
    P2_SWAP(*world->cache, checkpoint->cache);
    P2_SWAP(world->sensor_overlaps, checkpoint->sensor_overlaps);
    world->events.count = checkpoint->events;
    world->visits.count = 0;
    world->counters = checkpoint->counters;
}

void p2_checkpoint_free(struct p2_checkpoint *checkpoint)
{
    P2_FREE_ARRAYS(P2_CHECKPOINT_ARRAYS, checkpoint);
    p2_cache_free(&checkpoint->cache);
}
