"send" x=0..255
