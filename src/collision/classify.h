/* The rule that makes one pair a lasting contact or a watched pair, and what follows from it. */
#ifndef P2_CLASSIFY_H
#define P2_CLASSIFY_H

#include "collision/contacts.h"

/* Judges a pair. Those of one lesser shape must come in a row. */
void p2_classify(struct p2_contacts_part *part, const struct p2_proximity *proximity);

/* Judges what p2_classify has put off. Call it after the last pair. */
void p2_classify_track(struct p2_contacts_part *part);

#endif
