/* Checking the names that a line uses, once every body and counter is known. */
#ifndef P2_REFERENCES_H
#define P2_REFERENCES_H

#include "level/read/reader.h"

/* What a name stands for. */
struct p2_reference {
    bool is_group;
    phys2d_id sample; /* the body, or a typical member; zero if there is none to judge by */
};

/* Each is false if a name is wrong, after reporting that unless an earlier error explains it. */

bool p2_find_reference(struct p2_reader *reader, const char *name, const char *at, bool takes_group,
                       struct p2_reference *reference);

/* Checks the names in the present statement or action. Stores what the last one stands for. */
bool p2_check_references(struct p2_reader *reader, struct p2_reference *reference);

#endif
