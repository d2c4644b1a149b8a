/* Lasting contacts of balls with obstacles, by the equations of kernel_press.h. */
#include "balls/touch.h"

/* A ball that bears no other has no slow sway, and settles faster with this leak. */
#define LONE_LEAK 0.05

static void lay(const struct p2_flock *flock, struct p2_rail *rail)
{
    const struct p2_track *ball = &flock->tracks.at[rail->track];
    const struct p2_obstacle *edge = &flock->world->obstacles.at[rail->edge];
    struct p2_pose pose = p2_pose_of(flock->world, edge, 0);
    double length = vec_length(vec_sub(pose.b, pose.a));
    rail->along = vec_unit(vec_sub(pose.b, pose.a), (vec){1, 0});
    rail->offset = p2_from_segment(pose.a, pose.b, ball->path.position);
    rail->low = -p2_nearest_share(pose.a, pose.b, ball->path.position) * length;
    rail->high = rail->low + length;
    rail->velocity = vec_sub(ball->path.velocity, pose.velocity);
    rail->thickness = edge->radius;
    rail->reach = ball->radius * (1 + P2_SLOP) + edge->radius;
    rail->friction = ball->friction * edge->friction;
    rail->rim = ball->spin * ball->radius;
    rail->leak = ball->flags & P2_CROWDED ? flock->solver.substep.leak : LONE_LEAK;
    rail->spin = pose.spin;
    rail->turning = pose.spin != 0;
    if (!rail->turning)
        return;

    /* The chord's velocity keeps the point on its circle from substep to substep. */
    vec arm = vec_sub(vec_sub(ball->path.position, rail->offset), pose.hub);
    rail->turn = p2_turn(pose.spin * flock->solver.substep.span);
    rail->swirl = vec_scale(vec_sub(vec_turn(arm, rail->turn), arm), flock->solver.substep.rate);
}

/* Stores the normal and how far along the edge the ball is. False if it is past a missing end. */
static inline bool measure(struct p2_rail *rail, const struct p2_change *offset, vec *normal,
                           double *run)
{
    vec apart = vec_add(rail->offset, (vec){offset->x, offset->y});
    double along = vec_dot(apart, rail->along);
    *run = p2_clamp(along, rail->low, rail->high);
    apart = vec_step(apart, rail->along, -*run);
    double distance = vec_length(apart);
    *normal = vec_scale(apart, 1 / (distance + 1e-30));
    rail->gap = distance - rail->reach;
    return !rail->face_only || *run == along;
}

static inline void apply(struct p2_rail *rail, const struct p2_records *records, vec direction,
                         double normal, double tangent)
{
    struct p2_change *change = &records->changes[rail->track];
    vec impulse = vec_step(vec_scale(direction, normal), vec_left(direction), tangent);
    change->x += (float)(impulse.x - rail->impulse.x);
    change->y += (float)(impulse.y - rail->impulse.y);
    change->rim -= (float)(2 * (tangent - rail->tangent));
    change->squeeze += (float)(normal - rail->normal);
    rail->impulse = impulse;
    rail->normal = normal;
    rail->tangent = tangent;
}

void p2_rails_prime(struct p2_flock *flock, struct p2_part *part)
{
    const struct p2_substep *substep = &flock->solver.substep;
    for (size_t i = 0; i < part->solver.rails.count; i++) {
        struct p2_rail *rail = &part->solver.rails.at[i];
        const struct p2_load *load = &flock->solver.loads.at[rail->load];
        double radius = flock->tracks.at[rail->track].radius, most = radius * substep->rate, run;
        vec normal;
        lay(flock, rail);
        if (!measure(rail, &flock->solver.records.offsets[rail->track], &normal, &run))
            continue;
        double excess = p2_clamp(-rail->gap - radius * P2_DEAD_BAND, 0, radius * P2_MOST_BIAS);
        if (load->usual >= flock->tracks.at[rail->track].inverse_mass * substep->jam)
            excess = 0;
        rail->bias = p2_min(excess * P2_BIAS_RATE / substep->slice,
                            p2_max(load->usual, 0) * P2_BIAS_LOAD * substep->slice);
        double usual = fabsf(load->usual);
        rail->usual = p2_min(usual * substep->span, most);
        double carried = p2_min(load->normal, usual + (load->normal - usual) * substep->carry);
        double impulse = p2_min(carried * substep->span, most);
        apply(rail, &flock->solver.records, normal, impulse,
              load->tangent * impulse / (load->normal + 1e-30));
    }
}

