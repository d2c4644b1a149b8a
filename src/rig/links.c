/* Links and springs, which are the distance joints.
 *
 * With n the direction of a link, L its length and Δv the velocity of b less that of a, a rigid
 * link's impulse λ over a substep h must give
 *     n·Δv + (Δv across)² h/2L + recovery × excess = give × λ.
 * The second term is the length that swinging adds, so with it the substep is the RATTLE method and
 * a pendulum keeps its energy. `give` is tiny, and lets a taut or over-braced chain be solved. */
#include "rig/state.h"

/* The give of a link, as a fraction of its balls' inverse masses. It may have to bear the heaviest
 * body, so it is held under that one's inverse mass, down to the second share. */
#define GIVE 1e-4
#define MIN_GIVE 1e-8

/* The stretch that the rate of substeps aims to stay under, and the most that is mended. */
#define ROPE_TOLERANCE 3e-3
#define STRUT_TOLERANCE 3e-4 /* between balls that are no knots, as in a truss */
#define MAX_STRETCH 0.1

/* Where the rate cannot rise, balls get the inertia to keep within about this stretch. */
#define BORNE_STRETCH 0.01

/* Swinging may add at most this fraction of the length in a substep. Nothing is added for a ball
 * whose sideways ringing turns by more than the root of RINGING in a substep, which would feed on
 * it. */
#define MAX_SWING 0.02
#define RINGING 0.01

/* Substeps for each radian of a ball's ringing: under tension, and on a spring, where it shows. */
#define TENSION_STEPS 1.5
#define SPRING_STEPS 16.0

/* A rigid link meets any jerk with a force that grows without end as substeps shorten. So what
 * snaps it is its tension averaged over this time, s. */
#define SNAP_TIME 0.004

/* Less of a rise in stiffness than this factor is only the limit on work wavering. */
#define MIN_STIFFENING 1.1

/* A chain loses at most this many links in a substep. */
enum { MAX_SNAPS = 4 };

/* Shorter than this, m, a link has no direction. */
#define NO_LENGTH 1e-12

/* The square of the fastest that a spring's balls can ring, 1/s². */
static double spring_ringing(const struct p2_rig *rig, const struct row *row)
{
    const struct body *a = &rig->bodies.at[row->a_body], *b = &rig->bodies.at[row->b_body];
    return p2_max(a->springs * a->inverse_mass, b->springs * b->inverse_mass);
}

/* Returns the stretch, in tolerances. */
static double measure(const struct point *points, struct motion *motions, struct row *row)
{
    vec along = vec_sub(points[row->b].position, points[row->a].position);
    double length = vec_length(along), inverse = length > NO_LENGTH ? 1 / length : 0;
    row->direction = length > NO_LENGTH ? vec_scale(along, inverse) : (vec){1, 0};
    row->inverse_length = inverse;
    row->excess = length - row->length;
    double load = fabs(row->tension) * inverse;
    struct motion *a = &motions[row->a_body], *b = &motions[row->b_body];
    a->load += load;
    b->load += load;
    double pressure = row->mean * inverse * (1 / BORNE_STRETCH);
    a->pressure = p2_max(a->pressure, pressure);
    b->pressure = p2_max(b->pressure, pressure);
    bool strut = a->inverse_inertia > 0 && b->inverse_inertia > 0;
    return fabs(row->excess) * inverse * (strut ? 1 / STRUT_TOLERANCE : 1 / ROPE_TOLERANCE);
}

void p2_rig_measure_links(struct p2_rig *rig)
{
    struct motion *motions = rig->motions.at;
    for (uint32_t i = 0; i < rig->ball_end; i++)
        motions[i].load = 0;
    double stretch = 0, ringing = 0;
    for (uint32_t i = 0; i < rig->chain_end; i++)
        if (!rig->rows.at[i].gone)
            stretch = p2_max(stretch, measure(rig->points.at, motions, &rig->rows.at[i]));
    for (uint32_t i = rig->chain_end; i < rig->rows.count; i++) {
        if (!rig->rows.at[i].gone)
            measure(rig->points.at, motions, &rig->rows.at[i]);
        ringing =
            p2_max(ringing, SPRING_STEPS * SPRING_STEPS * spring_ringing(rig, &rig->rows.at[i]));
    }
    for (uint32_t i = 1; i < rig->ball_end; i++)
        ringing = p2_max(ringing,
                         TENSION_STEPS * TENSION_STEPS * motions[i].load * motions[i].inverse_mass);
    rig->demand = p2_max(rig->demand, sqrt(ringing));
    rig->fault = p2_max(rig->fault, stretch);
}

