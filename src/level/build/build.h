/* The later passes over a level, in which each line takes effect. */
#ifndef P2_BUILD_H
#define P2_BUILD_H

#include "level/read/reader.h"

void p2_build_line(struct p2_reader *reader, enum p2_stage stage);

/* Reports that a level has too many of something, if `count` leaves no room for one more. */
bool p2_check_room(struct p2_reader *reader, size_t count, const char *what);

/* These store text, or the present line's action, in the script. If out of memory they report that,
 * and give the offset of empty text. */
size_t p2_keep_words(struct p2_reader *reader, struct p2_span text);
struct p2_action p2_keep_action(struct p2_reader *reader, bool on_group);

#endif
