/* The main job, through a private sshd that listens on loopback and admits one key made for it. */
#include "pane.h"
#include "samples.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(0x7f000001);
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(probe >= 0 && bind(probe, (struct sockaddr *)&address, size) == 0 &&
          getsockname(probe, (struct sockaddr *)&address, &size) == 0);
    close(probe);
    return ntohs(address.sin_port);
}

/* It stays in the test's process group, which ends with the test. */
static void start_sshd(int port)
{
    bool is_root = geteuid() == 0;
    if (is_root)
        mkdir("/run/sshd", 0755);
    shell_ok(
        "cd \"$HERE\" && for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done");
    shell_ok("$(command -v sshd) -D -e -f /dev/null -h \"$HERE/host\" -oListenAddress=127.0.0.1:%d "
             "-oAuthorizedKeysFile=\"$HERE/user.pub\" -oStrictModes=no -oPidFile=none "
             "-oPasswordAuthentication=no -oKbdInteractiveAuthentication=no -oUsePAM=%s "
             ">\"$HERE/sshd.log\" 2>&1 &",
             port, is_root ? "yes" : "no");
    AWAIT(strstr(own_file("sshd.log"), "listening"));
}

TEST(a_ball_is_steered_over_real_ssh)
{
    setenv("PATH", text_of("%s:/usr/sbin:/usr/local/sbin", getenv("PATH")), 1);
    need_program("tmux");
    need_program("ssh");
    need_program("sshd");
    int port = free_port();
    start_sshd(port);
    pane_run(text_of("ssh -t -F /dev/null -i user -oIdentitiesOnly=yes -oIdentityAgent=none -p %d "
                     "-oUserKnownHostsFile=/dev/null -oStrictHostKeyChecking=no -oBatchMode=yes "
                     "127.0.0.1 \"$PHYS2D_TUI\" %s",
                     port, write_file("level.txt", TABLE)));
    SEE("cue x=80.00");
    pane_press("Right");
    AWAIT(pane_reading("x") > 81);
    pane_resize(100, 30);
    AWAIT(strstr(pane_row(29), "q quit"));
    pane_quit();
    SEE_NO("[0n");
}
