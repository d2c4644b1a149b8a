/* Chains of links, one to a lane. With n the direction of a link at a kick, L its length and Δv the
 * velocity of its second ball less that of its first, a rigid link's impulse λ over a substep h
 * must give
 *
 *     n·Δv + (Δv across)² h / 2L + mending × excess = compliance × λ.
 *
 * The second term is the length that swinging adds. With it the substep is the SHAKE method, and a
 * pendulum keeps its energy. */
#ifndef P2_KERNEL_CHAINS_H
#define P2_KERNEL_CHAINS_H

#include "solver/simd/kernel_common.h"

#define AT(field) (batch->field + lane)
#define OWN_AT(field) (own->field + lane)
#define EACH_LANE for (size_t lane = 0; lane < P2_BATCH; lane += LANES)
#define EACH_LINK(chains)                                                                          \
    for (struct p2_link_rows *batch = (chains).first; batch < (chains).last; batch++)
#define GET_XY(name) ((struct xy){GET(name##x), GET(name##y)})

/* Fetches some fields of a later row, since a large net's rows outgrow the cache. */
#define PREFETCH_ROW(from, to)                                                                     \
    prefetch_row(batch, offsetof(struct p2_link_rows, from) / P2_CACHE_LINE * P2_CACHE_LINE,       \
                 offsetof(struct p2_link_rows, to) + sizeof(p2_floats))

P2_INLINE void prefetch_row(const struct p2_link_rows *row, size_t from, size_t to)
{
    p2_prefetch_run(row, P2_BATCHES_AHEAD * sizeof *row + from, to - from);
}

P2_INLINE struct xy xy_mul_add(struct xy a, struct xy b, lanes scale)
{
    return (struct xy){a.x + b.x * scale, a.y + b.y * scale};
}

P2_INLINE lanes only_if(lane_ints truths, lanes value)
{
    return (lanes)(truths & (lane_ints)value);
}

P2_INLINE struct quad pulled(struct quad change, struct xy impulse, lanes inverse_mass)
{
    change.of[P2_X] += impulse.x * inverse_mass;
    change.of[P2_Y] += impulse.y * inverse_mass;
    return change;
}

/* Gives a row's balls what the links ahead of them gain, less what those behind them do. */
P2_INLINE void pull_balls(p2_quad *changes, const struct p2_link_rows *batch, size_t lane,
                          struct xy ahead, struct xy behind)
{
    quad_add(changes, AT(member),
             (struct quad){{(ahead.x - behind.x) * GET(mass), (ahead.y - behind.y) * GET(mass)}});
}

/* The velocity of a link's second ball less that of its first, given their changes. */
P2_INLINE struct xy parting(const struct p2_link_rows *batch, size_t lane, struct quad a,
                            struct quad b)
{
    struct xy change = relative(a, b);
    return (struct xy){GET(drift_x) + change.x, GET(drift_y) + change.y};
}

P2_INLINE lanes mobility_of(const struct p2_link_rows *batch, size_t lane)
{
    return GET(mass) + lanes_load(batch[1].mass + lane);
}

/* The square of the phase by which a ball swings from side to side under tension in a substep. */
P2_INLINE lanes ringing_of(const struct p2_link_rows *batch, size_t lane, lanes impulse, float h)
{
    return lanes_abs(impulse) * (mobility_of(batch, lane) * (GET(inverse_length) * h));
}

/* Spans and drifts are subtracted in doubles, so they are as accurate at any place and speed. */
P2_INLINE struct quad span_and_drift(const struct p2_link_rows *batch, size_t lane,
                                     const struct p2_member *members)
{
    typedef double motion __attribute__((vector_size(2 * sizeof(vec))));
    p2_quad differences[LANES];
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++) {
        motion a, b;
        memcpy(&a, &members[batch[0].member[lane + i] / sizeof(p2_quad)], sizeof a);
        memcpy(&b, &members[batch[1].member[lane + i] / sizeof(p2_quad)], sizeof b);
        differences[i] = __builtin_convertvector(b - a, p2_quad);
    }
    return quad_gather(differences, IN_A_ROW);
}

