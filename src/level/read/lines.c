#include "level/read/lines.h"

struct p2_lines p2_lines_of(phys2d_text text)
{
    struct p2_span all = p2_span_of("");
    if (text.size > 0) {
        all = (struct p2_span){text.bytes, text.bytes + text.size};
        if (p2_take_character(&all) != P2_BYTE_ORDER_MARK)
            all.at = text.bytes;
    }
    return (struct p2_lines){.line = {all.at, all.at},
                             .rest = all,
                             .next_feed = p2_span_before(all, '\n').end,
                             .next_return = p2_span_before(all, '\r').end};
}

bool p2_next_line(struct p2_lines *lines)
{
    struct p2_span *rest = &lines->rest;
    if (rest->at == rest->end)
        return false;
    if (lines->next_feed < rest->at)
        lines->next_feed = p2_span_before(*rest, '\n').end;
    if (lines->next_return < rest->at)
        lines->next_return = p2_span_before(*rest, '\r').end;

    const char *end = lines->next_feed < lines->next_return ? lines->next_feed : lines->next_return;
    lines->line = (struct p2_span){rest->at, end};
    lines->number++;
    rest->at = end;
    if (rest->at < rest->end && *rest->at == '\r')
        rest->at++;
    if (rest->at < rest->end && *rest->at == '\n')
        rest->at++;
    return true;
}