static void press(struct p2_rail *rail, const struct p2_records *records,
                  const struct p2_substep *substep)
{
    const struct p2_change *change = &records->changes[rail->track];
    vec n, velocity = vec_add(rail->velocity, (vec){change->x, change->y});
    double run;
    bool present = measure(rail, &records->offsets[rail->track], &n, &run);
    if (rail->turning) {
        vec arm = vec_step(vec_scale(rail->along, run), n, rail->thickness);
        velocity = vec_step(vec_sub(velocity, rail->swirl), vec_left(arm), -rail->spin);
    }
    double settling = (rail->usual - rail->normal) * rail->leak;
    double wanted = rail->normal + settling + rail->bias - p2_max(rail->gap, 0) * substep->rate;
    double normal = present ? p2_max(wanted - vec_dot(velocity, n), 0) : 0;
    double slip = vec_cross(n, velocity) - (rail->rim + change->rim),
           grip = rail->friction * normal;
    rail->usual -= settling;
    rail->total += normal;
    apply(rail, records, n, normal, p2_clamp(rail->tangent - slip * (1.0 / 3), -grip, grip));
}

static void advance(struct p2_rail *rail, double span)
{
    rail->offset = vec_step(rail->offset, vec_sub(rail->velocity, rail->swirl), span);
    if (rail->turning) {
        rail->along = vec_turn(rail->along, rail->turn);
        rail->swirl = vec_turn(rail->swirl, rail->turn);
    }
}

void p2_rails_press(struct p2_flock *flock, struct p2_part *part)
{
    const struct p2_records records = flock->solver.records;
    const struct p2_substep substep = flock->solver.substep;
    for (size_t i = 0; i < part->solver.rails.count; i++) {
        press(&part->solver.rails.at[i], &records, &substep);
        advance(&part->solver.rails.at[i], substep.span);
    }
}

void p2_rails_finish(struct p2_flock *flock, struct p2_part *part)
{
    double rate = flock->solver.substep.rate;
    for (size_t i = 0; i < part->solver.rails.count; i++) {
        struct p2_rail *rail = &part->solver.rails.at[i];
        struct p2_load *load = &flock->solver.loads.at[rail->load];
        load->normal = (float)(rail->normal * rate);
        load->tangent = (float)(rail->tangent * rate);
        load->usual = (float)p2_max(rail->usual * rate - 1e-15, 0);

        /* What is left of the squeeze came from other balls, but for rounding. */
        if (rail->total > 0)
            flock->chosen.at[rail->track] = P2_RAILED;
        flock->solver.records.earlier[rail->track].squeeze -= (float)(rail->total * (1 + 1e-3));

        vec normal;
        double run, radius = flock->tracks.at[rail->track].radius;
        part->solver.peak_strain = p2_max(
            part->solver.peak_strain, p2_max(load->usual, P2_PASSING_LOAD * load->normal) / radius);
        if (measure(rail, &flock->solver.records.offsets[rail->track], &normal, &run) &&
            -rail->gap > P2_EASED_OVERLAP * radius)
            p2_note_squeeze(flock, part,
                            (struct p2_pair){rail->track, P2_OBSTACLE_KEY | rail->edge},
                            (struct p2_overlap){rail->load, (float)(-rail->gap / radius),
                                                (float)(load->usual / radius)});
    }
}
