// Package sandbox starts programs, confines them and measures them.
//
// # Processes
//
//	caller ── socket ──▶ helper ── vfork, exec ──▶ program ─▶ its descendants
//	       ── pipe ────▶
//
// On Linux each box is a helper: the caller's own executable, started once and
// taken over in init. All that is slow (namespaces, mounts, the seccomp filter,
// cgroups) is set up there once and inherited by each program for free.
//
// The socket carries one request and then one reply, with descriptors attached.
// The pipe carries the numbers of runs to cancel. When they close, for whatever
// reason, the helper kills its program, cleans up, and exits.
//
// The helper's main thread starts a program, traces it only to learn who signals it
// and what it holds as it exits, and reaps all its descendants. A second thread
// samples them on a timer, kills them at a limit, and answers seccomp's notifications.
// A cgroup, where one can be made, counts CPU time and is a backstop for the limits.
// Memory is always read from /proc, so that it is the same at every level and
// excludes the page cache.
//
// Between vfork and exec no Go code can run, so the child executes a table
// of system calls that was prepared for it: see script.
//
// # Levels
//
// At Full the helper is PID 1 of new mount, PID, network and IPC namespaces, and
// the program is chrooted into a read-only tree of bind mounts. Under root it
// gets a user id of its own. Otherwise a user namespace gives the helper its
// capabilities, and the program has none.
//
// At Basic a Landlock ruleset replaces the tree, and seccomp refuses what
// Landlock does not cover. At None there is neither.
//
// Elsewhere there is no helper and only None: see posixBox.
package sandbox
