#include "level/build/buried.h"
#include "level/read/reader.h"
#include "world/filter.h"

struct search {
    const phys2d_level *level;
    struct p2_report *report;
};

static void refuse(void *context, phys2d_id body, phys2d_id polygon)
{
    const struct search *search = context;
    const phys2d_level *level = search->level;
    size_t line = p2_line_of(level, body);
    p2_report_set_line(search->report, p2_span_of(""), line ? line : p2_line_of(level, polygon));
    p2_fail(search->report, NULL,
            "%s is laid inside the filled polygon %s%s: move it out, "
            "leave the polygon hollow, or give them layers that do not meet",
            p2_quote_name(p2_body_read(level->world, body).name).text,
            p2_quote_name(p2_body_read(level->world, polygon).name).text,
            p2_cite_line(search->report, p2_line_of(level, polygon)).text);
}

void p2_check_buried(const phys2d_level *level, struct p2_report *report)
{
    if (!p2_visit_buried(level->world, refuse, &(struct search){level, report}))
        p2_fail_for_memory(report);
}
