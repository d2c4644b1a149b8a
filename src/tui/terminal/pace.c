#include "pace.h"

#include "tui/basics.h"

#include <stdlib.h>
#include <string.h>

static const double queue_time = 0.1;    /* s that output may wait on the link */
static const double first_window = 8192; /* bytes: a quarter of a second at 256 kbit/s */
static const double least_window = 512;

/* Of the window. One large parcel would leave the link idle while its answer travels. */
static const double parcel_share = 0.25;

static const double flat_rate = 24000; /* bytes a second: safely below 256 kbit/s */
static const double flat_burst = 8192;
static const double answers_lost = 3;     /* s of silence after which none is expected */
static const double parting_patience = 2; /* s */

static bool behind_remote_multiplexer(void)
{
    return (getenv("TMUX") || getenv("STY")) && (getenv("SSH_CONNECTION") || getenv("SSH_TTY"));
}

void pace_start(struct pace *pace, bool unlimited)
{
    *pace = (struct pace){
        .window = first_window,
        .least_round_trip = INFINITY,
        .credit = flat_burst,
        .credited = now(),
        .link_hidden = behind_remote_multiplexer(),
        .unlimited = unlimited,
    };
}

bool pace_is_flat(const struct pace *pace)
{
    return !pace->unlimited && (!pace->answers || pace->link_hidden);
}

static double flat_room(struct pace *pace)
{
    double time = now();
    pace->credit =
        clamp(pace->credit + flat_rate * (time - pace->credited), -flat_rate, flat_burst);
    pace->credited = time;
    return pace->unlimited ? INFINITY : pace->credit;
}

static void start_afresh(struct pace *pace)
{
    pace->count = 0;
    pace->unanswered = 0;
    pace->answers = false;
}

double pace_room(struct pace *pace)
{
    if (pace->answers && pace->count > 0 &&
        now() > fmax(pace->heard, pace->parcels[0].sent) + answers_lost)
        start_afresh(pace);

    double flat = flat_room(pace);
    if (!pace->answers)
        return flat;
    if (pace->count == MOST_PARCELS)
        return 0;
    double room = fmin(pace->window - pace->unanswered, parcel_share * pace->window);
    return pace->link_hidden ? fmin(room, flat) : room;
}

bool pace_sent(struct pace *pace, double bytes)
{
    pace->credit -= bytes;
    if (pace->count >= (pace->answers ? MOST_PARCELS : 1))
        return false;
    pace->unanswered += bytes;
    pace->parcels[pace->count++] = (struct parcel){now(), bytes, pace->unanswered};
    return true;
}

/* The link carried `ahead` bytes in this round trip, so at that rate it carries
 *     ahead (least round trip + queue time) / round trip
 * in the time allowed. A prompt answer may only widen the window, since a small parcel proves
 * little, and a late one narrows it. Neither moves it by more than a factor of two. */
static void fit_window(struct pace *pace, double ahead, double round_trip)
{
    pace->least_round_trip = fmin(pace->least_round_trip, round_trip);
    double share = (pace->least_round_trip + queue_time) / fmax(round_trip, 1e-6);
    if (share >= 1)
        pace->window = fmax(pace->window, ahead * fmin(share, 2));
    else
        pace->window = fmax(least_window, clamp(ahead * share, pace->window / 2, pace->window));
}

void pace_answered(struct pace *pace)
{
    pace->answers = true;
    pace->heard = now();
    if (pace->count == 0)
        return;
    struct parcel parcel = pace->parcels[0];
    memmove(pace->parcels, pace->parcels + 1, --pace->count * sizeof parcel);
    pace->unanswered -= parcel.bytes;
    fit_window(pace, parcel.ahead, pace->heard - parcel.sent);
}

double pace_quiet_time(const struct pace *pace)
{
    return pace->count ? pace->parcels[pace->count - 1].sent + parting_patience : 0;
}
