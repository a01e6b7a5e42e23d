package interactive

// askUnread is FIONREAD, the ioctl that counts the bytes in a pipe.
const askUnread = 0x4004667f

// widen does nothing: a pipe's size cannot be set here.
func widen(uintptr) {}
