#include "problem.h"

#include "cli/levels.h"
#include "files.h"
#include "statements.h"

#include <string.h>

void problem_clear(struct problem *problem)
{
    problem->count = problem->lines[0] = problem->column = 0;
    format(problem->message, MESSAGE_SIZE, "%s", phys2d_status_text(PHYS2D_ERR_MEMORY));
}

void problem_record(void *context, const phys2d_error *error)
{
    struct problem *problem = context;
    if (problem->count == 0) {
        problem->column = error->column;
        format(problem->message, MESSAGE_SIZE, "%s", error->message);
    }
    if (problem->count < PHYS2D_MAX_ERRORS)
        problem->lines[problem->count++] = error->line;
}

void problem_quote(struct problem *problem, phys2d_text before, phys2d_text after)
{
    char was[MESSAGE_SIZE], is[MESSAGE_SIZE];
    size_t line = problem->lines[0];
    if (statement_on(before, line, was, sizeof was) && statement_on(after, line, is, sizeof is) &&
        *is && strcmp(was, is) == 0)
        append(problem->message, MESSAGE_SIZE, "; line %zu still says \"%s\"", line, is);
}

void problem_describe(const struct problem *problem, const char *path, char text[MESSAGE_SIZE])
{
    phys2d_error error = {sizeof error, problem->lines[0], problem->column, problem->message};
    cli_format_error(file_name(path), &error, text, MESSAGE_SIZE);
    if (problem->count > 1)
        append(text, MESSAGE_SIZE, " (and %zu more)", problem->count - 1);
}
