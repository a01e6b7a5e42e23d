package interactive

// fionread is the ioctl that counts the bytes in a pipe.
const fionread = 0x4004667f

// growPipe does nothing: a pipe's size cannot be set here.
func growPipe(uintptr) {}
