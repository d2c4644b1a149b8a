#include "geometry/time_of_impact.h"

/* Newton's method needs about five; the rest are for halving near a double root. */
enum { MAX_ROOT_STEPS = 64 };

/* c[0] + c[1] t + ... + c[4] t⁴ */
struct quartic {
    double c[5];
};

static double value_at(const struct quartic *f, double t)
{
    return f->c[0] + t * (f->c[1] + t * (f->c[2] + t * (f->c[3] + t * f->c[4])));
}

static struct quartic derivative(const struct quartic *f)
{
    return (struct quartic){{f->c[1], 2 * f->c[2], 3 * f->c[3], 4 * f->c[4], 0}};
}

/* The root of a function that changes sign once between low and high. */
static double root_between(const struct quartic *f, double low, double high)
{
    struct quartic slope = derivative(f);
    bool rising = value_at(f, low) < 0;
    double t = low, precision = 0x1p-52 * high;
    for (int i = 0; i < MAX_ROOT_STEPS; i++) {
        double value = value_at(f, t), next = t - value / value_at(&slope, t);
        if (value == 0 || fabs(next - t) <= precision)
            break;
        *((value < 0) == rising ? &low : &high) = t;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

/* Times from 0 to dt, in order, between which some function is monotonic. */
struct cuts {
    double at[5];
    int count;
};

/* Given the intervals on which f is monotonic, returns its roots, which bound its integral's. */
static struct cuts cut_at_roots(const struct quartic *f, const struct cuts *monotonic)
{
    struct cuts cuts = {{0}, 1};
    for (int i = 1; i < monotonic->count; i++) {
        double low = monotonic->at[i - 1], high = monotonic->at[i];
        double before = value_at(f, low), after = value_at(f, high);
        if ((before < 0 && after > 0) || (before > 0 && after < 0))
            cuts.at[cuts.count++] = root_between(f, low, high);
    }
    cuts.at[cuts.count++] = monotonic->at[monotonic->count - 1];
    return cuts;
}

/* Stores the first time at which f is at most 0 in each stretch over which it is not rising, for up
 * to `most` stretches. Returns how many it stored. */
static size_t find_descents(const struct quartic *f, double dt, double *times, size_t most)
{
    struct quartic first = derivative(f), second = derivative(&first), third = derivative(&second);
    struct cuts cuts = {{0, dt}, 2};
    cuts = cut_at_roots(&third, &cuts);
    cuts = cut_at_roots(&second, &cuts);
    cuts = cut_at_roots(&first, &cuts);
    size_t count = 0;
    for (int i = 1; i < cuts.count && count < most; i++) {
        double low = cuts.at[i - 1], high = cuts.at[i];
        if (value_at(&first, (low + high) / 2) > 0)
            continue;
        if (value_at(f, low) <= 0)
            times[count++] = low;
        else if (value_at(f, high) <= 0)
            times[count++] = root_between(f, low, high);
    }
    return count;
}

/* The squared distance of a path from the origin, less the square of `reach`. */
static struct quartic excess_of(struct p2_path path, double reach)
{
    vec p = path.position, v = path.velocity, a = path.acceleration;
    return (struct quartic){{vec_length_squared(p) - reach * reach, 2 * vec_dot(p, v),
                             vec_length_squared(v) + vec_dot(p, a), vec_dot(v, a),
                             vec_length_squared(a) / 4}};
}

size_t p2_circle_descents(struct p2_path path, double radius, double side, double dt,
                          double times[P2_MAX_DESCENTS])
{
    struct quartic excess = excess_of(path, radius);
    for (size_t i = 0; i < 5; i++)
        excess.c[i] *= side;
    return find_descents(&excess, dt, times, P2_MAX_DESCENTS);
}

/* |p + v t|² = R². The discriminant, v²R² - (p × v)², is written so that a far start loses no
 * digits, and so is the root. */
static double toi_linear(vec p, vec v, double reach, double dt)
{
    double closing = -vec_dot(p, v), excess = vec_length_squared(p) - reach * reach;
    if (excess <= 0)
        return closing >= 0 ? 0 : INFINITY;
    double miss = vec_cross(p, v),
           discriminant = vec_length_squared(v) * reach * reach - miss * miss;
    if (closing <= 0 || discriminant < 0)
        return INFINITY;
    double t = excess / (closing + sqrt(discriminant));
    return t <= dt ? t : INFINITY;
}

double p2_toi_point(struct p2_path path, double reach, double dt)
{
    if (vec_is_zero(path.acceleration))
        return toi_linear(path.position, path.velocity, reach, dt);

    /* The parabola keeps within a t²/8 of its chord, so it can start where the chord comes near. */
    vec chord = vec_mul_add(path.velocity, path.acceleration, dt / 2);
    double near = reach + vec_length(path.acceleration) * dt * dt / 8, start = 0;
    if (vec_length_squared(path.position) > near * near)
        start = toi_linear(path.position, chord, near, dt);
    if (start > dt)
        return INFINITY;
    struct quartic excess = excess_of(p2_path_later(path, start), reach);
    double time = INFINITY;
    find_descents(&excess, dt - start, &time, 1);
    return start + time;
}

double p2_toi_plane(double height, double rate, double acceleration)
{
    if (height <= 0 && (rate < 0 || (rate == 0 && acceleration <= 0)))
        return 0;
    double discriminant = rate * rate - 2 * acceleration * height;
    if (rate < 0)
        return discriminant < 0 ? INFINITY : 2 * height / (sqrt(discriminant) - rate);
    if (acceleration >= 0)
        return INFINITY;
    return (rate + sqrt(p2_max(discriminant, 0))) / -acceleration;
}

/* The path starts from the segment's first end, and `normal` picks one of its two faces. */
static double toi_face(struct p2_path path, vec along, vec normal, double reach, double dt)
{
    double t = p2_toi_plane(vec_dot(path.position, normal) - reach, vec_dot(path.velocity, normal),
                            vec_dot(path.acceleration, normal));
    if (t > dt)
        return INFINITY;

    /* Each face reaches slightly past its ends, so that rounding leaves no crack beside them. */
    vec point = p2_path_point(path, t);
    double fraction = vec_dot(point, along) / vec_length_squared(along);
    double margin = 1e-12 + 1e-9 * reach / (fabs(along.x) + fabs(along.y));
    return vec_dot(point, normal) >= 0 && fraction >= -margin && fraction <= 1 + margin ? t
                                                                                        : INFINITY;
}

/* An end counts only from beyond it: elsewhere a face is nearer. */
static double toi_end(struct p2_path path, vec end, vec inwards, double reach, double dt)
{
    path.position = vec_sub(path.position, end);
    double t = p2_toi_point(path, reach, dt);
    return t <= dt && vec_dot(p2_path_point(path, t), inwards) <= 0 ? t : INFINITY;
}

double p2_toi_segment(struct p2_path path, vec a, vec b, double reach, double dt)
{
    vec along = vec_sub(b, a);
    double t = toi_end(path, a, along, reach, dt);
    if (vec_length_squared(along) == 0)
        return t;
    t = p2_min(t, toi_end(path, b, vec_scale(along, -1), reach, dt));
    path.position = vec_sub(path.position, a);
    vec normal = vec_unit(vec_perp(along), (vec){0, 1});
    t = p2_min(t, toi_face(path, along, normal, reach, dt));
    return p2_min(t, toi_face(path, along, vec_scale(normal, -1), reach, dt));
}
