// Package program turns sources, executables and built-in functions into
// programs that all run the same way.
//
// A [Spec] says where a program is. [Builder.Open] reads its files into a snapshot
// in memory, so that what is hashed is what gets compiled. [Program.Build] runs the
// compiler in the sandbox, where it sees only that snapshot and its toolchain, and
// keeps the result in the cache:
//
//	src/        the sources
//	include/N/  the headers from the Nth header path, while compiling
//	program     what the compiler wrote to {output}
//
// Only toolchain probes and the build of Go's standard library run outside the
// sandbox, and neither sees a submission's files or folder.
//
// A function is built together with one of the problem's [Drivers].
//
// [Program.Checked] gives a second build of the same snapshot, with run-time checks, and
// [Program.Quick] one without optimisation.
//
// # Adding a language
//
//  1. Add its extensions and commands to languages.toml. That is enough for
//     single-file programs.
//  2. To follow its imports, choose a folder's entry point or find its toolchain
//     behind a shim, implement hooks in lang_NAME.go and add them to builtinHooks
//     in hooks.go. lang_ruby.go is a short example. If it has several standards, add
//     the standardHooks of standards.go.
//  3. Add it to programs in languages_test.go, to tools in main_test.go and to
//     docs/languages.md, and install its toolchain in .ci/install.
//  4. Other tools' formats have their own names for it, and export its own way to build
//     it. `git grep -il javascript` finds those lists.
package program