static inline void pull(struct motion *motions, const struct row *row, double impulse)
{
    struct motion *a = &motions[row->a_body], *b = &motions[row->b_body];
    a->velocity = vec_mul_add(a->velocity, row->direction, impulse * a->inverse_mass);
    b->velocity = vec_mul_add(b->velocity, row->direction, -impulse * b->inverse_mass);
}

static vec parting(const struct motion *motions, const struct row *row)
{
    return vec_sub(motions[row->b_body].velocity, motions[row->a_body].velocity);
}

/* Shorter substeps are stiffer, and would fling back what stretched under longer ones. The stretch
 * that they would not have let happen becomes slack instead. */
static void forgive(struct p2_rig *rig)
{
    for (uint32_t i = 0; i < rig->chain_end; i++) {
        struct row *row = &rig->rows.at[i];
        double slack = row->excess * (1 - 1 / rig->step_context.stiffening);
        row->length += slack;
        row->excess -= slack;
    }
}

void p2_rig_warm_links(struct p2_rig *rig)
{
    if (rig->step_context.stiffening > MIN_STIFFENING)
        forgive(rig);
    double warmth = p2_step_warmth(&rig->step_context), kept = 1 - p2_step_leak(&rig->step_context);
    for (size_t i = 0; i < rig->rows.count; i++) {
        struct row *row = &rig->rows.at[i];
        row->impulse = row->tension * warmth;
        row->tension *= kept;
        pull(rig->motions.at, row, row->impulse);
    }
}

static double give_of(double inverse_mass, double least_inverse_mass)
{
    double give = p2_clamp(least_inverse_mass, MIN_GIVE * inverse_mass, GIVE * inverse_mass);
    return p2_max(give, GIVE * least_inverse_mass);
}

/* What a rigid link needs mended besides its rate of stretch, m/s. */
static double bias_of(const struct step_context *step_context, const struct row *row,
                      const struct motion *a, const struct motion *b)
{
    double dt = step_context->dt, most = MAX_STRETCH * row->length;
    double across =
        vec_cross(row->direction, vec_sub(b->velocity, a->velocity)) * row->inverse_length * dt;
    double ringing = dt * dt * p2_max(a->load * a->inverse_mass, b->load * b->inverse_mass);
    double swing = ringing < RINGING ? p2_min(across * across / 2, MAX_SWING) : 0;
    return swing * row->length * step_context->inverse_dt +
           step_context->recovery * p2_clamp(row->excess, -most, most);
}

/* Leaves in each row's `value` the change of impulse that the chain from `first` calls for, and
 * returns where the chain ends. This is Gaussian elimination: neighbours are coupled through the
 * ball that they share. */
static uint32_t eliminate(struct p2_rig *rig, uint32_t first, bool biased)
{
    struct row *rows = rig->rows.at;
    const struct motion *motions = rig->motions.at;
    const struct step_context step_context = rig->step_context;
    double period = p2_step_period(&step_context), least = rig->least_inverse_mass;
    double pivot = 0, value = 0;
    vec direction = {0, 0};
    uint32_t end = first;
    do {
        struct row *row = &rows[end];
        const struct motion *a = &motions[row->a_body], *b = &motions[row->b_body];
        double give = give_of(a->inverse_mass + b->inverse_mass, least);
        double error = vec_dot(row->direction, parting(motions, row));
        if (biased)
            error += bias_of(&step_context, row, a, b) - give * row->tension * period;
        double coupling = a->inverse_mass * vec_dot(direction, row->direction);
        double diagonal = a->inverse_mass + b->inverse_mass + give;
        row->coupling = coupling * pivot;
        value = error + row->coupling * value;
        pivot = 1 / (diagonal - coupling * coupling * pivot);
        row->value = value * pivot;
        direction = row->direction;
    } while (++end < rig->chain_end && rows[end].joined);

    for (uint32_t i = end - 1; i > first; i--)
        rows[i - 1].value += rows[i].coupling * rows[i].value;
    return end;
}

/* What a link will have felt once it has taken its `value`. */
static double felt_after(const struct p2_rig *rig, const struct row *row)
{
    const struct link *link = &rig->links.at[row->link];
    double tension = row->tension + row->value / p2_step_period(&rig->step_context);
    double fraction = link->source->stiffness > 0 ? 1 : p2_min(rig->step_context.dt / SNAP_TIME, 1);
    return link->filtered_tension + fraction * (tension - link->filtered_tension);
}

