/* The errors found in a level: at most one for a line, and those of the earliest lines. */
#ifndef P2_REPORT_H
#define P2_REPORT_H

#include "level/span.h"

#include <phys2d/level.h>

enum { P2_MESSAGE_SIZE = 360, P2_QUOTE_SIZE = 56 };

struct p2_diagnostic {
    struct p2_span line;
    size_t number, column;
    char message[P2_MESSAGE_SIZE];
};

/* Start from a zeroed one. */
struct p2_report {
    struct p2_span line;
    size_t number;
    bool out_of_memory;
    bool is_unseen; /* the user never sees the text, so its line numbers would mean nothing */
    size_t count;
    struct p2_diagnostic diagnostics[PHYS2D_MAX_ERRORS];
};

/* Makes a line the present one. */
static inline void p2_report_set_line(struct p2_report *report, struct p2_span line, size_t number)
{
    report->line = line;
    report->number = number;
}

/* Notes an error at a place in the present line, or at its start for NULL. Like the next, it
 * returns false for its caller to pass on, and does nothing else if the report is NULL. */
bool p2_fail(struct p2_report *report, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool p2_fail_for_memory(struct p2_report *report);

/* True if nothing on this line or a later one could still be reported. */
bool p2_report_is_full(const struct p2_report *report, size_t line);

/* Tells the handler, and returns PHYS2D_OK, PHYS2D_ERR_LEVEL or PHYS2D_ERR_MEMORY. */
phys2d_status p2_report_deliver(const struct p2_report *report, phys2d_error_handler *handler,
                                void *context);

/* A word in quotation marks, safe to show and cut short if long: p2_quote(word).text */
struct p2_quoted {
    char text[P2_QUOTE_SIZE];
};
struct p2_quoted p2_quote(struct p2_span word);
struct p2_quoted p2_quote_name(const char *name);

/* ", from line 7" to follow a body's name, or nothing if the text is unseen. */
struct p2_quoted p2_cite_line(const struct p2_report *report, size_t line);

#endif
