/* Lasting contacts of balls with obstacles, by the equations of kernel_solve.h. */
#include "collision/manifold.h"

/* A ball that bears no other has no slow sway, and settles faster with this leak. */
#define LONE_LEAK 0.05

static void lay(const struct p2_context *ctx, struct p2_static_contact *static_contact)
{
    const struct p2_body_state *ball = &ctx->states.at[static_contact->body_state];
    const struct p2_obstacle *edge = &ctx->world->obstacles.at[static_contact->edge];
    struct p2_pose pose = p2_pose_of(ctx->world, edge, 0);
    double length = vec_length(vec_sub(pose.b, pose.a));
    static_contact->along = vec_unit(vec_sub(pose.b, pose.a), (vec){1, 0});
    static_contact->offset = p2_from_segment(pose.a, pose.b, ball->path.position);
    static_contact->low = -p2_nearest_fraction(pose.a, pose.b, ball->path.position) * length;
    static_contact->high = static_contact->low + length;
    static_contact->velocity = vec_sub(ball->path.velocity, pose.velocity);
    static_contact->thickness = edge->radius;
    static_contact->reach = ball->radius * (1 + P2_SLOP) + edge->radius;
    static_contact->friction = ball->friction * edge->friction;
    static_contact->rim = ball->spin * ball->radius;
    static_contact->leak = ball->flags & P2_CROWDED ? ctx->solver.substep.leak : LONE_LEAK;
    static_contact->spin = pose.spin;
    static_contact->turning = pose.spin != 0;
    if (!static_contact->turning)
        return;

    /* The chord's velocity keeps the point on its circle from substep to substep. */
    vec arm = vec_sub(vec_sub(ball->path.position, static_contact->offset), pose.hub);
    static_contact->turn = p2_rotation(pose.spin * ctx->solver.substep.dt);
    static_contact->swirl =
        vec_scale(vec_sub(vec_rotate(arm, static_contact->turn), arm), ctx->solver.substep.rate);
}

/* Stores the normal and how far along the edge the ball is. False if it is past a missing end. */
static inline bool measure(struct p2_static_contact *static_contact, const struct p2_change *offset,
                           vec *normal, double *run)
{
    vec apart = vec_add(static_contact->offset, (vec){offset->x, offset->y});
    double along = vec_dot(apart, static_contact->along);
    *run = p2_clamp(along, static_contact->low, static_contact->high);
    apart = vec_mul_add(apart, static_contact->along, -*run);
    double distance = vec_length(apart);
    *normal = vec_scale(apart, 1 / (distance + 1e-30));
    static_contact->gap = distance - static_contact->reach;
    return !static_contact->face_only || *run == along;
}

static inline void apply(struct p2_static_contact *static_contact, const struct p2_records *records,
                         vec direction, double normal, double tangent)
{
    struct p2_change *change = &records->changes[static_contact->body_state];
    vec impulse = vec_mul_add(vec_scale(direction, normal), vec_perp(direction), tangent);
    change->x += (float)(impulse.x - static_contact->impulse.x);
    change->y += (float)(impulse.y - static_contact->impulse.y);
    change->rim -= (float)(2 * (tangent - static_contact->tangent));
    change->squeeze += (float)(normal - static_contact->normal);
    static_contact->impulse = impulse;
    static_contact->normal = normal;
    static_contact->tangent = tangent;
}

void p2_static_contacts_prepare(struct p2_context *ctx, struct p2_partition *part)
{
    const struct p2_substep *substep = &ctx->solver.substep;
    for (size_t i = 0; i < part->solver.static_contacts.count; i++) {
        struct p2_static_contact *static_contact = &part->solver.static_contacts.at[i];
        const struct p2_cached_contact *load = &ctx->solver.loads.at[static_contact->load];
        double radius = ctx->states.at[static_contact->body_state].radius,
               most = radius * substep->rate, run;
        vec normal;
        lay(ctx, static_contact);
        if (!measure(static_contact, &ctx->solver.records.offsets[static_contact->body_state],
                     &normal, &run))
            continue;
        double excess =
            p2_clamp(-static_contact->gap - radius * P2_DEAD_BAND, 0, radius * P2_MAX_BIAS);
        if (load->mean >= ctx->states.at[static_contact->body_state].inverse_mass * substep->jam)
            excess = 0;
        static_contact->bias = p2_min(excess * P2_BIAS_RATE / substep->slice,
                                      p2_max(load->mean, 0) * P2_BIAS_LOAD * substep->slice);
        double mean = fabsf(load->mean);
        static_contact->mean = p2_min(mean * substep->dt, most);
        double carried = p2_min(load->normal, mean + (load->normal - mean) * substep->carry);
        double impulse = p2_min(carried * substep->dt, most);
        apply(static_contact, &ctx->solver.records, normal, impulse,
              load->tangent * impulse / (load->normal + 1e-30));
    }
}

