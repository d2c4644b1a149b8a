#include "impacts/yielding.h"

bool p2_cluster_trusts(const struct p2_cluster *cluster, struct p2_yielding part, double most)
{
    bool trusts = (cluster->exact || (cluster->easing && !part.is_motor)) && most > 0;
    for (size_t i = 0; trusts && i < cluster->yielding.count; i++)
        trusts = cluster->yielding.at[i].joint != part.joint ||
                 cluster->yielding.at[i].is_motor != part.is_motor;
    return trusts;
}

/* Whether rigid rows have left a point closing, with no impulse that could stop it. */
static bool is_locked(const struct p2_cluster *cluster)
{
    double fastest = 0, left = 0;
    EACH_ROW (cluster) {
        fastest = p2_max(fastest, fabs(row->normal.speed));
        if (row->meeting != P2_NONE && row->normal.impulse == 0)
            left = p2_max(left, p2_speed_left(cluster, row, &row->normal, row->direction));
    }
    return left > P2_SLOP * fastest;
}

/* What a row adds to the load on its joint. A link counts its tension alone. */
static vec load_of(const struct p2_cluster *cluster, const struct p2_row *row)
{
    const uint8_t kind = cluster->bodies->world->bodies.at[row->joint].kind;
    const bool idle = (kind == PHYS2D_LINK || kind == P2_ANCHORED_LINK) && !row->pushes_only &&
                      row->normal.impulse > 0;
    return vec_scale(row->direction, idle ? 0 : row->normal.impulse);
}

double p2_contact_impulse(const struct p2_cluster *cluster)
{
    double sum = 0;
    EACH_ROW (cluster)
        sum += row->meeting != P2_NONE ? row->normal.impulse : 0;
    return sum;
}

static void distrust(struct p2_cluster *cluster, const struct p2_row *row, bool is_motor)
{
    if (is_motor && cluster->rigid_impulse == 0)
        cluster->rigid_impulse = is_locked(cluster) ? INFINITY : p2_contact_impulse(cluster);
    cluster->failed |= !P2_PUSH(cluster->yielding, (struct p2_yielding){row->joint, is_motor});
}

/* The rows of a joint follow one another, and that of its motor is the last. */
static void distrust_overloaded(struct p2_cluster *cluster)
{
    vec sum = {0, 0};
    double capacity = 0;
    EACH_ROW (cluster) {
        if (row->meeting != P2_NONE)
            continue;
        if (row->is_motor && (fabs(row->normal.impulse) > row->capacity || is_locked(cluster)))
            distrust(cluster, row, true);
        sum = vec_add(sum, load_of(cluster, row));
        capacity = row->is_motor ? capacity : row->capacity;
        if (row + 1 < cluster->rows.at + cluster->rows.count && row[1].joint == row->joint)
            continue;
        if (capacity > 0 && vec_length(sum) > capacity)
            distrust(cluster, row, false);
        sum = (vec){0, 0};
        capacity = 0;
    }
}

bool p2_cluster_retract(struct p2_cluster *cluster)
{
    const size_t known = cluster->yielding.count;
    distrust_overloaded(cluster);
    if (cluster->yielding.count == known)
        return false;
    while (cluster->rows.count > 0 && cluster->rows.at[cluster->rows.count - 1].meeting == P2_NONE)
        cluster->rows.count--;
    cluster->jointed = false;
    while (cluster->members.count > 1 && !cluster->members.at[cluster->members.count - 1].meets)
        cluster->members.count--;
    p2_cluster_clear(cluster);
    return true;
}

void p2_charge_motors(const struct p2_cluster *cluster, double time)
{
    const phys2d_world *world = cluster->bodies->world;
    EACH_ROW (cluster) {
        if (!row->is_motor)
            continue;
        const uint32_t joint = world->bodies.at[row->joint].index;
        double *until = &cluster->bodies->joints.at[joint].busy_until;
        *until =
            p2_max(*until, time) + fabs(row->normal.impulse) / world->joints.at[joint].drive.effort;
    }
}