/* Snaps the most overloaded link of a run, if any is, before it takes the load. */
static bool snap_worst(struct p2_rig *rig, uint32_t first, uint32_t end)
{
    const struct row *worst = NULL;
    double overload = 1;
    for (const struct row *row = &rig->rows.at[first]; first < end; first++, row++) {
        double strength = rig->links.at[row->link].source->strength;
        if (strength > 0 && !row->gone && felt_after(rig, row) > overload * strength) {
            overload = felt_after(rig, row) / strength;
            worst = row;
        }
    }
    if (!worst)
        return false;

    const struct p2_link *link = rig->links.at[worst->link].source;
    vec sum = vec_add(rig->points.at[worst->a].position, rig->points.at[worst->b].position);
    p2_rig_got(rig,
               p2_event_add(rig->world, PHYS2D_SNAP, rig->slice.start + rig->step_context.now,
                            link->a, link->body, vec_scale(sum, 0.5), link->strength * SNAP_TIME));
    pull(rig->motions.at, worst, -worst->impulse);
    p2_rig_drop_link(rig, worst->link);
    return true;
}

/* The first two change a link's tension, and the first its means too. The last does neither. */
enum pass { FIRST_PASS, SECOND_PASS, SIDE_PASS };

static void apply(struct p2_rig *rig, uint32_t first, uint32_t end, enum pass pass)
{
    const struct step_context step_context = rig->step_context;
    double per_second = pass == SIDE_PASS ? 0 : 1 / p2_step_period(&step_context);
    for (uint32_t i = first; i < end; i++) {
        struct row *row = &rig->rows.at[i];
        pull(rig->motions.at, row, row->value);
        if (pass == FIRST_PASS && rig->breakable)
            rig->links.at[row->link].filtered_tension = felt_after(rig, row);
        row->impulse += row->value;
        row->tension += row->value * per_second;
        if (pass == FIRST_PASS)
            row->mean = p2_step_mean(&step_context, row->mean, fabs(row->tension));
    }
}

/* The impulse is kick × (stiffness × excess + damping × the rate of stretch after it). Stiffness is
 * taken as it stands, which keeps the energy. A spring too stiff for the substeps is damped until
 * it creeps to its length as a rigid link does. */
static void weigh_spring(struct p2_rig *rig, uint32_t index)
{
    struct row *row = &rig->rows.at[index];
    const struct p2_link *link = rig->links.at[row->link].source;
    const struct motion *motions = rig->motions.at;
    double kick = rig->step_context.kick, dt = rig->step_context.dt, damping = link->damping;
    if (dt * dt * spring_ringing(rig, row) > 1)
        damping = p2_max(damping, link->stiffness / p2_rig_recovery(dt));

    double inverse_mass = motions[row->a_body].inverse_mass + motions[row->b_body].inverse_mass;
    double force =
        link->stiffness * row->excess + damping * vec_dot(row->direction, parting(motions, row));
    row->value =
        row->gone ? 0 : (kick * force - row->impulse) / (1 + kick * damping * inverse_mass);
}

/* Leaves the changes of impulse in the chain or spring from `first`, and returns its end. */
static uint32_t weigh(struct p2_rig *rig, uint32_t first)
{
    if (first < rig->chain_end)
        return eliminate(rig, first, !rig->step_context.closing);
    weigh_spring(rig, first);
    return first + 1;
}

static uint32_t solve(struct p2_rig *rig, uint32_t first, enum pass pass)
{
    uint32_t end = weigh(rig, first);
    pass = rig->step_context.closing ? SIDE_PASS : pass;
    for (int i = 0;
         pass == FIRST_PASS && rig->breakable && i < MAX_SNAPS && snap_worst(rig, first, end); i++)
        weigh(rig, first);
    apply(rig, first, end, pass);
    return end;
}

void p2_rig_solve_links(struct p2_rig *rig)
{
    for (uint32_t i = rig->chain_end; i < rig->rows.count; i++)
        solve(rig, i, FIRST_PASS);
    for (uint32_t first = 0; first < rig->chain_end;)
        first = solve(rig, first, FIRST_PASS);
}

void p2_rig_solve_hub_links(struct p2_rig *rig)
{
    const p2_indices *list = &rig->hub_chains;
    for (size_t i = list->count; i-- > 0;)
        if (list->at[i] < rig->chain_end)
            solve(rig, list->at[i], SECOND_PASS);
    for (size_t i = list->count; i-- > 0 && list->at[i] >= rig->chain_end;)
        solve(rig, list->at[i], SECOND_PASS);
}

void p2_rig_keep_lengths(struct p2_rig *rig)
{
    for (uint32_t first = 0, end; first < rig->chain_end; first = end) {
        end = eliminate(rig, first, false);
        apply(rig, first, end, SIDE_PASS);
    }
}
