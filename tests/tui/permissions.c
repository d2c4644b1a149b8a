/* Who may read and write a level after a save, and the files that a save or a hang-up leaves. */
#include "pane.h"
#include "samples.h"

#include <signal.h>
#include <unistd.h>

#define IN_HERE(command) shell_ok("cd \"$HERE\" && " command)

static void edit_and_save(void)
{
    SEE("t=");
    pane_press("e Tab Up w Enter");
}

/* User 4002, of groups 4002 and 4100, tries to save a level with this owner and mode. */
static void save_as_another_user(const char *owner, const char *mode)
{
    need_program("setpriv");
    if (geteuid() != 0)
        test_skip("only root can make another user's file");
    write_file("level.txt", CROSSING);
    shell_ok("cd \"$HERE\" && cp \"$PHYS2D_TUI\" program && chmod 777 . program && "
             "chown %s level.txt && chmod %s level.txt",
             owner, mode);
    pane_run("setpriv --reuid 4002 --regid 4002 --groups 4100 ./program --paused level.txt");
    edit_and_save();
}

TEST(a_groups_file_stays_the_groups_when_another_member_saves_it)
{
    save_as_another_user("4001:4100", "660");
    SEE("Saved level.txt");
    CHECK_TEXT(IN_HERE("stat -c '%%g %%a' level.txt"), "4100 660\n");
}

TEST(a_group_that_cannot_be_kept_does_not_pass_its_rights_to_another)
{
    save_as_another_user("4002:4200", "664");
    SEE("Saved level.txt");
    CHECK_TEXT(IN_HERE("stat -c '%%g %%a' level.txt"), "4002 644\n");
}

#ifdef __linux__
static void set_acl(const char *arguments)
{
    need_program("setfacl");
    if (shell("cd \"$HERE\" && setfacl %s", arguments).status != 0)
        test_skip("this file system has no access control lists");
}

TEST(a_save_that_would_lock_the_author_out_is_refused)
{
    write_file("level.txt", CROSSING);
    set_acl("-m u:4002:rw level.txt");
    save_as_another_user("4001:4001", "660");
    SEE("Not saved: level.txt: Operation not permitted");
    CHECK_TEXT(own_file("level.txt"), CROSSING);
}

static void check_that_a_save_keeps_the_acl(const char *change)
{
    write_file("level.txt", CROSSING);
    set_acl(change);
    const char *before = IN_HERE("getfacl level.txt");
    pane_run("\"$PHYS2D_TUI\" --paused level.txt");
    edit_and_save();
    SEE("Saved level.txt");
    CHECK_TEXT(IN_HERE("getfacl level.txt"), before);
}

TEST(saving_keeps_an_access_control_list)
{
    check_that_a_save_keeps_the_acl("-m u:4001:rw,g::- level.txt");
}

TEST(saving_does_not_add_the_folders_default_access_control_list)
{
    check_that_a_save_keeps_the_acl("-d -m u:4001:rw .");
}
#endif

TEST(the_backup_and_the_recovery_file_of_a_private_level_are_private)
{
    pane_play("--paused", CROSSING);
    IN_HERE("chmod 600 level.txt");
    pane_press("e Tab Up");
    SEE("level.txt*");
    write_file("level.txt", TABLE);
    SEE("changed on disk");
    pane_press("w Enter");
    SEE("kept as level.txt.1");
    pane_press("b");
    SEE("level.txt*");
    kill(pane_program(), SIGTERM);
    SEE("the unsaved edits are in level.txt.recovered");
    CHECK_TEXT(IN_HERE("ls -l level.txt.1 level.txt.recovered | cut -c 1-10"),
               "-rw-------\n-rw-------\n");
}

TEST(a_second_recovery_file_is_named_after_the_first_is_deleted)
{
    write_file("level.txt.recovered.2", TABLE);
    write_file("level.txt.recovered.2.txt", TABLE);
    pane_play("--paused", CROSSING);
    SEE("Unsaved edits are in level.txt.recovered.2:");
}

TEST(a_save_removes_the_temporary_file_of_a_dead_process_but_not_of_a_live_one)
{
    const char *dead = IN_HERE("echo half >.phys2d-save.$$ && printf .phys2d-save.$$");
    const char *live = text_of(".phys2d-save.%d", (int)getpid());
    write_file(live, "half\n");
    pane_play("--paused", CROSSING);
    edit_and_save();
    SEE("Saved level.txt");
    CHECK_TEXT(own_file(dead), "");
    CHECK_TEXT(own_file(live), "half\n");
}
