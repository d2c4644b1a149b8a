/* Each ball's company: the few others whose envelopes meet its first one. After an impact most
 * balls of a gas stay within that envelope, and then need not look around. */
#ifndef P2_COMPANY_H
#define P2_COMPANY_H

#include "balls/track.h"

enum { P2_MOST_COMPANY = 5 };

struct p2_company {
    uint16_t count; /* past the most if they are unknown, or it is awake by an obstacle */
    int16_t gaps[P2_MOST_COMPANY]; /* from its own track's index to theirs */
};

static inline bool p2_company_is_known(const struct p2_company *company)
{
    return company->count <= P2_MOST_COMPANY;
}

static inline void p2_company_forget(struct p2_company *company)
{
    company->count = P2_MOST_COMPANY + 1;
}

/* Past the count, this is the ball itself. */
static inline uint32_t p2_companion(const struct p2_company *companies, uint32_t own, size_t which)
{
    return (uint32_t)((int64_t)own + companies[own].gaps[which]);
}

static inline void p2_company_add(struct p2_company *companies, uint32_t own, uint32_t other)
{
    struct p2_company *company = &companies[own];
    if (company->count >= P2_MOST_COMPANY || other - own + INT16_MAX > 2U * INT16_MAX)
        p2_company_forget(company);
    else
        company->gaps[company->count++] = (int16_t)((int64_t)other - own);
}

static inline void p2_company_add_once(struct p2_company *companies, uint32_t own, uint32_t other)
{
    for (size_t i = 0; i < P2_MOST_COMPANY; i++)
        if (p2_companion(companies, own, i) == other)
            return;
    p2_company_add(companies, own, other);
}

#endif