/* Past its light load, a link mends the more slowly the more that it bears. The stretch that its
 * damping has allowed is not mended, since that would feed a swing, and it does not creep. */
static void begin_chains(struct p2_chains chains, const struct p2_round *round,
                         const struct p2_member *members)
{
    const lanes zero = {0};
    EACH_LINK (chains) {
        struct p2_link_settings *own = chains.settings++;
        P2_PREFETCH_AHEAD(own);
        PREFETCH_ROW(total, mending);
        EACH_LANE {
            struct quad both = span_and_drift(batch, lane, members);
            struct xy span = {both.of[0], both.of[1]};
            SET(span_x, span.x);
            SET(span_y, span.y);
            SET(drift_x, both.of[2]);
            SET(drift_y, both.of[3]);
            SET(applied_x, zero);
            SET(applied_y, zero);
            lanes mean = next_mean(GET(mean), GET(impulse), round), load = lanes_abs(mean);
            lanes length = OWN_GET(length), slack = OWN_GET(slack),
                  taken = slack * (float)P2_SLACK_RATE;
            const lanes damped = OWN_GET(damping) * mean;
            lanes excess = lanes_sqrt(xy_dot(span, span)) - length - slack -
                           damped * (round->length / round->mean_rate);
            lanes small = length * (float)P2_DEAD_BAND, most = length * (float)P2_MAX_STRETCH;
            lanes speed = lanes_clamp(excess, -small, small) * round->push_rate +
                          lanes_clamp(excess, -most, most) * OWN_GET(mending_rate);
            speed =
                lanes_pick(load > OWN_GET(light_load), speed * (OWN_GET(light_load) / load), speed);
            slack -= taken * round->length;
            SET(mean, mean);
            SET(mending, speed + taken + damped * LEAK);
            OWN_SET(slack, slack);
        }
    }
}

/* How a link's spin depends on the velocity of its second ball. */
P2_INLINE struct xy spin_gradient(const struct p2_link_rows *batch, size_t lane)
{
    struct xy span = GET_XY(span_);
    lanes square = xy_dot(span, span), inverse = only_if(square > 1e-24F, 1 / square);
    return (struct xy){-span.y * inverse, span.x * inverse};
}

/* Slows the difference between the spins of each two links, which keeps momentum and leaves a long
 * swing alone. It adds to the earlier changes, which the later substeps do not repeat. */
static void damp_chains(struct p2_chains chains, const struct p2_round *round, float dt)
{
    p2_quad *earlier = round->records.earlier;
    EACH_LANE {
        struct quad a = quad_gather(earlier, chains.first[0].member + lane),
                    b = quad_gather(earlier, chains.first[1].member + lane);
        struct xy first = spin_gradient(chains.first, lane);
        for (struct p2_link_rows *batch = chains.first + 1; batch < chains.last; batch++) {
            const struct p2_link_rows *before = batch - 1, *after = batch + 1;
            struct quad c = quad_gather(earlier, after->member + lane);
            struct xy second = spin_gradient(batch, lane),
                      middle = {-(first.x + second.x), -(first.y + second.y)};
            lanes a_mass = lanes_load(before->mass + lane), c_mass = lanes_load(after->mass + lane);
            lanes mobility = xy_dot(first, first) * a_mass + xy_dot(middle, middle) * GET(mass) +
                             xy_dot(second, second) * c_mass;
            lanes flexing = xy_dot(second, parting(batch, lane, b, c)) -
                            xy_dot(first, parting(before, lane, a, b));
            lanes loss =
                (lanes_abs(flexing) * (float)P2_WHIPPING_LOSS + (float)P2_BENDING_LOSS) * dt;
            lane_ints rubs = (lanes_load(chains.settings[batch - chains.first].rubs + lane) > 0) &
                             (lanes_load(before->compliance + lane) > 0) & (GET(compliance) > 0) &
                             (mobility > 0);
            lanes impulse = only_if(rubs, -loss * flexing / ((1 + loss) * mobility));
            quad_scatter(earlier, before->member + lane, pulled(a, first, impulse * a_mass));
            a = pulled(b, middle, impulse * GET(mass));
            b = pulled(c, second, impulse * c_mass);
            first = second;
        }
        quad_scatter(earlier, chains.last[-1].member + lane, a);
        quad_scatter(earlier, chains.last->member + lane, b);
    }
}

