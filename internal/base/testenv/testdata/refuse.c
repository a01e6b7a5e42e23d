// Runs a command with some kernel features disabled: refuse WHAT COMMAND...
// WHAT holds "n" to refuse namespaces, as Docker does, "l" to hide Landlock and
// "p" to refuse ptrace.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(letter, error) \
    BPF_STMT(BPF_RET | BPF_K, strchr(argv[1], letter) ? SECCOMP_RET_ERRNO | error : SECCOMP_RET_ALLOW)
#define REFUSE(letter, call, error) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), RETURN(letter, error)

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const int landlock_create_ruleset = 444, clone3 = 435;
    struct sock_filter filter[] = {
        LOAD(nr),
        REFUSE('l', landlock_create_ruleset, ENOSYS),
        REFUSE('p', SYS_ptrace, EPERM),
        REFUSE('n', clone3, ENOSYS),
        REFUSE('n', SYS_unshare, EPERM),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
        LOAD(args[0]),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_NEWUSER | CLONE_NEWNS, 0, 1),
        RETURN('n', EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) return 2;
    execvp(argv[2], argv + 2);
    return 2;
}
