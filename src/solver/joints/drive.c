#include "solver/joints/drive.h"

/* The rate at which the gap to a limit may close. */
static double closing(double gap, double scale, double h)
{
    return gap > 0 ? gap / h : p2_mending(gap, scale, 1 / h);
}

static double mobility_of(const struct p2_solver *solver, const struct p2_edge *edge)
{
    const struct p2_coordinate *coordinate = &edge->coordinates.at[edge->coordinates.locked];
    double mobility = 0;
    for (size_t end = 0; end < 2; end++) {
        if (edge->nodes[end] == P2_NONE)
            continue;
        const struct p2_node *node = &solver->mechanisms.nodes.at[edge->nodes[end]];
        mobility += vec_length_squared(coordinate->direction) / node->mass +
                    coordinate->arms[end] * coordinate->arms[end] / node->inertia;
    }
    return mobility;
}

/* The stiffness is explicit, so a free oscillation keeps its energy, unless it is too fast for the
 * substeps. No spring is stiffer than a locked coordinate. */
static struct p2_term spring_term(const struct p2_solver *solver, const struct p2_edge *edge,
                                  double h)
{
    const struct p2_joint *joint = &solver->bodies->world->joints.at[edge->joint];
    double value = edge->coordinates.at[edge->coordinates.locked].value;
    double stiffness = joint->drive.stiffness, limit = edge->weights[edge->coordinates.locked];
    if (joint->slack && (stiffness == 0 || value < 0))
        return (struct p2_term){0};
    double weight = h * joint->drive.damping;
    if (stiffness > 0 && h * h * stiffness * mobility_of(solver, edge) > 1)
        weight += h * h * stiffness / P2_JOINT_MENDING;
    double scale = weight > limit ? limit / weight : 1;
    return (struct p2_term){-h * stiffness * value * scale, weight * scale, -INFINITY,
                            joint->slack ? 0 : INFINITY};
}

void p2_set_terms(struct p2_solver *solver, const struct p2_edge *edge, double h)
{
    const struct p2_joint_drive *drive = &solver->bodies->world->joints.at[edge->joint].drive;
    const struct p2_coordinate *coordinate = &edge->coordinates.at[edge->coordinates.locked];
    struct p2_term *terms = solver->mechanisms.terms.at + edge->terms;
    double weight = edge->weights[edge->coordinates.locked];
    double scale = vec_is_zero(coordinate->direction) ? 1 : edge->size;
    double swing = coordinate->curvature * h / 2, value = coordinate->value;
    terms[P2_SPRING_TERM] = spring_term(solver, edge, h);
    terms[P2_MOTOR_TERM] = terms[P2_MIN_TERM] = terms[P2_MAX_TERM] = (struct p2_term){0};
    if (drive->effort > 0)
        terms[P2_MOTOR_TERM] = (struct p2_term){weight * (drive->speed - swing), weight,
                                                -h * drive->effort, h * drive->effort};
    if (drive->min > -INFINITY)
        terms[P2_MIN_TERM] = (struct p2_term){
            -weight * (swing + closing(value - drive->min, scale, h)), weight, 0, INFINITY};
    if (drive->max < INFINITY)
        terms[P2_MAX_TERM] = (struct p2_term){
            -weight * (swing - closing(drive->max - value, scale, h)), weight, -INFINITY, 0};
}

void p2_sum_terms(const struct p2_solver *solver, struct p2_edge *edge)
{
    const int8_t *bounds = solver->bodies->joints.at[edge->joint].load.bounds;
    double offset = 0, weight = 0;
    for (size_t i = 0; i < P2_JOINT_TERMS; i++) {
        const struct p2_term *term = &solver->mechanisms.terms.at[edge->terms + i];
        offset += bounds[i] == 0 ? term->offset : bounds[i] < 0 ? term->least : term->most;
        weight += bounds[i] == 0 ? term->weight : 0;
    }
    edge->offsets[edge->coordinates.locked] = offset;
    edge->weights[edge->coordinates.locked] = weight;
}

/* No term goes from one bound to the other at once, which could go on for ever. */
bool p2_update_bounds(struct p2_solver *solver, const struct p2_edge *edge, double rate)
{
    int8_t *bounds = solver->bodies->joints.at[edge->joint].load.bounds;
    bool changed = false;
    for (size_t i = 0; i < P2_JOINT_TERMS; i++) {
        const struct p2_term *term = &solver->mechanisms.terms.at[edge->terms + i];
        double impulse = term->offset - term->weight * rate;
        int side = (impulse > term->most) - (impulse < term->least);
        if (term->least == term->most || side == bounds[i])
            continue;
        bounds[i] = (int8_t)(bounds[i] == 0 ? side : 0);
        changed = true;
    }
    return changed;
}
