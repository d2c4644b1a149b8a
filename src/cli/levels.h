/* Finding and opening the level that a command line names. */
#ifndef CLI_LEVELS_H
#define CLI_LEVELS_H

#include <phys2d/level.h>

enum { CLI_PATH_SIZE = 4096 };

/* Stores the folder of the shipped levels: levels/ beside a program that runs where it was built,
 * else the installed one. `program` is argv[0]. False if there is neither. */
bool cli_level_folder(const char *program, char folder[CLI_PATH_SIZE]);

/* Stores the path that LEVEL means: itself if it is "-" or a file, else the shipped level that
 * "box", "box.txt" or "levels/box.txt" names, else itself again, for opening it to fail. */
void cli_find_level(const char *program, const char *name, char path[CLI_PATH_SIZE]);

/* Stores the path of the level that a `next` statement names, with or without ".txt": the one in
 * the folder of the level at `from`, else the shipped one. False if there is neither. */
bool cli_find_next(const char *program, const char *from, const char *name,
                   char path[CLI_PATH_SIZE]);

/* Loads a file, or standard input for "-", and reads it as a level. Every failure, of the file or
 * of its text, goes to the handler. Hands over the text too, unless `text` is NULL. */
bool cli_open_level(const char *path, phys2d_level **level, phys2d_text *text,
                    phys2d_error_handler *handler, void *context);

/* Writes "PATH:LINE:COLUMN: message", or "PATH: message", with no control characters. */
void cli_format_error(const char *path, const phys2d_error *error, char *line, size_t size);

/* A handler that prints that line on standard error. Its context is the path. */
void cli_print_error(void *path, const phys2d_error *error);

#endif
