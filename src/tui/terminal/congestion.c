#include "congestion.h"

static const double max_lag = 0.75;          /* s before a level is dropped */
static const double first_recovery_time = 4; /* s */

bool congestion_update(struct congestion *congestion, bool was_whole, double frame_time)
{
    double min_lag = -ldexp(first_recovery_time, congestion->recoveries);
    congestion->lag = was_whole ? congestion->lag - frame_time
                                : fmin(fmax(congestion->lag, 0) + frame_time, max_lag);
    bool drops = congestion->lag >= max_lag && congestion->detail != PHYS2D_DETAIL_SILHOUETTE;
    if (drops) {
        congestion->detail++;
        congestion->lag = 0;
    } else if (congestion->lag <= min_lag && congestion->detail != PHYS2D_DETAIL_FULL) {
        congestion->detail--;
        congestion->recoveries++;
        congestion->lag = 0;
    }
    return drops;
}
