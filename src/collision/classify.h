/* The rule that makes one pair a lasting contact or a watched pair, and what follows from it. */
#ifndef P2_CLASSIFY_H
#define P2_CLASSIFY_H

#include "collision/contacts.h"

/* Judges a pair. Those of one lesser shape must come in a row. */
void p2_classify(struct p2_contacts_part *part, const struct p2_sighting *seen);

/* Judges what p2_classify has put off. Call it after the last pair. */
void p2_classify_track(struct p2_contacts_part *part);

/* These judge the pairs that make up most of a pile, more quickly and with the same result. The
 * first goes on from `first` until it meets any other pair, and returns where. The second is false
 * for any other pair. */
size_t p2_classify_balls_in_pile(struct p2_contacts_part *part, const struct p2_shape_pair *pairs,
                                 size_t first, size_t end);
bool p2_classify_resting(struct p2_contacts_part *part, struct p2_shape_pair both);

#endif
