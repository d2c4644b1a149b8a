/* Links and springs.
 *
 * With n the direction of a link, L its length and Δv the velocity of b less that of a, a rigid
 * link's impulse λ over a substep h must give
 *     n·Δv + (Δv across)² h/2L + recovery × excess = give × λ.
 * The second term is the length that swinging adds, so with it the substep is the RATTLE method and
 * a pendulum keeps its energy. `give` is tiny, and lets a taut or over-braced thread be solved. */
#include "rig/state.h"

/* The give of a link, as a share of its balls' inverse masses. It may have to bear the heaviest
 * body, so it is held under that one's inverse mass, down to the second share. */
#define GIVE 1e-4
#define LEAST_GIVE 1e-8

/* The stretch that the rate of substeps aims to stay under, and the most that is mended. */
#define ROPE_TOLERANCE 3e-3
#define STRUT_TOLERANCE 3e-4 /* between balls that are no knots, as in a truss */
#define MOST_STRETCH 0.1

/* Where the rate cannot rise, balls get the inertia to keep within about this stretch. */
#define BORNE_STRETCH 0.01

/* Swinging may add at most this share of the length in a substep. Nothing is added for a ball whose
 * sideways ringing turns by more than the root of RINGING in a substep, which would feed on it. */
#define MOST_SWING 0.02
#define RINGING 0.01

/* Substeps for each radian of a ball's ringing: under tension, and on a spring, where it shows. */
#define TENSION_STEPS 1.5
#define SPRING_STEPS 16.0

/* A rigid link meets any jerk with a force that grows without end as substeps shorten. So what
 * snaps it is its tension averaged over this time, s. */
#define SNAP_TIME 0.004

/* Less of a rise in stiffness than this factor is only the limit on work wavering. */
#define LEAST_STIFFENING 1.1

/* A thread loses at most this many links in a substep. */
enum { MOST_SNAPS = 4 };

/* Shorter than this, m, a link has no direction. */
#define NO_LENGTH 1e-12

/* The square of the fastest that a spring's balls can ring, 1/s². */
static double spring_ringing(const struct p2_rig *rig, const struct strand *strand)
{
    const struct body *a = &rig->bodies.at[strand->a_body], *b = &rig->bodies.at[strand->b_body];
    return p2_max(a->springs * a->inverse_mass, b->springs * b->inverse_mass);
}

/* Returns the stretch, in tolerances. */
static double measure(const struct point *points, struct motion *motions, struct strand *strand)
{
    vec along = vec_sub(points[strand->b].position, points[strand->a].position);
    double length = vec_length(along), inverse = length > NO_LENGTH ? 1 / length : 0;
    strand->direction = length > NO_LENGTH ? vec_scale(along, inverse) : (vec){1, 0};
    strand->inverse_length = inverse;
    strand->excess = length - strand->length;
    double load = fabs(strand->tension) * inverse;
    struct motion *a = &motions[strand->a_body], *b = &motions[strand->b_body];
    a->load += load;
    b->load += load;
    double pressure = strand->usual * inverse * (1 / BORNE_STRETCH);
    a->pressure = p2_max(a->pressure, pressure);
    b->pressure = p2_max(b->pressure, pressure);
    bool strut = a->inverse_inertia > 0 && b->inverse_inertia > 0;
    return fabs(strand->excess) * inverse * (strut ? 1 / STRUT_TOLERANCE : 1 / ROPE_TOLERANCE);
}

void p2_rig_measure_links(struct p2_rig *rig)
{
    struct motion *motions = rig->motions.at;
    for (uint32_t i = 0; i < rig->ball_end; i++)
        motions[i].load = 0;
    double stretch = 0, ringing = 0;
    for (uint32_t i = 0; i < rig->thread_end; i++)
        if (!rig->strands.at[i].gone)
            stretch = p2_max(stretch, measure(rig->points.at, motions, &rig->strands.at[i]));
    for (uint32_t i = rig->thread_end; i < rig->strands.count; i++) {
        if (!rig->strands.at[i].gone)
            measure(rig->points.at, motions, &rig->strands.at[i]);
        ringing =
            p2_max(ringing, SPRING_STEPS * SPRING_STEPS * spring_ringing(rig, &rig->strands.at[i]));
    }
    for (uint32_t i = 1; i < rig->ball_end; i++)
        ringing = p2_max(ringing,
                         TENSION_STEPS * TENSION_STEPS * motions[i].load * motions[i].inverse_mass);
    rig->demand = p2_max(rig->demand, sqrt(ringing));
    rig->fault = p2_max(rig->fault, stretch);
}

