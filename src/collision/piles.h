/* A fast path for the pairs that make up most of a pile. It has the result that classify.c would.
 */
#ifndef P2_PILES_H
#define P2_PILES_H

#include "collision/contacts.h"

/* Fills `pile_shapes`, if any body is in a pile. Here and below, false means out of memory. */
bool p2_describe_piles(struct p2_contacts *contacts);

/* Once that has filled them, this judges those of the pairs that it can, and lists the rest in the
 * part's `left`. */
bool p2_classify_piles(const struct p2_contacts *contacts, struct p2_contacts_part *part,
                       const struct p2_shape_pair *pairs, size_t count);

#endif
