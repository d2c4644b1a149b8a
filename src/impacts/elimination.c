/* Gauss-Seidel needs as many passes as the ratio of the masses to carry an impact through a light
 * body to a heavy one. So the rows that both push and pull are eliminated: with A their matrix,
 * they are solved by its LDLᵀ factors after every other impulse. A row that is coupled to them by g
 * then has the inverse mass k - gᵀA⁻¹g, its Schur complement, and one contact is exact in one pass.
 */
#include "impacts/elimination.h"

/* The last joint may add three rows past the limit. */
enum { MAX_ROWS = P2_MAX_IMPACT_LINKS + 3 };

struct factors {
    size_t count;
    struct p2_row *rows[MAX_ROWS];
    double lower[MAX_ROWS][MAX_ROWS], pivots[MAX_ROWS];
};

static bool is_two_sided(const struct p2_row *row)
{
    return row->meeting == P2_NONE && !row->pushes_only;
}

static vec direction_of(const struct p2_row *row, const struct p2_axis *axis)
{
    return axis == &row->normal ? row->direction : vec_perp(row->direction);
}

static double coupling(const struct p2_cluster *cluster, const struct p2_row *row,
                       const struct p2_axis *axis, const struct p2_row *other)
{
    double sum = 0, along = vec_dot(direction_of(row, axis), other->direction);
    for (size_t i = 0; i < 3; i++) {
        const struct p2_cluster_member *member = &cluster->members.at[row->members[i]];
        for (size_t k = 0; k < 2; k++)
            if (other->members[k] == row->members[i])
                sum += row->weights[i] * other->weights[k] * along * member->inverse_mass +
                       axis->arms[i] * other->normal.arms[k] * member->inverse_inertia;
    }
    return sum;
}

/* Stores D⁻¹L⁻¹g in `line`, and returns the Schur complement, or 0 if the axis is redundant. */
static double reduce(const struct p2_cluster *cluster, const struct factors *factors,
                     const struct p2_row *row, const struct p2_axis *axis, double line[MAX_ROWS])
{
    double left = axis->inverse_mass;
    for (size_t i = 0; i < factors->count; i++) {
        double value = coupling(cluster, row, axis, factors->rows[i]);
        for (size_t k = 0; k < i; k++)
            value -= factors->lower[i][k] * line[k] * factors->pivots[k];
        line[i] = value / factors->pivots[i];
        left -= value * line[i];
    }
    return left > P2_REDUNDANT_ROW * axis->inverse_mass ? left : 0;
}

static void solve_two_sided(struct p2_cluster *cluster, const struct factors *factors)
{
    double values[MAX_ROWS] = {0};
    for (size_t i = 0; i < factors->count; i++) {
        const struct p2_row *row = factors->rows[i];
        values[i] = p2_speed_left(cluster, row, &row->normal, row->direction);
        for (size_t k = 0; k < i; k++)
            values[i] -= factors->lower[i][k] * values[k];
    }
    for (size_t i = factors->count; i-- > 0;) {
        values[i] /= factors->pivots[i];
        for (size_t k = i + 1; k < factors->count; k++)
            values[i] -= factors->lower[k][i] * values[k];
        p2_cluster_push(cluster, factors->rows[i], values[i]);
    }
}

/* Returns the change that it made to the row's speed. */
static double relax(struct p2_cluster *cluster, const struct factors *factors,
                    const struct p2_row *row, struct p2_axis *axis, double least, double most)
{
    double line[MAX_ROWS], inverse_mass = reduce(cluster, factors, row, axis, line);
    if (inverse_mass == 0)
        return 0;
    vec direction = direction_of(row, axis);
    double wanted = axis->impulse + p2_speed_left(cluster, row, axis, direction) / inverse_mass;
    double impulse = p2_clamp(wanted, least, most) - axis->impulse;
    p2_push_axis(cluster, row, axis, direction, impulse);
    solve_two_sided(cluster, factors);
    return fabs(impulse) * inverse_mass;
}

void p2_cluster_solve_jointed(struct p2_cluster *cluster, unsigned kinds)
{
    struct factors factors = {0};
    EACH_ROW (cluster) {
        if (!is_two_sided(row) || factors.count == MAX_ROWS)
            continue;
        double pivot = reduce(cluster, &factors, row, &row->normal, factors.lower[factors.count]);
        factors.rows[factors.count] = row;
        factors.pivots[factors.count] = pivot;
        if (pivot > 0)
            factors.count++;
    }
    solve_two_sided(cluster, &factors);

    struct p2_progress progress = {0};
    for (size_t pass = 0; pass < P2_IMPACT_WORK / cluster->rows.count + P2_ROUGH_PASSES; pass++) {
        double change = 0;
        EACH_ROW (cluster) {
            double grip = row->friction * row->normal.impulse;
            if ((kinds & P2_FRICTION_ROWS) && row->friction > 0)
                change += relax(cluster, &factors, row, &row->tangent, -grip, grip);
            if (row->meeting == P2_NONE ? row->pushes_only : kinds & P2_CONTACT_ROWS)
                change += relax(cluster, &factors, row, &row->normal, row->least, INFINITY);
        }
        if (p2_has_ended(&progress, change, P2_NOISE))
            return;
    }
}
