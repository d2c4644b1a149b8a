/* The rule that makes one pair a lasting contact or a watched pair, and what follows from it. */
#ifndef P2_CLASSIFY_H
#define P2_CLASSIFY_H

#include "collision/contacts.h"

/* Judges a pair. Those of one lesser shape must come in a row. */
void p2_classify(struct p2_contacts_part *part, const struct p2_proximity *proximity);

/* Judges what p2_classify has put off. Call it after the last pair. */
void p2_classify_track(struct p2_contacts_part *part);

/* Makes a pair that is no contact one in the next tick, if it is still near and slow, with a mean
 * load of that many N. False if out of memory. */
bool p2_promise_contact(struct p2_contacts *contacts, const struct p2_pair *pair, double force);

#endif
