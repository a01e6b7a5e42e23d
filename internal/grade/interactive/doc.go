// Package interactive joins a contestant's program and an interactor by pipes.
//
// The two talk directly, so a round trip costs what the kernel charges. The judge
// holds its own copies of all four ends: neither side gets SIGPIPE, and neither
// sees the end of its input before the judge has seen the other side end. That is
// what tells a rejection from the echo of a crash.
//
// A second run through a relay shows what was said, and who kept whom waiting.
package interactive