/* Returns what a link's impulse gains by turning. If it turns faster than the substeps can follow,
 * the last impulse is no guide to the next. A great impulse is kept, since dropping it would leave
 * its neighbours' unbalanced. */
P2_INLINE struct xy aim_links(struct p2_link_rows *batch, size_t lane, struct xy along)
{
    lanes length = lanes_sqrt(xy_dot(along, along));
    lane_ints whole = GET(compliance) > 0, apart = length > 1e-12F;
    lanes inverse = only_if(whole & apart, 1 / length);
    lane_ints turned = (xy_dot(GET_XY(n), along) < length * (float)(1 - P2_SUBSTEP_TURN)) &
                       (GET(inverse_length) > 0);
    struct xy n = {along.x * inverse + only_if(whole & ~apart, lanes_of(1)), along.y * inverse};
    lanes impulse = GET(impulse) + (GET(mean) - GET(impulse)) * LEAK;
    impulse = only_if(~turned, impulse);
    struct xy applied = {n.x * impulse, n.y * impulse}, last = GET_XY(applied_);
    SET(nx, n.x);
    SET(ny, n.y);
    SET(inverse_length, inverse);
    SET(impulse, impulse);
    SET(mean, only_if(~turned, GET(mean)));
    SET(applied_x, applied.x);
    SET(applied_y, applied.y);
    return (struct xy){applied.x - last.x, applied.y - last.y};
}

static void aim_chains(struct p2_chains chains, const struct p2_round *round,
                       struct p2_substep substep)
{
    const p2_quad *offsets = round->records.offsets;
    p2_quad *changes = round->records.changes;
    const lanes time = lanes_of((float)substep.time);
    const float counts = substep.now > substep.h;
    EACH_LANE {
        struct quad a = quad_gather(offsets, chains.first->member + lane);
        struct xy before = {{0}, {0}};
        EACH_LINK (chains) {
            PREFETCH_ROW(total, compliance);
            struct quad b = quad_gather(offsets, batch[1].member + lane);
            struct xy moved = xy_mul_add(relative(a, b), GET_XY(drift_), time);
            SET(total, GET(total) + GET(impulse) * counts);
            struct xy gain =
                aim_links(batch, lane, (struct xy){GET(span_x) + moved.x, GET(span_y) + moved.y});
            pull_balls(changes, batch, lane, gain, before);
            a = b;
            before = gain;
        }
        pull_balls(changes, chains.last, lane, (struct xy){{0}, {0}}, before);
    }
}

/* The speed at which a rigid link must shorten, besides not stretching. A ball that rings under
 * tension would feed on the term for swinging. A substep ends midway between two kicks, so those
 * must lie further out by a quarter of that term. */
P2_INLINE void set_bias(struct p2_link_rows *batch, size_t lane, lanes across, float h)
{
    const lane_ints quiet =
        (ringing_of(batch, lane, GET(impulse), h) < (float)(P2_TENSION_PHASE * P2_TENSION_PHASE)) |
        (GET(impulse) < 0);
    lanes speed = lanes_abs(across);
    speed = only_if(speed > 1e-12F, speed); /* or its square would be a slow subnormal */
    const lanes swing = speed * lanes_min(speed * only_if(quiet, GET(inverse_length) * (h / 2)),
                                          lanes_of((float)sqrt(P2_SUBSTEP_TURN / 2)));
    const lanes quarter = only_if(GET(swing) >= 0, lanes_of(0.25F));
    SET(bias, swing * (1 - quarter) + (GET(swing) * quarter + GET(mending)));
    SET(swing, swing);
}

