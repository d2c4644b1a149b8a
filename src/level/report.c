#include "level/report.h"

#include <stdarg.h>

/* Makes room, in order of line, for an error on the present one. NULL if it is not to be kept. */
static struct p2_fault *make_room(struct p2_report *report)
{
    size_t place = 0;
    while (place < report->count && report->faults[place].number < report->number)
        place++;
    if (place == PHYS2D_MAX_ERRORS)
        return NULL;
    struct p2_fault *fault = &report->faults[place];
    if (place < report->count && fault->number == report->number)
        return NULL;
    if (report->count < PHYS2D_MAX_ERRORS)
        report->count++;
    memmove(fault + 1, fault, (report->count - 1 - place) * sizeof *fault);
    return fault;
}

bool p2_fail(struct p2_report *report, const char *at, const char *format, ...)
{
    struct p2_fault *fault = report ? make_room(report) : NULL;
    if (!fault)
        return false;
    fault->line = report->line;
    fault->number = report->number;
    fault->column = 1 + (at ? p2_character_count((struct p2_span){report->line.at, at}) : 0);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return false;
}

bool p2_fail_for_memory(struct p2_report *report)
{
    if (report)
        report->out_of_memory = true;
    return false;
}

bool p2_report_is_full(const struct p2_report *report, size_t line)
{
    return report->out_of_memory || (report->count == PHYS2D_MAX_ERRORS &&
                                     line >= report->faults[PHYS2D_MAX_ERRORS - 1].number);
}

phys2d_status p2_report_deliver(const struct p2_report *report, phys2d_error_handler *handler,
                                void *context)
{
    if (report->out_of_memory)
        return PHYS2D_ERR_MEMORY;
    for (size_t i = 0; handler && i < report->count; i++) {
        const struct p2_fault *fault = &report->faults[i];
        phys2d_error error = {sizeof error, fault->number, fault->column, fault->message};
        handler(context, &error);
    }
    return report->count ? PHYS2D_ERR_LEVEL : PHYS2D_OK;
}

struct p2_quoted p2_quote(struct p2_span word)
{
    static const char cut_short[] = "...\"";
    struct p2_quoted quoted = {"\""};
    size_t size = 1;
    while (word.at < word.end && size + P2_CHARACTER_BYTES + sizeof cut_short <= sizeof quoted.text)
        size += p2_put_character(p2_showable(p2_take_character(&word)), quoted.text + size);
    (void)snprintf(quoted.text + size, sizeof quoted.text - size, "%s",
                   word.at < word.end ? cut_short : "\"");
    return quoted;
}

struct p2_quoted p2_quote_name(const char *name)
{
    return p2_quote(p2_span_of(name));
}
