// Package warm keeps interpreters running between the inputs of a search.
//
// A search makes a [Pool] and puts it in its context with [With]. Runs under that context
// may then be warm. A warm run is only a hint: confirm whatever is reported, cached or
// saved under [Without].
//
// # Rules
//
// These hold for every language, and callers need not know them.
//
//   - A program's first runs are fresh, and so is any run for which no server is free.
//     Servers start in the background.
//   - What a server cannot serve runs fresh: a dialogue, kept files, large data.
//   - A warm run that comes near a limit, or that its server does not finish, is thrown
//     away and repeated fresh.
//   - A program's first warm runs, and a few later ones, also run fresh. If the two differ,
//     or warm is no faster, or its servers keep ending, or most warm runs are thrown away, the
//     program goes cold: all its runs are fresh from then on, and [Pool.Notes] says why.
//   - The number of servers and their memory are bounded, and one that stays idle is ended.
//
// # Protocol
//
// A server is one long run of the runner, with the program's environment and memory limit.
// It serves one program, one input at a time. Its descriptors are:
//
//	0     a regular file, which the pool fills and rewinds before each request
//	1, 2  pipes: the program's stdout and stderr, which the pool reads
//	3     a pipe of requests, also /dev/fd/3
//	4     a pipe of replies, also /dev/fd/4
//
// So the program uses the real streams. The pool also fills the working folder before each
// request, and empties it afterwards. The server must undo everything else.
//
// A request is a 4-byte big-endian length, and that many bytes: the program's arguments,
// each followed by a NUL. A reply is one line, sent after all the program's output:
//
//	ready                  once, before the first request; earlier output is dropped
//	cold REASON            in place of ready: the program cannot be served, as in "it uses finalize"
//	done CODE CPU MEMORY   the exit code, microseconds of CPU time, and peak bytes
//	fresh                  run this input fresh; the server goes on
//	hashed                 the program took an identity hash code, so it must go cold
//
// A server that cannot undo an input exits without a reply, which costs one restart.
//
// A program can forge replies. So once it has seen an input, no text of theirs is shown.
package warm
