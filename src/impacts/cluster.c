#include "impacts/cluster.h"
#include "impacts/joint_rows.h"
#include "impacts/yielding.h"

bool p2_cluster_reset(struct p2_cluster *cluster, struct p2_bodies *bodies)
{
    cluster->bodies = bodies;
    cluster->exact = cluster->bearing = cluster->at_limit = cluster->jointed = cluster->easing =
        false;
    cluster->rigid_impulse = 0;
    cluster->members.count = cluster->rows.count = cluster->yielding.count = 0;
    cluster->failed =
        !P2_PUSH(cluster->members, (struct p2_cluster_member){.body = bodies->ground}) ||
        !P2_RESERVE(cluster->member_of, bodies->ground);
    while (!cluster->failed && cluster->member_of.count < bodies->ground)
        cluster->member_of.at[cluster->member_of.count++] = 0;
    return !cluster->failed;
}

bool p2_cluster_has(const struct p2_cluster *cluster, uint32_t body)
{
    uint32_t index = cluster->member_of.at[body];
    return index < cluster->members.count && cluster->members.at[index].body == body;
}

uint32_t p2_cluster_include(struct p2_cluster *cluster, uint32_t body)
{
    if (!p2_is_movable(cluster->bodies, body))
        return 0;
    if (p2_cluster_has(cluster, body))
        return cluster->member_of.at[body];
    struct p2_properties own = p2_properties_of(cluster->bodies, body);
    cluster->failed |= !P2_PUSH(cluster->members,
                                (struct p2_cluster_member){.body = body,
                                                           .inverse_mass = own.inverse_mass,
                                                           .inverse_inertia = own.inverse_inertia});
    return cluster->member_of.at[body] = cluster->failed ? 0 : (uint32_t)cluster->members.count - 1;
}

struct p2_row *p2_cluster_add(struct p2_cluster *cluster, const struct p2_pair *pair,
                              const struct p2_point *point)
{
    struct p2_row row = {.direction = point->normal, .friction = pair->friction, .point = *point};
    for (size_t i = 0; i < 3; i++) {
        row.members[i] = p2_cluster_include(cluster, pair->bodies[i]);
        const struct p2_cluster_member *member = &cluster->members.at[row.members[i]];
        double weight = row.weights[i] = point->weights[i];
        double normal = row.normal.arms[i] =
            p2_is_ball(cluster->bodies, member->body)
                ? 0
                : weight * vec_cross(point->arms[i], point->normal);
        double tangent = row.tangent.arms[i] = weight * vec_dot(point->arms[i], point->normal);
        row.normal.inverse_mass +=
            weight * weight * member->inverse_mass + normal * normal * member->inverse_inertia;
        row.tangent.inverse_mass +=
            weight * weight * member->inverse_mass + tangent * tangent * member->inverse_inertia;
    }
    if (!(row.normal.inverse_mass > 0))
        return NULL;
    cluster->failed |= !P2_PUSH(cluster->rows, row);
    return cluster->failed ? NULL : &cluster->rows.at[cluster->rows.count - 1];
}

double p2_cluster_leverage(const struct p2_cluster *cluster, const struct p2_row *row)
{
    double at_rims = 0;
    for (size_t i = 0; i < 2; i++) {
        const uint32_t body = cluster->members.at[row->members[i]].body;
        const struct p2_properties own = p2_properties_of(cluster->bodies, body);
        if (p2_flags_of(cluster->bodies, body) & P2_PIVOTED)
            at_rims += own.inverse_inertia * own.extent * own.extent;
    }
    return at_rims > 0 ? sqrt(row->normal.inverse_mass / at_rims) : INFINITY;
}

static void add_link(struct p2_cluster *cluster, uint32_t index, double time)
{
    const struct p2_bodies *bodies = cluster->bodies;
    const struct p2_link_state *link = &bodies->links.at[index];
    const struct p2_link *source = &bodies->world->links.at[index];
    const double spare =
        link->breakable ? source->strength - bodies->link_records.at[index].filtered : 0;
    if (link->snapped || link->springy ||
        (link->breakable &&
         !p2_cluster_trusts(cluster, (struct p2_yielding){source->body, false}, spare)))
        return;
    vec along = vec_sub(p2_path_at(bodies, link->b, time).position,
                        p2_path_at(bodies, link->a, time).position);
    if (source->pulls_only && vec_length(along) < source->length * (1 - P2_SLOP))
        return;
    along = vec_scale(along, source->pulls_only ? -1 : 1);
    struct p2_pair pair = {.bodies = {link->a, link->b, bodies->ground}};
    struct p2_row *row = p2_cluster_add(
        cluster, &pair,
        &(struct p2_point){.normal = vec_unit(along, (vec){1, 0}), .weights = {-1, 1, 0}});
    if (row) {
        row->pushes_only = source->pulls_only;
        row->least = source->pulls_only ? 0 : -INFINITY;
        row->meeting = P2_NONE;
        row->joint = source->body;
        row->capacity = spare * P2_SNAP_TIME;
    }
}