static inline void pull(struct motion *motions, const struct strand *strand, double impulse)
{
    struct motion *a = &motions[strand->a_body], *b = &motions[strand->b_body];
    a->velocity = vec_step(a->velocity, strand->direction, impulse * a->inverse_mass);
    b->velocity = vec_step(b->velocity, strand->direction, -impulse * b->inverse_mass);
}

static vec parting(const struct motion *motions, const struct strand *strand)
{
    return vec_sub(motions[strand->b_body].velocity, motions[strand->a_body].velocity);
}

/* Shorter substeps are stiffer, and would fling back what stretched under longer ones. The stretch
 * that they would not have let happen becomes slack instead. */
static void forgive(struct p2_rig *rig)
{
    for (uint32_t i = 0; i < rig->thread_end; i++) {
        struct strand *strand = &rig->strands.at[i];
        double slack = strand->excess * (1 - 1 / rig->beat.stiffening);
        strand->length += slack;
        strand->excess -= slack;
    }
}

void p2_rig_warm_links(struct p2_rig *rig)
{
    if (rig->beat.stiffening > LEAST_STIFFENING)
        forgive(rig);
    double warmth = p2_beat_warmth(&rig->beat), kept = 1 - p2_beat_leak(&rig->beat);
    for (size_t i = 0; i < rig->strands.count; i++) {
        struct strand *strand = &rig->strands.at[i];
        strand->impulse = strand->tension * warmth;
        strand->tension *= kept;
        pull(rig->motions.at, strand, strand->impulse);
    }
}

static double give_of(double inverse_mass, double least_inverse_mass)
{
    double give = p2_clamp(least_inverse_mass, LEAST_GIVE * inverse_mass, GIVE * inverse_mass);
    return p2_max(give, GIVE * least_inverse_mass);
}

/* What a rigid link needs mended besides its rate of stretch, m/s. */
static double bias_of(const struct beat *beat, const struct strand *strand, const struct motion *a,
                      const struct motion *b)
{
    double span = beat->span, most = MOST_STRETCH * strand->length;
    double across = vec_cross(strand->direction, vec_sub(b->velocity, a->velocity)) *
                    strand->inverse_length * span;
    double ringing = span * span * p2_max(a->load * a->inverse_mass, b->load * b->inverse_mass);
    double swing = ringing < RINGING ? p2_min(across * across / 2, MOST_SWING) : 0;
    return swing * strand->length * beat->inverse_span +
           beat->recovery * p2_clamp(strand->excess, -most, most);
}

/* Leaves in each strand's `value` the change of impulse that the thread from `first` calls for, and
 * returns where the thread ends. This is Gaussian elimination: neighbours are coupled through the
 * ball that they share. */
static uint32_t eliminate(struct p2_rig *rig, uint32_t first, bool biased)
{
    struct strand *strands = rig->strands.at;
    const struct motion *motions = rig->motions.at;
    const struct beat beat = rig->beat;
    double period = p2_beat_period(&beat), least = rig->least_inverse_mass;
    double pivot = 0, value = 0;
    vec direction = {0, 0};
    uint32_t end = first;
    do {
        struct strand *strand = &strands[end];
        const struct motion *a = &motions[strand->a_body], *b = &motions[strand->b_body];
        double give = give_of(a->inverse_mass + b->inverse_mass, least);
        double error = vec_dot(strand->direction, parting(motions, strand));
        if (biased)
            error += bias_of(&beat, strand, a, b) - give * strand->tension * period;
        double coupling = a->inverse_mass * vec_dot(direction, strand->direction);
        double diagonal = a->inverse_mass + b->inverse_mass + give;
        strand->coupling = coupling * pivot;
        value = error + strand->coupling * value;
        pivot = 1 / (diagonal - coupling * coupling * pivot);
        strand->value = value * pivot;
        direction = strand->direction;
    } while (++end < rig->thread_end && strands[end].joined);

    for (uint32_t i = end - 1; i > first; i--)
        strands[i - 1].value += strands[i].coupling * strands[i].value;
    return end;
}

/* What a link will have felt once it has taken its `value`. */
static double felt_after(const struct p2_rig *rig, const struct strand *strand)
{
    const struct link *link = &rig->links.at[strand->link];
    double tension = strand->tension + strand->value / p2_beat_period(&rig->beat);
    double share = link->source->stiffness > 0 ? 1 : p2_min(rig->beat.span / SNAP_TIME, 1);
    return link->felt + share * (tension - link->felt);
}

