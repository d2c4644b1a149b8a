/* Each ball's company: the few others whose envelopes meet its first one. After an impact most
 * balls of a gas stay within that envelope, and then need not look around. */
#ifndef P2_COMPANY_H
#define P2_COMPANY_H

#include "balls/track.h"

enum { P2_MOST_COMPANY = 3 };

struct p2_company {
    uint32_t count; /* past the most if they are too many, or an obstacle is near */
    uint32_t others[P2_MOST_COMPANY];
};

static inline bool p2_company_is_known(const struct p2_company *company)
{
    return company->count <= P2_MOST_COMPANY;
}

static inline void p2_company_forget(struct p2_company *company)
{
    company->count = P2_MOST_COMPANY + 1;
}

/* One too many overwrites the last, which no longer matters. */
static inline void p2_company_add(struct p2_company *company, uint32_t other)
{
    company->others[company->count < P2_MOST_COMPANY ? company->count : P2_MOST_COMPANY - 1] =
        other;
    company->count++;
}

static inline void p2_company_add_once(struct p2_company *company, uint32_t other)
{
    for (uint32_t i = 0; i < company->count && i < P2_MOST_COMPANY; i++)
        if (company->others[i] == other)
            return;
    p2_company_add(company, other);
}

#endif
