/* The library's documents say what it is, and their examples run. */
#include "support/check.h"
#include "support/client.h"

#include <string.h>

TEST(the_manual_has_every_public_function_and_no_other)
{
    const char *declared = shell_ok("grep -hE '^(PHYS2D_API|static inline)' include/phys2d/*.h | "
                                    "grep -oE 'phys2d_[a-z_]+\\(' | tr -d '(' | sort");
    CHECK_CONTAINS(declared, "phys2d_world_step\n");
    CHECK_TEXT(shell_ok("sed -n 's/^\\.It .* Fn \\([a-z0-9_]*\\).*/\\1/p' man/phys2d.3 | sort"),
               declared);
}

TEST(the_manual_names_every_field_of_a_public_record)
{
    const char *fields =
        "sed -n '/^typedef struct .*{$/,/^}/p' include/phys2d/*.h | grep '^    [a-z]' | "
        "sed 's|/\\*.*||' | grep -oE '[a-z_]+[,;]' | tr -d ',;'";
    CHECK_CONTAINS(shell_ok("%s", fields), "\nmax_torque\n");
    CHECK_TEXT(shell_ok("for field in $(%s); do grep -qE \"(Va|Fa) (.* )?$field( |\\$)\" "
                        "man/phys2d.3 || echo $field; done",
                        fields),
               "");
}

TEST(the_manuals_prototypes_agree_with_the_headers)
{
    shell_ok("{ echo '#include <phys2d/phys2d.h>'; sed -n -e 's/ Ns Fn / Fn /; s/\" \"/, /g' "
             "-e 's/^\\.It Ft \\(.*\\) Fn \\([a-z0-9_]*\\) \"*\\([^\"]*\\)\"*$/\\1 \\2(\\3);/p' "
             "man/phys2d.3; } >$HERE/prototypes.c");
    CHECK_CONTAINS(shell_ok("cat $HERE/prototypes.c"), "phys2d_world_step(phys2d_world *world);");
    shell_ok("${CC:-cc} -Iinclude -fsyntax-only $HERE/prototypes.c");
}

/* The text from just after `open` to the next `close`. */
static const char *block_of(const char *path, const char *open, const char *close)
{
    const char *start = strstr(read_file(path), open);
    const char *end = start ? strstr(start + strlen(open), close) : NULL;
    if (!end)
        FAIL("%s has no example", path);
    start += strlen(open);
    return text_of("%.*s\n", (int)(end - start), start);
}

TEST(the_readmes_example_drops_a_ball)
{
    const char *source = write_file("example.c", block_of("README.md", "\n```c\n", "\n```"));
    CHECK_CONTAINS(shell_ok("%s", build_client(source)), text_of("%.3f", 9 - 9.81 / 2));
}

TEST(the_manuals_example_reports_an_impact_and_draws)
{
    write_file("example.roff", block_of("man/phys2d.3", ".Bd -literal -offset indent\n", "\n.Ed"));
    shell_ok("sed 's/\\\\e/\\\\/g' $HERE/example.roff >$HERE/example.c");
    const char *output = shell_ok("%s", build_client("$HERE/example.c"));
    CHECK_CONTAINS(output, " at 1.000 s\n");
    CHECK_CONTAINS(output, "@");
}
