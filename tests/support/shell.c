#include "support/shell.h"

#include "support/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Texts are chained, so that a leak checker sees that they are still held. */
static struct kept {
    struct kept *previous;
    char text[];
} * last_kept;

static char *keep(size_t length)
{
    struct kept *kept = calloc(1, sizeof *kept + length + 1);
    CHECK(kept);
    kept->previous = last_kept;
    last_kept = kept;
    return kept->text;
}

__attribute__((format(printf, 1, 0))) static char *format_text(const char *format, va_list list)
{
    va_list again;
    va_copy(again, list);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = keep(length);
    vsnprintf(text, length + 1, format, list);
    return text;
}

char *text_of(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *text = format_text(format, list);
    va_end(list);
    return text;
}

static char *read_and_close(FILE *file)
{
    CHECK_OK(fseek(file, 0, SEEK_END));
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *text = keep(length);
    CHECK_EQUAL(fread(text, 1, length, file), length);
    fclose(file);
    return text;
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        FAIL("cannot read %s", path);
    return read_and_close(file);
}

const char *write_file(const char *name, const char *text)
{
    const char *path = text_of("%s/%s", test_folder(), name);
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        FAIL("cannot write %s", path);
    return path;
}

static struct outcome run_command(const char *command)
{
    FILE *out = tmpfile(), *err = tmpfile();
    CHECK(out && err);
    CHECK_OK(setenv("HERE", test_folder(), 1));
    pid_t pid = fork();
    if (pid == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    CHECK(pid > 0 && waitpid(pid, &status, 0) == pid);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            read_and_close(out), read_and_close(err)};
}

struct outcome shell(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    const char *command = format_text(format, list);
    va_end(list);
    return run_command(command);
}

const char *shell_ok(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    const char *command = format_text(format, list);
    va_end(list);
    struct outcome outcome = run_command(command);
    if (outcome.status != 0)
        FAIL("`%s` ended with %d:\n%s%s", command, outcome.status, outcome.out, outcome.err);
    return outcome.out;
}

void need_program(const char *name)
{
    if (shell("command -v %s", name).status != 0)
        test_skip(text_of("%s is not installed", name));
}
