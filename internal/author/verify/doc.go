// Package verify checks that a problem is sound, as a chief judge would.
//
// [Run] works in stages: it makes the inputs, validates them, makes the answers, tries
// the checker, tries damaged texts and the validation cases, runs the solutions and the brute force,
// and makes the inputs again. A test that fails one stage is not usable in later ones,
// so one cause gives one finding.
//
// A stage applies steps to tests (step.go). Steps run in parallel, but their results are
// taken in order, so the number of jobs changes no finding. Each result is cached under
// the content that it depends on.
package verify
