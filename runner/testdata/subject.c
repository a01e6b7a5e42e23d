// The program under test. Its first argument says what it does. Every mode is
// bounded in time, memory and processes, even if nothing stops it.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <netinet/in.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/shm.h>
#include <sys/xattr.h>
#endif

static long amount;
static char block[1 << 16];

static void *spin(void *unused) {
    struct timespec t;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    } while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < amount);
    return unused;
}

static void *nap(void *unused) {
    sleep(20);
    return unused;
}

static void fill(void) {
    volatile char *p = malloc(amount << 20);
    for (long i = 0; i < amount << 20; i += 4096) p[i] = 1;
}

static long recurse(long depth) {
    volatile char frame[100] = {1};
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static void child(void) {
    alarm(20);
}

static int cat(const char *path) {
    int fd = open(path, O_RDONLY);
    for (ssize_t n; fd >= 0 && (n = read(fd, block, sizeof block)) > 0;) fwrite(block, 1, n, stdout);
    return fd < 0;
}

static int put(int fd, long bytes) {
    for (; fd >= 0 && bytes > 0; bytes -= sizeof block)
        if (write(fd, block, sizeof block) < 0) return 1;
    return fd < 0;
}

static void *signal_self(void *unused) { return raise(amount), unused; }

#define MODE(name) if (!strcmp(argv[1], name))

int main(int argc, char **argv, char **env) {
    if (argc < 2) return 0;
    alarm(20);
    const char *arg = argc > 2 ? argv[2] : "0";
    amount = atol(arg);
    pthread_t t;

    MODE("exit") return amount;
    MODE("abort") abort();
    MODE("spin") return spin(0) != 0;
    MODE("sleep") return nap(0) != 0;
    MODE("recurse") return recurse(amount) != amount;
    MODE("fill") return fill(), 0;
    MODE("hold") return fill(), sleep(20);
    MODE("reserve") return malloc(amount << 20) == 0;
    MODE("cat") return cat(arg);
    MODE("flood") return put(amount, 200 << 20);
    MODE("size") return printf("%ld", (long)lseek(0, 0, SEEK_END)) < 0;
    MODE("drain") { while (read(0, block, 4096) > 0) {} return 0; }
    MODE("env") { while (*env) puts(*env++); return 0; }
    MODE("open-files") { for (int fd = 3; fd < 1000; fd++) if (fcntl(fd, F_GETFD) >= 0) printf("%d ", fd); return 0; }
    MODE("spin-threads") { for (int i = 0; i < 4; i++) pthread_create(&t, 0, spin, 0); pthread_exit(0); }
    MODE("spin-children") { for (int i = 0; i < 4; i++) if (!fork()) return child(), spin(0), 0; while (wait(0) > 0) {} return 0; }
    MODE("fill-children") { for (int i = 0; i < 4; i++) if (!fork()) return child(), fill(), sleep(20); return sleep(20); }
    MODE("share") { fill(); for (int i = 0; i < 4; i++) if (!fork()) return usleep(200000); while (wait(0) > 0) {} return 0; }
    MODE("forks") { for (int i = 0; i < amount; i++) if (!fork()) return child(), sleep(20); return sleep(amount > 20 ? 1 : 0); }
    MODE("threads") { for (int i = 0; i < amount; i++) pthread_create(&t, 0, nap, 0); return sleep(1); }
    // A daemon holds stdout open for as long as it lives.
    MODE("daemon") {
        if (!fork()) { setsid(); if (!fork()) { child(); if (write(1, "up", 2) == 2) sleep(20); } return 0; }
        return usleep(amount * 1000);
    }
    MODE("write") return put(open(arg, O_WRONLY | O_CREAT, 0644), 1);
    MODE("big-file") return put(open("big", O_WRONLY | O_CREAT, 0644), amount << 20);
    MODE("many-files") {
        for (int i = 0; i < amount; i++) { char name[20]; sprintf(name, "f%d", i); put(creat(name, 0644), 1 << 20); }
        return 0;
    }
    MODE("deleted-files") {
        for (int i = 0; i < amount; i++) { int fd = creat("f", 0644); unlink("f"); put(fd, 1 << 20); }
        return sleep(2);
    }
    MODE("deleted-at-exit") {
        for (int i = 0; i < 8; i++) { int fd = creat("f", 0644); unlink("f"); put(fd, amount << 17); }
        return 0;
    }
    MODE("deleted-before-exit") {
        int fd[64];
        for (int i = 0; i < 64; i++) { fd[i] = creat("f", 0644); unlink("f"); if (!put(fd[i], amount << 14)) usleep(5000); }
        for (int i = 0; i < 64; i++) close(fd[i]);
        return 0;
    }
    MODE("closed-folders") return mkdir("a", 0) || mkdir("b", 0300) || put(creat("b/f", 0), amount << 19) || put(creat("b/g", 0), amount << 19) || usleep(50000);
    // It reads its input through a mapping, which it ends at once unless it has a second
    // argument. With a third, it maps a copy of the descriptor. Then it fills memory.
    MODE("map") {
        long size = lseek(0, 0, SEEK_END), sum = 0;
        volatile char *p = mmap(0, size, PROT_READ, MAP_PRIVATE, argc > 4 ? dup(0) : 0, 0);
        for (long i = 0; i < size; i += 4096) sum += p[i];
        usleep(argc > 3 ? 50000 : 0);
        munmap((void *)p, size);
        return fill(), !sum;
    }
    // It holds memory for a moment, and leaves its input unread.
    MODE("fill-briefly") {
        char *p = mmap(0, amount << 20, PROT_READ | PROT_WRITE, (argc > 3 ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS, -1, 0);
        return munmap(memset(p, 1, amount << 20), amount << 20);
    }
    MODE("many-children") {
        for (int i = 0, pid; i < amount; i++)
            if ((pid = fork()) <= 0) return pid ? 1 : (child(), sleep(20));
        return 0;
    }
    MODE("linked-file") return put(creat("a", 0600), amount << 20) || link("a", "b") || usleep(50000);
    MODE("raise") return kill(getpid(), amount);
    MODE("sleep-in-child") return fork() ? wait(0) < 0 : execl(argv[0], argv[0], "sleep", arg, (char *)0);
    MODE("raise-in-thread") { pthread_create(&t, 0, signal_self, 0); return sleep(20); }
    MODE("raise-in-child") { int pid = getpid(); return fork() ? sleep(20) : kill(pid, amount); }
    MODE("kill-child") { int pid = fork(); if (!pid) return child(), sleep(20); kill(pid, amount); return wait(0) != pid; }
    MODE("leave-files") return mkdir("d", 0700) || creat("d/f", 0) < 0 || symlink(arg, "d/link") || mkdir("shut", 0300) || chmod("d", 0);
    MODE("truncate") return truncate(arg, 0) && open(arg, O_RDONLY | O_TRUNC) < 0;
    MODE("chmod") return chmod(arg, 0777) & fchmod(0, 0777) & utimes(arg, 0) & 1;
    MODE("unlink") return unlink(arg) != 0;
    MODE("signal") return kill(amount ? amount : getppid(), SIGTERM) != 0;
    MODE("tcp") {
        struct sockaddr_in a = {.sin_family = AF_INET, .sin_port = htons(amount), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&a, sizeof a) != 0;
    }
    MODE("unix") {
        struct sockaddr_un a = {.sun_family = AF_UNIX};
        strncpy(a.sun_path, arg, sizeof a.sun_path - 1);
        return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&a, sizeof a) != 0;
    }
#ifdef __linux__
    MODE("trace") return ptrace(PTRACE_SEIZE, amount, 0, 0) != 0;
    MODE("limit") return prlimit(amount, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) != 0;
    MODE("xattr") return setxattr(arg, "user.judge", "x", 1, 0) != 0;
    MODE("shm") { int id = shmget(IPC_PRIVATE, 4096, 0600); return id < 0 || shmctl(id, IPC_RMID, 0); }
    MODE("namespace") return unshare(CLONE_NEWUSER) != 0;
#endif
    return 99;
}
