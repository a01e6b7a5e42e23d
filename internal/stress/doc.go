// Package stress finds an input on which a program fails, and makes it small.
//
// # Theory of operation
//
// A failure is a run whose verdict is not AC. With the verdict JE it is the problem's
// fault, and is reported as it is. Two failures are alike if they have the same verdict
// and, for an RE, the same signal and exit code. [Run] works in four stages:
//
//  1. search tries inputs until one fails. A stream is a series of inputs: the problem's
//     tests, the stored ones smallest first, one generator's for a series of seeds, or the
//     edits of known inputs that the validator accepts, which come late and seldom. Every
//     input has a position in one order, which interleaves the streams and gives small inputs
//     the most turns. Jobs may postpone a slow stream, but after a failure they go back for
//     all that comes before it. The earliest failure wins, unless a smaller stored test fails.
//  2. confirm runs that input again. If the runs are not all alike, the program is
//     flaky, and the input is reported without shrinking.
//  3. shrink collects candidates: ever smaller valid inputs that seem to fail alike. It
//     samples new small inputs, simplifies a built-in generator's random choices
//     (package replay) and edits the text (package shrink). Each is tried once, under a
//     short time limit, so a candidate is only a guess.
//  4. smallestConfirmed repeats candidates under the real limits, smallest first, and
//     takes the first that fails alike every time.
//
// [Smaller] is stages 3 and 4 alone, for the first failure of an ordinary run.
//
// An input may have no answer, for one of the reasons that are called a lack. The program
// runs on it all the same, and a tally counts what could not be checked. A brute force first
// gets a short time. If that is not enough, the input is late, and some of the jobs retry it.
//
// # Warm runs
//
// The search and the shrinker may use warm runs (package warm), and all else runs fresh. What
// warm runs find gets out in two ways only: through screen, which judges a failing input again
// from its generator on (warm.go), and as a candidate, which stage 4 validates, answers and
// runs again. If the fresh runs disagree, the session goes cold and carries on.
//
// # Quick builds
//
// The problem's programs may be quick builds (suite.WithQuickBuilds), and a generator's stream
// joins the search when it is built (build.go). A trial that ends in JE is repeated with the
// ordinary builds, and so is a generated test that fails.
//
// # Specs and guesses
//
// A drawing is a generator that the search adds, for inputs of one size from a spec
// (draw.go). Where the problem lacks a generator, or anything that validates, a guessed
// spec stands in (guess.go). An input is vouched for if it is a test, the user's or a
// generator's own, or if the problem's spec or validator accepts it. Any other is only
// guessed, so a solver that fails on it shows that it is invalid.
//
// # Guarantees
//
// An input is reported as a counterexample only if the program has failed on it under the
// real limits, and it is vouched for or the result says that it is not Validated.
//
// The order depends only on the seed and the problem, so a seed gives the same input
// whatever the number of jobs, warm or cold, unless time runs out, an input is late or the program is
// flaky. Only the counts of inputs and runs vary. One exception: when a stream is retired,
// because it gives no new input or cannot take other seeds, its inputs that are under way still count.
package stress
