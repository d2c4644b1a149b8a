#include "impacts/yielding.h"

bool p2_cluster_trusts(const struct p2_cluster *cluster, struct p2_yielding part, double most)
{
    bool trusts = cluster->exact && most > 0;
    for (size_t i = 0; trusts && i < cluster->yielding.count; i++)
        trusts = cluster->yielding.at[i].joint != part.joint ||
                 cluster->yielding.at[i].is_motor != part.is_motor;
    return trusts;
}

/* The rows of a joint follow one another, and that of its motor is the last. */
bool p2_cluster_retract(struct p2_cluster *cluster)
{
    const size_t known = cluster->yielding.count;
    size_t meeting_rows = 0;
    vec sum = {0, 0};
    double capacity = 0;
    EACH_ROW (cluster) {
        meeting_rows += row->meeting != P2_NONE;
        if (row->meeting != P2_NONE)
            continue;
        if (row->is_motor && fabs(row->normal.impulse) > row->capacity)
            cluster->failed |= !P2_PUSH(cluster->yielding, (struct p2_yielding){row->joint, true});
        sum = vec_mul_add(sum, row->direction, row->normal.impulse);
        capacity = row->is_motor ? capacity : row->capacity;
        if (row + 1 < cluster->rows.at + cluster->rows.count && row[1].joint == row->joint)
            continue;
        if (capacity > 0 && vec_length(sum) > capacity)
            cluster->failed |= !P2_PUSH(cluster->yielding, (struct p2_yielding){row->joint, false});
        sum = (vec){0, 0};
        capacity = 0;
    }
    if (cluster->yielding.count == known)
        return false;
    cluster->rows.count = meeting_rows;
    cluster->jointed = false;
    EACH_ROW (cluster)
        row->normal.impulse = row->tangent.impulse = row->least = 0;
    while (cluster->members.count > 1 && !cluster->members.at[cluster->members.count - 1].meets)
        cluster->members.count--;
    EACH_MEMBER (cluster) {
        member->change = (vec){0, 0};
        member->spin_change = 0;
    }
    return true;
}