/* A breadth-first search, in which a link is added by the earlier of its two members. */
void p2_cluster_add_links(struct p2_cluster *cluster, double time, size_t count)
{
    const struct p2_bodies *bodies = cluster->bodies;
    size_t most = cluster->rows.count + count;
    EACH_MEMBER (cluster)
        member->meets = true;
    for (size_t i = 1; !cluster->failed && i < cluster->members.count && cluster->rows.count < most;
         i++) {
        uint32_t ball = cluster->members.at[i].body;
        for (struct p2_range links = p2_links_of(bodies, ball);
             links.first < links.end && cluster->rows.count < most; links.first++) {
            uint32_t index = bodies->links_by_ball.at[links.first];
            const struct p2_link_state *link = &bodies->links.at[index];
            uint32_t other = link->a == ball ? link->b : link->a;
            bool added = p2_cluster_has(cluster, other) && cluster->member_of.at[other] < i;
            if (!added)
                add_link(cluster, index, time);
        }
        if (bodies->joints.count > 0)
            p2_cluster_add_joints(cluster, i, time, most);
    }
}

void p2_cluster_clear(struct p2_cluster *cluster)
{
    for (size_t i = 0; i < cluster->members.count; i++) {
        cluster->members.at[i].change = (vec){0, 0};
        cluster->members.at[i].spin_change = 0;
    }
    EACH_ROW (cluster) {
        row->normal.impulse = row->tangent.impulse = 0;
        row->least = row->meeting == P2_NONE && !row->pushes_only ? -INFINITY : 0;
    }
}

void p2_cluster_push(struct p2_cluster *cluster, struct p2_row *row, double impulse)
{
    p2_push_axis(cluster, row, &row->normal, row->direction, impulse);
}

void p2_cluster_scale(struct p2_cluster *cluster, struct p2_row *row, double scale)
{
    p2_push_axis(cluster, row, &row->normal, row->direction, (scale - 1) * row->normal.impulse);
    p2_push_axis(cluster, row, &row->tangent, vec_perp(row->direction),
                 (scale - 1) * row->tangent.impulse);
}

/* The impulse that an axis is to gain, given the speed that is left along it. */
P2_INLINE double gain_of(const struct p2_axis *axis, double speed, double least, double most)
{
    const double wanted = axis->impulse + (speed - axis->softness * axis->impulse) *
                                              (1 / (axis->inverse_mass + axis->softness));
    return p2_clamp(wanted, least, most) - axis->impulse;
}

/* Returns the change that it made to the row's speed. */
P2_INLINE double relax_normal(struct p2_cluster *cluster, struct p2_row *row)
{
    const double speed = p2_speed_left(cluster, row, &row->normal, row->direction),
                 impulse = gain_of(&row->normal, speed, row->least, INFINITY);
    p2_push_axis(cluster, row, &row->normal, row->direction, impulse);
    return fabs(impulse) * row->normal.inverse_mass;
}

/* The same for friction and then the normal. The `coupling` is the normal speed that a unit of
 * friction cancels, which lets both impulses be applied at once. */
P2_INLINE double relax_both(struct p2_cluster *cluster, struct p2_row *row)
{
    const double grip = row->friction * row->normal.impulse;
    const vec across = vec_perp(row->direction);
    double coupling = 0;
    P2_EACH_SIDE(row, i)
    coupling += row->normal.arms[i] * row->tangent.arms[i] *
                cluster->members.at[row->members[i]].inverse_inertia;
    const double tangent = gain_of(&row->tangent,
                                   p2_speed_left(cluster, row, &row->tangent, across), -grip, grip),
                 normal = gain_of(&row->normal,
                                  p2_speed_left(cluster, row, &row->normal, row->direction) -
                                      coupling * tangent,
                                  row->least, INFINITY);
    row->tangent.impulse += tangent;
    row->normal.impulse += normal;
    const p2_axes impulse = p2_axes_of(across) * tangent + p2_axes_of(row->direction) * normal;
    P2_EACH_SIDE(row, i)
    {
        struct p2_cluster_member *member = &cluster->members.at[row->members[i]];
        member->change = p2_vec_of(p2_axes_of(member->change) +
                                   impulse * (row->weights[i] * member->inverse_mass));
        member->spin_change += (row->tangent.arms[i] * member->inverse_inertia) * tangent +
                               (row->normal.arms[i] * member->inverse_inertia) * normal;
    }
    return fabs(tangent) * row->tangent.inverse_mass + fabs(normal) * row->normal.inverse_mass;
}

/* A cluster of many rows gets fewer passes, and leaves the rest to later events. Depenetration
 * needs more than a soft meeting, or easing one pair of a column apart would crush the next. */
void p2_cluster_solve(struct p2_cluster *cluster, unsigned kinds)
{
    size_t count = cluster->rows.count;
    size_t passes =
        P2_ROUGH_PASSES + (cluster->exact || cluster->bearing ? (size_t)P2_IMPACT_WORK / count
                           : cluster->easing                  ? P2_ROUGH_PASSES
                                                              : 0);
    if (count == 1 && !(kinds & P2_FRICTION_ROWS))
        passes = 1;
    struct p2_progress progress = {0};
    for (size_t pass = 0; pass < passes; pass++) {
        double change = 0;
        EACH_ROW (cluster) {
            if ((kinds & P2_FRICTION_ROWS) && row->friction > 0 && row->tangent.inverse_mass > 0)
                change += relax_both(cluster, row);
            else if (kinds & (row->meeting == P2_NONE ? P2_LINK_ROWS : P2_CONTACT_ROWS))
                change += relax_normal(cluster, row);
        }
        if (p2_has_ended(&progress, change,
                         cluster->bearing && !cluster->exact ? P2_BEARING_RESIDUE : 1e-14))
            return;
    }
}
