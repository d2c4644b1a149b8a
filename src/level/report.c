#include "level/report.h"

#include <stdarg.h>

/* Makes room, in order of line, for an error on the present one. NULL if it is not to be kept. */
static struct p2_diagnostic *make_room(struct p2_report *report)
{
    size_t place = 0;
    while (place < report->count && report->diagnostics[place].number < report->number)
        place++;
    if (place == PHYS2D_MAX_ERRORS)
        return NULL;
    struct p2_diagnostic *diagnostic = &report->diagnostics[place];
    if (place < report->count && diagnostic->number == report->number)
        return NULL;
    if (report->count < PHYS2D_MAX_ERRORS)
        report->count++;
    memmove(diagnostic + 1, diagnostic, (report->count - 1 - place) * sizeof *diagnostic);
    return diagnostic;
}

bool p2_fail(struct p2_report *report, const char *at, const char *format, ...)
{
    struct p2_diagnostic *diagnostic = report ? make_room(report) : NULL;
    if (!diagnostic)
        return false;
    diagnostic->line = report->line;
    diagnostic->number = report->number;
    diagnostic->column = 1 + (at ? p2_character_count((struct p2_span){report->line.at, at}) : 0);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(diagnostic->message, sizeof diagnostic->message, format, arguments);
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
                                     line >= report->diagnostics[PHYS2D_MAX_ERRORS - 1].number);
}

phys2d_status p2_report_deliver(const struct p2_report *report, phys2d_error_handler *handler,
                                void *context)
{
    if (report->out_of_memory)
        return PHYS2D_ERR_MEMORY;
    for (size_t i = 0; handler && i < report->count; i++) {
        const struct p2_diagnostic *diagnostic = &report->diagnostics[i];
        phys2d_error error = {sizeof error, diagnostic->number, diagnostic->column,
                              diagnostic->message};
        handler(context, &error);
    }
    return report->count ? PHYS2D_ERR_LEVEL : PHYS2D_OK;
}

struct p2_quoted p2_quote(struct p2_span word)
{
    static const char cut_short[] = "...\"";
    struct p2_quoted quoted = {"\""};
    size_t size = 1;
    while (word.at < word.end && size + P2_UTF8_MAX + sizeof cut_short <= sizeof quoted.text)
        size += p2_utf8_encode(p2_showable(p2_take_character(&word)), quoted.text + size);
    (void)snprintf(quoted.text + size, sizeof quoted.text - size, "%s",
                   word.at < word.end ? cut_short : "\"");
    return quoted;
}

struct p2_quoted p2_quote_name(const char *name)
{
    return p2_quote(p2_span_of(name));
}

struct p2_quoted p2_cite_line(const struct p2_report *report, size_t line)
{
    struct p2_quoted citation = {""};
    if (!report->is_unseen)
        (void)snprintf(citation.text, sizeof citation.text, ", from line %zu", line);
    return citation;
}