/* Snaps the most overloaded link of a run, if any is, before it takes the load. */
static bool snap_worst(struct p2_rig *rig, uint32_t first, uint32_t end)
{
    const struct strand *worst = NULL;
    double overload = 1;
    for (const struct strand *strand = &rig->strands.at[first]; first < end; first++, strand++) {
        double strength = rig->links.at[strand->link].source->strength;
        if (strength > 0 && !strand->gone && felt_after(rig, strand) > overload * strength) {
            overload = felt_after(rig, strand) / strength;
            worst = strand;
        }
    }
    if (!worst)
        return false;

    const struct p2_link *link = rig->links.at[worst->link].source;
    vec sum = vec_add(rig->points.at[worst->a].position, rig->points.at[worst->b].position);
    p2_rig_got(rig, p2_event_add(rig->world, PHYS2D_SNAP, rig->slice.start + rig->beat.now, link->a,
                                 link->body, vec_scale(sum, 0.5), link->strength * SNAP_TIME));
    pull(rig->motions.at, worst, -worst->impulse);
    p2_rig_drop_link(rig, worst->link);
    return true;
}

/* The first two change a link's tension, and the first its means too. The last does neither. */
enum pass { FIRST_PASS, SECOND_PASS, SIDE_PASS };

static void apply(struct p2_rig *rig, uint32_t first, uint32_t end, enum pass pass)
{
    const struct beat beat = rig->beat;
    double per_second = pass == SIDE_PASS ? 0 : 1 / p2_beat_period(&beat);
    for (uint32_t i = first; i < end; i++) {
        struct strand *strand = &rig->strands.at[i];
        pull(rig->motions.at, strand, strand->value);
        if (pass == FIRST_PASS && rig->breakable)
            rig->links.at[strand->link].felt = felt_after(rig, strand);
        strand->impulse += strand->value;
        strand->tension += strand->value * per_second;
        if (pass == FIRST_PASS)
            strand->usual = p2_beat_usual(&beat, strand->usual, fabs(strand->tension));
    }
}

/* The impulse is kick × (stiffness × excess + damping × the rate of stretch after it). Stiffness is
 * taken as it stands, which keeps the energy. A spring too stiff for the substeps is damped until
 * it creeps to its length as a rigid link does. */
static void weigh_spring(struct p2_rig *rig, uint32_t index)
{
    struct strand *strand = &rig->strands.at[index];
    const struct p2_link *link = rig->links.at[strand->link].source;
    const struct motion *motions = rig->motions.at;
    double kick = rig->beat.kick, span = rig->beat.span, damping = link->damping;
    if (span * span * spring_ringing(rig, strand) > 1)
        damping = p2_max(damping, link->stiffness / p2_rig_recovery(span));

    double inverse_mass =
        motions[strand->a_body].inverse_mass + motions[strand->b_body].inverse_mass;
    double force = link->stiffness * strand->excess +
                   damping * vec_dot(strand->direction, parting(motions, strand));
    strand->value =
        strand->gone ? 0 : (kick * force - strand->impulse) / (1 + kick * damping * inverse_mass);
}

/* Leaves the changes of impulse in the thread or spring from `first`, and returns its end. */
static uint32_t weigh(struct p2_rig *rig, uint32_t first)
{
    if (first < rig->thread_end)
        return eliminate(rig, first, !rig->beat.closing);
    weigh_spring(rig, first);
    return first + 1;
}

static uint32_t solve(struct p2_rig *rig, uint32_t first, enum pass pass)
{
    uint32_t end = weigh(rig, first);
    pass = rig->beat.closing ? SIDE_PASS : pass;
    for (int i = 0;
         pass == FIRST_PASS && rig->breakable && i < MOST_SNAPS && snap_worst(rig, first, end); i++)
        weigh(rig, first);
    apply(rig, first, end, pass);
    return end;
}

void p2_rig_solve_links(struct p2_rig *rig)
{
    for (uint32_t i = rig->thread_end; i < rig->strands.count; i++)
        solve(rig, i, FIRST_PASS);
    for (uint32_t first = 0; first < rig->thread_end;)
        first = solve(rig, first, FIRST_PASS);
}

void p2_rig_solve_hub_links(struct p2_rig *rig)
{
    const p2_indices *list = &rig->hub_threads;
    for (size_t i = list->count; i-- > 0;)
        if (list->at[i] < rig->thread_end)
            solve(rig, list->at[i], SECOND_PASS);
    for (size_t i = list->count; i-- > 0 && list->at[i] >= rig->thread_end;)
        solve(rig, list->at[i], SECOND_PASS);
}

void p2_rig_keep_lengths(struct p2_rig *rig)
{
    for (uint32_t first = 0, end; first < rig->thread_end; first = end) {
        end = eliminate(rig, first, false);
        apply(rig, first, end, SIDE_PASS);
    }
}
