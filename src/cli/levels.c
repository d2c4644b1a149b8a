#include "cli/levels.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 1024 };

static bool is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool is_file(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISDIR(file.st_mode);
}

static bool join(char path[CLI_PATH_SIZE], const char *a, const char *b, const char *c)
{
    int size = snprintf(path, CLI_PATH_SIZE, "%s%s%s", a, b, c);
    return size >= 0 && size < CLI_PATH_SIZE;
}

/* Finds the program's file as the shell did. */
static bool find_program(const char *program, char path[CLI_PATH_SIZE])
{
    if (strchr(program, '/'))
        return join(path, program, "", "");
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        int size = snprintf(path, CLI_PATH_SIZE, "%.*s/%s", length, at, program);
        if (size > 0 && size < CLI_PATH_SIZE && is_file(path) && access(path, X_OK) == 0)
            return true;
        at += length;
    }
    return false;
}

static bool find_beside(const char *program, char folder[CLI_PATH_SIZE])
{
    char *real = program && find_program(program, folder) ? realpath(folder, NULL) : NULL;
    char *slash = real ? strrchr(real, '/') : NULL;
    if (slash)
        *slash = '\0';
    bool found = slash && join(folder, real, "/", "levels") && is_folder(folder);
    free(real);
    return found;
}

bool cli_level_folder(const char *program, char folder[CLI_PATH_SIZE])
{
    return find_beside(program, folder) ||
           (join(folder, PHYS2D_LEVEL_DIR, "", "") && is_folder(folder));
}

static bool find_in(const char *folder, const char *name, char path[CLI_PATH_SIZE])
{
    char bare[CLI_PATH_SIZE];
    return join(bare, folder, "/", name) && join(path, bare, is_file(bare) ? "" : ".txt", "") &&
           is_file(path);
}

static bool find_shipped(const char *program, const char *name, char path[CLI_PATH_SIZE])
{
    static const char prefix[] = "levels/";
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    char folder[CLI_PATH_SIZE];
    return !strchr(name, '/') && cli_level_folder(program, folder) && find_in(folder, name, path);
}

void cli_find_level(const char *program, const char *name, char path[CLI_PATH_SIZE])
{
    if (strcmp(name, "-") == 0 || is_file(name) ||
        !(find_shipped(program, name, path) || (join(path, name, ".txt", "") && is_file(path))))
        join(path, name, "", "");
}

bool cli_find_next(const char *program, const char *from, const char *name,
                   char path[CLI_PATH_SIZE])
{
    const char *slash = strrchr(from, '/');
    char folder[CLI_PATH_SIZE] = ".";
    if (slash)
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - from), from);
    return find_in(folder, name, path) || find_shipped(program, name, path);
}

static void tell_failure(phys2d_status status, int cause, phys2d_error_handler *handler,
                         void *context)
{
    char message[MESSAGE_SIZE];
    if (status == PHYS2D_ERR_LIMIT)
        (void)snprintf(message, sizeof message,
                       "this file is past the limit of %d bytes for a level", PHYS2D_MAX_TEXT);
    else if (status == PHYS2D_ERR_IO && cause == ENOENT)
        (void)snprintf(message, sizeof message, "no such file, nor a shipped level of that name");
    else if (status == PHYS2D_ERR_IO && cause == EISDIR)
        (void)snprintf(message, sizeof message, "this is a folder: name a level file in it");
    else
        (void)snprintf(message, sizeof message, "cannot read it: %s",
                       status == PHYS2D_ERR_IO ? strerror(cause) : phys2d_status_text(status));
    if (handler)
        handler(context, &(phys2d_error){sizeof(phys2d_error), 0, 0, message});
}

bool cli_open_level(const char *path, phys2d_level **level, phys2d_text *text,
                    phys2d_error_handler *handler, void *context)
{
    phys2d_text loaded = {0};
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    phys2d_status status = stream ? phys2d_text_load(stream, &loaded) : PHYS2D_ERR_IO;
    int cause = errno;
    if (stream && stream != stdin)
        (void)fclose(stream);
    if (status == PHYS2D_OK)
        status = phys2d_level_read(loaded, level, handler, context);
    if (status != PHYS2D_OK && status != PHYS2D_ERR_LEVEL)
        tell_failure(status, cause, handler, context);

    if (status == PHYS2D_OK && text)
        *text = loaded;
    else
        phys2d_text_free(&loaded);
    return status == PHYS2D_OK;
}

/* A file's name may hold anything: the controls of ASCII, or those of Latin-1 spelt in UTF-8. */
static void mask_controls(char *line)
{
    for (unsigned char *at = (unsigned char *)line; *at; at++) {
        if (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7f)
            *at = '?';
    }
}

void cli_format_error(const char *path, const phys2d_error *error, char *line, size_t size)
{
    if (size == 0)
        return;
    if (error->line)
        (void)snprintf(line, size, "%s:%zu:%zu: %s", path, error->line, error->column,
                       error->message);
    else
        (void)snprintf(line, size, "%s: %s", path, error->message);
    mask_controls(line);
}

void cli_print_error(void *path, const phys2d_error *error)
{
    char line[CLI_PATH_SIZE + MESSAGE_SIZE];
    cli_format_error(path, error, line, sizeof line);
    (void)fprintf(stderr, "%s\n", line);
}
