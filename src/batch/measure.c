#include "batch/measure.h"
#include "batch/batch.h"

#include <stdlib.h>
#include <strings.h>

enum { TITLE_SIZE = 2 * (PHYS2D_MAX_NAME + 1) };

static void add_column(struct columns *columns, const char *subject, const char *quantity)
{
    for (size_t i = 0; i < columns->count; i++)
        if (strcasecmp(columns->at[i].subject, subject) == 0 &&
            strcasecmp(columns->at[i].quantity, quantity) == 0)
            return;
    columns->at[columns->count++] = (struct column){subject, quantity};
}

phys2d_status columns_find(struct columns *columns, const phys2d_level *level)
{
    phys2d_plot plot = PHYS2D_INIT(phys2d_plot);
    size_t plots = 0;
    while (phys2d_level_plot(level, plots, &plot) == PHYS2D_OK)
        plots++;
    *columns = (struct columns){calloc(2 * plots + 1, sizeof *columns->at), 0};
    if (!columns->at)
        return PHYS2D_ERR_MEMORY;
    for (size_t i = 0; phys2d_level_plot(level, i, &plot) == PHYS2D_OK; i++) {
        if (plot.kind == PHYS2D_CURVE)
            add_column(columns, plot.subject, plot.quantity);
        if (*plot.against)
            add_column(columns, plot.subject, plot.against);
    }
    return PHYS2D_OK;
}

static void format_title(const struct column *column, char title[TITLE_SIZE])
{
    (void)snprintf(title, TITLE_SIZE, "%s%s%s", column->subject, *column->subject ? "." : "",
                   column->quantity);
}

static bool is_title_taken(const struct columns *columns, const char *name)
{
    char title[TITLE_SIZE];
    for (size_t i = 0; i < columns->count; i++) {
        format_title(&columns->at[i], title);
        if (*columns->at[i].subject && strcasecmp(title, name) == 0)
            return true;
    }
    return strcasecmp(name, "time") == 0;
}

const char *columns_clashing_counter(const struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        if (!*columns->at[i].subject && is_title_taken(columns, columns->at[i].quantity))
            return columns->at[i].quantity;
    return NULL;
}

void columns_print_header(const struct columns *columns)
{
    output_word("time");
    for (const struct column *column = columns->at; column < columns->at + columns->count;
         column++) {
        char title[TITLE_SIZE];
        format_title(column, title);
        output_word(title);
    }
    output_end_row();
}

void columns_print_row(const struct columns *columns, const phys2d_level *level)
{
    output_number(phys2d_world_time(phys2d_level_world(level)));
    for (const struct column *column = columns->at; column < columns->at + columns->count;
         column++) {
        phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
        (void)phys2d_level_measure(level, column->subject, column->quantity, &sample, NULL, 0);
        if (sample.count > 0)
            output_number(sample.value);
        else
            output_word("");
    }
    output_end_row();
}

void columns_free(struct columns *columns)
{
    free(columns->at);
}