static void solve_contacts(struct p2_static_contact *static_contact,
                           const struct p2_records *records, const struct p2_substep *substep)
{
    const struct p2_change *change = &records->changes[static_contact->body_state];
    vec n, velocity = vec_add(static_contact->velocity, (vec){change->x, change->y});
    double run;
    bool present = measure(static_contact, &records->offsets[static_contact->body_state], &n, &run);
    if (static_contact->turning) {
        vec arm = vec_mul_add(vec_scale(static_contact->along, run), n, static_contact->thickness);
        velocity = vec_mul_add(vec_sub(velocity, static_contact->swirl), vec_perp(arm),
                               -static_contact->spin);
    }
    double settling = (static_contact->mean - static_contact->normal) * static_contact->leak;
    double wanted = static_contact->normal + settling + static_contact->bias -
                    p2_max(static_contact->gap, 0) * substep->rate;
    double normal = present ? p2_max(wanted - vec_dot(velocity, n), 0) : 0;
    double slip = vec_cross(n, velocity) - (static_contact->rim + change->rim),
           cached = static_contact->friction * normal;
    static_contact->mean -= settling;
    static_contact->total += normal;
    apply(static_contact, records, n, normal,
          p2_clamp(static_contact->tangent - slip * (1.0 / 3), -cached, cached));
}

static void advance(struct p2_static_contact *static_contact, double dt)
{
    static_contact->offset = vec_mul_add(
        static_contact->offset, vec_sub(static_contact->velocity, static_contact->swirl), dt);
    if (static_contact->turning) {
        static_contact->along = vec_rotate(static_contact->along, static_contact->turn);
        static_contact->swirl = vec_rotate(static_contact->swirl, static_contact->turn);
    }
}

void p2_static_contacts_solve(struct p2_context *ctx, struct p2_partition *part)
{
    const struct p2_records records = ctx->solver.records;
    const struct p2_substep substep = ctx->solver.substep;
    for (size_t i = 0; i < part->solver.static_contacts.count; i++) {
        solve_contacts(&part->solver.static_contacts.at[i], &records, &substep);
        advance(&part->solver.static_contacts.at[i], substep.dt);
    }
}

void p2_static_contacts_finish(struct p2_context *ctx, struct p2_partition *part)
{
    double rate = ctx->solver.substep.rate;
    for (size_t i = 0; i < part->solver.static_contacts.count; i++) {
        struct p2_static_contact *static_contact = &part->solver.static_contacts.at[i];
        struct p2_cached_contact *load = &ctx->solver.loads.at[static_contact->load];
        load->normal = (float)(static_contact->normal * rate);
        load->tangent = (float)(static_contact->tangent * rate);
        load->mean = (float)p2_max(static_contact->mean * rate - 1e-15, 0);

        /* What is left of the squeeze came from other balls, but for rounding. */
        if (static_contact->total > 0)
            ctx->on_static.at[static_contact->body_state] = true;
        ctx->solver.records.earlier[static_contact->body_state].squeeze -=
            (float)(static_contact->total * (1 + 1e-3));

        vec normal;
        double run, radius = ctx->states.at[static_contact->body_state].radius;
        part->solver.peak_strain = p2_max(
            part->solver.peak_strain, p2_max(load->mean, P2_PASSING_LOAD * load->normal) / radius);
        if (measure(static_contact, &ctx->solver.records.offsets[static_contact->body_state],
                    &normal, &run) &&
            -static_contact->gap > P2_EASED_OVERLAP * radius)
            p2_note_squeeze(ctx, part,
                            (struct p2_pair){static_contact->body_state,
                                             P2_OBSTACLE_KEY | static_contact->edge},
                            (struct p2_overlap){static_contact->load,
                                                (float)(-static_contact->gap / radius),
                                                (float)(load->mean / radius)});
    }
}
