package interactive

import "golang.org/x/sys/unix"

// askUnread is the ioctl that counts the bytes in a pipe.
const askUnread = unix.TIOCINQ

// widen gives a pipe the room that it has in contests, so that a program may send
// many questions before it reads an answer. A machine may refuse.
func widen(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) }