/* Neighbours are coupled through the ball that they share. A pivot is the inverse mass of the
 * second ball, plus the `give` that the chain so far leaves to the first. Written with the sine of
 * the bend that is a sum of positive terms, so floats hold it at any ratio of masses. */
static void weigh_chains(struct p2_chains chains, const struct p2_round *round,
                         bool first_in_substep)
{
    const p2_quad *changes = round->records.changes;
    const float h = round->h;
    EACH_LANE {
        struct quad a = quad_gather(changes, chains.first->member + lane);
        struct xy before = {{0}, {0}};
        lanes inverse_pivot = {0}, give = {0}, value = {0};
        struct p2_link_unknowns *own = chains.unknowns;
        EACH_LINK (chains) {
            PREFETCH_ROW(applied_x, swing);
            struct quad b = quad_gather(changes, batch[1].member + lane);
            struct xy n = GET_XY(n), velocity = parting(batch, lane, a, b);
            if (first_in_substep)
                set_bias(batch, lane, xy_cross(n, velocity), h);
            lanes yield = GET(compliance) * (GET(impulse) - GET(mean) * (1 - LEAK));
            lanes sine = xy_cross(before, n), share = GET(mass) * inverse_pivot,
                  coupling = xy_dot(before, n) * share;
            give =
                lanes_pick(inverse_pivot > 0, (give + GET(mass) * sine * sine) * share, GET(mass)) +
                GET(compliance);
            inverse_pivot =
                only_if(GET(compliance) > 0, 1 / (give + lanes_load(batch[1].mass + lane)));
            value = (xy_dot(n, velocity) - yield + coupling * value) + GET(bias);
            OWN_SET(coupling, coupling);
            OWN_SET(value, value * inverse_pivot);
            own++;
            a = b;
            before = n;
        }
    }
}

/* Where the substeps are too long to follow a ball's ringing, the excess is taken implicitly.
 * `ahead` is what the link's second ball has yet to get from the next link. */
P2_INLINE struct xy apply_link(struct p2_link_rows *batch, size_t lane, lanes value,
                               struct xy ahead, const struct p2_round *round)
{
    const lanes impulse = GET(impulse) + value,
                excess = ringing_of(batch, lane, impulse, round->h) - (float)P2_MAX_RINGING;
    struct xy n = GET_XY(n), gain = {n.x * value, n.y * value};
    if (lanes_bits(excess > 0)) {
        const struct quad a = quad_gather(round->records.changes, AT(member)),
                          b = pulled(quad_gather(round->records.changes, batch[1].member + lane),
                                     ahead, lanes_load(batch[1].mass + lane));
        const lanes share = only_if(excess > 0, excess / ((1 + excess) * mobility_of(batch, lane)));
        gain = xy_mul_add(gain, (struct xy){-n.y, n.x},
                          xy_cross(n, parting(batch, lane, a, b)) * share);
    }
    SET(impulse, impulse);
    SET(applied_x, GET(applied_x) + gain.x);
    SET(applied_y, GET(applied_y) + gain.y);
    return gain;
}

static void apply_chains(struct p2_chains chains, const struct p2_round *shared)
{
    const struct p2_round round = *shared;
    EACH_LANE {
        const struct p2_link_unknowns *own = chains.unknowns + (chains.last - chains.first);
        struct xy ahead = {{0}, {0}};
        lanes passed = {0};
        for (struct p2_link_rows *batch = chains.last; batch-- > chains.first;) {
            own--;
            const lanes value = OWN_GET(value) + passed;
            const struct xy gain = apply_link(batch, lane, value, ahead, &round);
            pull_balls(round.records.changes, batch + 1, lane, ahead, gain);
            passed = OWN_GET(coupling) * value;
            ahead = gain;
        }
        pull_balls(round.records.changes, chains.first, lane, ahead, (struct xy){{0}, {0}});
    }
}

#define CHAIN_KERNELS                                                                              \
    {                                                                                              \
        begin_chains, damp_chains, aim_chains, weigh_chains, apply_chains                          \
    }

#endif
