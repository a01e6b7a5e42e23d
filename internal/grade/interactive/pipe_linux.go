package interactive

import "golang.org/x/sys/unix"

// fionread is the ioctl that counts the bytes in a pipe.
const fionread = unix.TIOCINQ

// growPipe gives a pipe the size that it has in contests, so that a program may send
// many queries before it reads a reply. The kernel may refuse.
func growPipe(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) }
