#include "flow_control.h"

#include "tui/basics.h"

#include <string.h>

static const double queue_time = 0.1;    /* s that output may wait on the link */
static const double first_window = 8192; /* bytes: a quarter of a second at 256 kbit/s */
static const double min_window = 512;

/* Of the window. One large packet would leave the link idle while its answer travels. */
static const double packet_fraction = 0.25;

static const double fixed_rate = 24000; /* bytes a second: safely below 256 kbit/s */
static const double fixed_burst = 8192;
static const double answers_lost = 3;    /* s of silence after which none is expected */
static const double parting_timeout = 2; /* s */

void flow_start(struct flow *flow, bool unlimited)
{
    *flow = (struct flow){
        .window = first_window,
        .min_round_trip = INFINITY,
        .credit = fixed_burst,
        .credited = now(),
        .unlimited = unlimited,
    };
}

bool flow_is_fixed_rate(const struct flow *flow)
{
    return !flow->unlimited && (!flow->answers || flow->link_hidden);
}

static double fixed_room(struct flow *flow)
{
    double time = now();
    flow->credit =
        clamp(flow->credit + fixed_rate * (time - flow->credited), -fixed_rate, fixed_burst);
    flow->credited = time;
    return flow->unlimited ? INFINITY : flow->credit;
}

static void start_afresh(struct flow *flow)
{
    flow->count = 0;
    flow->unanswered = 0;
    flow->answers = false;
}

double flow_room(struct flow *flow)
{
    if (flow->answers && flow->count > 0 &&
        now() > fmax(flow->heard, flow->packets[0].sent) + answers_lost)
        start_afresh(flow);

    double fixed = fixed_room(flow);
    if (!flow->answers)
        return fixed;
    if (flow->count == MAX_PACKETS)
        return 0;
    double room = fmin(flow->window - flow->unanswered, packet_fraction * flow->window);
    return flow->link_hidden ? fmin(room, fixed) : room;
}

bool flow_sent(struct flow *flow, double bytes)
{
    flow->credit -= bytes;
    if (flow->count >= (flow->answers ? MAX_PACKETS : 1))
        return false;
    flow->unanswered += bytes;
    flow->packets[flow->count++] = (struct packet){now(), bytes, flow->unanswered};
    return true;
}

/* The link carried `ahead` bytes in this round trip, so at that rate it carries
 *     ahead (least round trip + queue time) / round trip
 * in the time allowed. A prompt answer may only widen the window, since a small packet proves
 * little, and a late one narrows it. Neither moves it by more than a factor of two. */
static void fit_window(struct flow *flow, double ahead, double round_trip)
{
    flow->min_round_trip = fmin(flow->min_round_trip, round_trip);
    double fraction = (flow->min_round_trip + queue_time) / fmax(round_trip, 1e-6);
    if (fraction >= 1)
        flow->window = fmax(flow->window, ahead * fmin(fraction, 2));
    else
        flow->window = fmax(min_window, clamp(ahead * fraction, flow->window / 2, flow->window));
}

void flow_answered(struct flow *flow)
{
    flow->answers = true;
    flow->heard = now();
    if (flow->count == 0)
        return;
    struct packet packet = flow->packets[0];
    memmove(flow->packets, flow->packets + 1, --flow->count * sizeof packet);
    flow->unanswered -= packet.bytes;
    fit_window(flow, packet.ahead, flow->heard - packet.sent);
}

double flow_drain_deadline(const struct flow *flow)
{
    return flow->count ? flow->packets[flow->count - 1].sent + parting_timeout : 0;
}
