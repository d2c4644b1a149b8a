#include "geometry/capsule_set.h"

bool p2_capsule_set_build(struct p2_capsule_set *zones)
{
    p2_tree_clear(&zones->tree);
    for (uint32_t i = 0; i < zones->capsules.count; i++)
        if (!p2_tree_add(&zones->tree, p2_capsule_aabb(zones->capsules.at[i]), i))
            return false;
    return p2_tree_build(&zones->tree);
}

bool p2_capsule_set_overlaps(const struct p2_capsule_set *zones, vec centre, double radius)
{
    struct p2_aabb box = p2_segment_aabb(centre, centre, radius);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&zones->tree, box, &cursor)) != P2_NONE;)
        if (p2_capsule_overlaps(zones->capsules.at[i], centre, radius))
            return true;
    return false;
}

void p2_capsule_set_free(struct p2_capsule_set *zones)
{
    P2_FREE(zones->capsules);
    p2_tree_free(&zones->tree);
}
