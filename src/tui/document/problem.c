#include "problem.h"

#include "cli/levels.h"
#include "files.h"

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

void problem_describe(const struct problem *problem, const char *path, char text[MESSAGE_SIZE])
{
    phys2d_error error = {sizeof error, problem->lines[0], problem->column, problem->message};
    cli_format_error(file_name(path), &error, text, MESSAGE_SIZE);
    if (problem->count > 1)
        append(text, MESSAGE_SIZE, " (and %zu more)", problem->count - 1);
}
