package problem

import (
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/tomlfile"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
)

// A Problem is everything known about a problem before any program is built
// or any test is read.
type Problem struct {
	ID      string
	Title   string
	Aliases []string
	Source  string

	// Origin says where the problem was found, for people: "built-in", a path,
	// or "built-in + problems/bossroom".
	Origin string
	// BuiltIn says that the problem is inside judge, though a folder may add tests to it.
	BuiltIn bool

	// Dir is the problem's folder or zip file on disk, or the folder that adds tests
	// to a built-in. It is empty for a built-in alone.
	Dir string

	// Format names the format that the problem was read from, or is "" for judge's own.
	// It is for messages: what a format implies is in the other fields.
	Format string
	// ReadOnly forbids writing to Dir, as for another tool's package or a zip file.
	ReadOnly bool
	// Loose says that Dir is not the problem's alone: only the tests in it are.
	Loose bool
	// Samples is set if the tests are not laid out in judge's own way.
	Samples *Samples
	Advice  Advice

	// Statements maps a language code to a Markdown file; statement.md is "en".
	Statements map[string]File

	Limits     Limits
	Allowances map[string]Allowance // by language id

	// DerivedTimeLimit, if set, says how to find Limits.Time, which is 0 until that is done.
	DerivedTimeLimit *Derivation

	IO IO // set it with UseFiles

	// Overlays are files added to every submission; see program.Spec.Overlays.
	Overlays map[string]fs.FS

	// Drivers is set if a submission is a function, and not a whole program.
	Drivers *program.Drivers

	// Another tool's package may state these. Zero leaves a limit to judge.
	BuildLimits program.BuildLimits // of a submission
	ToolLimits  Limits              // of one run of a checker or an interactor
	Margins     Margins

	Reference  *program.Spec // nil if every test has an answer
	Brute      *program.Spec
	Validators []program.Spec
	Checker    Checker
	Interactor *Tool

	// Passes, if above 1, is the most runs of a program on one test. The interactor, or else the
	// only checker, writes each further run's input. LastPassStandard leaves the interactor out of the last.
	Passes           int
	LastPassStandard bool

	// InputSpec, if set, says which inputs are valid, together with the Validators. See also SpecOf.
	InputSpec *spec.Spec
	SpecFile  SpecFile
	// SkippedSpec is the fault for which the folder's DefaultSpec is not used.
	SkippedSpec error

	// TrustBrute makes the brute force answer even where there is a reference.
	TrustBrute bool
	// GivenTimeLimit, if set, is the user's in place of the problem's. The brute force's follows it.
	GivenTimeLimit time.Duration
	// AnswersOptional lets a test have no answer. It then checks only how a run ends.
	AnswersOptional bool
	// AnswersRequired makes it an error if the brute force cannot finish a test.
	AnswersRequired bool

	// ValidatorProtocol is ICPC if only exit code 42 means a valid input, and not 0 too.
	ValidatorProtocol Protocol
	// SkipsValidator says that the package has a validator which is not among the Validators.
	SkipsValidator bool

	Tests      []Test  // in judging order
	Groups     []Group // declared groups, in order
	Generators []Generator
	Solutions  []Solution

	ValidationCases []ValidationCase

	// Grading is nil unless the problem is a package with rules of its own for a result.
	Grading *Grading

	// Unanswered are the tests that are left out for lack of a solver. A brute force makes
	// them Tests, and a search runs them in any case.
	Unanswered []Test

	// Warnings name what was skipped while loading, and why.
	Warnings []string

	// VerifyWarnings matter only to someone who verifies or exports the problem.
	VerifyWarnings []string

	// Overrides are those that were applied, and FlagPrograms their programs, by path.
	Overrides    Overrides
	FlagPrograms map[string]program.Spec

	noAnswer error          // see CheckAnswers
	doc      *tomlfile.Doc  // problem.toml, for warnings that come after loading
	groupAt  map[string]int // see IndexGroups
	closers  []io.Closer

	specErr    error                 // see CheckSpec
	groupSpecs map[string]*spec.Spec // of the groups that have constraints
}

// Submission returns spec with the files and the limits that p has for building one.
func (p *Problem) Submission(spec program.Spec) program.Spec {
	spec.Problem, spec.Overlays, spec.Drivers, spec.Limits = p.ID, p.Overlays, p.Drivers, p.BuildLimits
	return spec
}

// OnClose registers an open file or folder that the problem's files are read through.
func (p *Problem) OnClose(c io.Closer) { p.closers = append(p.closers, c) }

// Close closes what OnClose registered. The problem's files cannot be read afterwards.
func (p *Problem) Close() {
	for _, c := range p.closers {
		c.Close()
	}
	p.closers = nil
}

// Limits bound one run of a submission on one test.
type Limits struct {
	Time   time.Duration // CPU time
	Memory int64         // bytes
	Output int64         // bytes
}

// Margins are the factors by which solutions should miss the time limit.
type Margins struct {
	Right   float64 // the limit is at least this many times a right solution's time
	TooSlow float64 // a too-slow one needs at least this many times the limit
}

// A Derivation makes the time limit Factor times the slowest run of a Timed
// solution, rounded up to a multiple of Step.
type Derivation struct {
	Factor float64
	Step   time.Duration

	// The slowest solution and its time, once they have been measured here.
	Slowest string
	CPU     time.Duration
}

// An Allowance gives a language the time limit × Factor + Extra.
type Allowance struct {
	Factor float64
	Extra  time.Duration

	// The same for the memory limit. A factor of 0 is 1.
	MemoryFactor, MemoryExtra int64
}

// A Protocol is a way to call a checker or an interactor.
type Protocol string

// The protocols.
const (
	Testlib Protocol = "testlib"
	ICPC    Protocol = "icpc"
)

// A Tool is a problem's own checker or interactor.
type Tool struct {
	Protocol Protocol
	Program  program.Spec
	Args     []string // after the protocol's own arguments

	// MaxScore is the tool's score for a test that is fully correct. 0 leaves it to
	// the protocol: 100 for testlib's "partially correct", otherwise 1.
	MaxScore float64
	// KeepScore puts the score that it writes in the result, for a Grading.
	KeepScore bool
	// Filter, if set, rewrites the output and the answer before a checker reads them.
	Filter *Filter
}

// Unscored as a Tool's MaxScore means that it only accepts or rejects: a score that
// it writes is ignored, unless the test has a MaxScore of its own.
const Unscored = -1

// A Filter rewrites a text, for a format whose checkers expect it in a certain form.
type Filter struct {
	Name   string // for digests
	Effect string // what a filtered text is like, for messages
	Copy   func(to io.Writer, from io.Reader) error
}

// An ExtraComparison is a format's stricter rule. It runs after Checker.Compare has
// found no difference.
type ExtraComparison struct {
	Name    string // for digests
	Compare func(answer, output *io.SectionReader) (*checker.Difference, error)
}

// A Checker decides whether an output is right: by its Tools, which must all
// accept, or if there are none by comparing it with the answer.
type Checker struct {
	Compare checker.Checker
	Tools   []Tool

	// CompareLog applies Compare to what a testlib interactor writes for the
	// checker. Tools get that file in any case.
	CompareLog bool

	// AnswersMayFail means that an answer is only data for the Tools, which need not
	// accept it as an output.
	AnswersMayFail bool

	Extra *ExtraComparison // nil if Compare is all

	// Special means that the original judge accepts more than one output.
	Special bool
}

// Missing reports whether the comparison may reject a right output, for lack of a
// checker program or a tolerance.
func (c *Checker) Missing() bool {
	return c.Special && len(c.Tools) == 0 && c.Compare.AbsTolerance == 0 && c.Compare.RelTolerance == 0
}

// A File is a file of a problem, on disk or embedded.
type File struct {
	FS   fs.FS
	Path string // in FS
	Disk string // the same file on this machine, or ""

	// Verbatim keeps its line ends and its encoding, which may be what it tests.
	Verbatim bool
}

// A Test is one input, stored or generated.
type Test struct {
	Name  string // GROUP/NAME, or NAME outside a group
	Group string

	Input     *File      // nil if generated
	Generator *Generator // nil if stored
	Seed      int

	Answer *File // nil if the reference or the brute force gives it, or there is none

	Folder *Folder // its place in the Grading, if there is one

	Checksums Checksums
	Rules     Rules
}

// Checksums are the SHA-256 digests, in lower-case hex, that a test's files must have.
// An empty one is not checked.
type Checksums struct {
	File          string // where they are listed
	Input, Answer string
}

// Rules are the ways in which one test is judged differently from the rest.
type Rules struct {
	Compare  *checker.Checker // replaces Checker.Compare
	Args     []string         // after the Args of the checkers and the interactor
	OnlyArgs bool             // Args replace theirs
	MaxScore float64          // replaces their MaxScore

	ProgramArgs   []string   // the submission's arguments
	Files         *File      // a folder that is copied into the submission's working folder
	ValidatorArgs [][]string // for each of the Validators; replaces the group's
}

// ArgsFor returns the arguments of a checker or an interactor under these rules.
func (r Rules) ArgsFor(t Tool) []string {
	if r.OnlyArgs {
		return r.Args
	}
	return slices.Concat(t.Args, r.Args)
}

// SampleGroup holds the statement's examples.
const SampleGroup = "sample"

// A Group is a set of tests that is scored together.
type Group struct {
	Name          string
	Points        float64
	ScorePerTest  bool     // each test earns its share; otherwise the worst test decides
	Requires      []string // earlier groups that must pass in full
	Includes      []string // all other groups whose tests count here too, even through another group
	Hidden        bool
	ValidatorArgs []string
	Constraints   []string // rules that are added to the spec
}

// A Generator makes inputs, with a program or by drawing them from a spec.
type Generator struct {
	Name    string
	Program program.Spec
	Args    []string // may hold SeedMark
	Seed    int      // of its first test; 0 is 1
	Count   int      // of its tests; 0 if only a search uses it
	Group   string
	MaxSeed int // the greatest seed that it takes; 0 is any positive int32

	// Spec, if set, is drawn from in place of running a Program. Args then seed the draws.
	Spec *spec.Spec
	Size generate.Size

	// FixedSeedsOnly means that it need only work with its tests' seeds. If it fails with
	// another, `judge stress` stops using it, and the problem has no error.
	FixedSeedsOnly bool
}

// A Solution is an example program and the verdicts it is meant to get.
type Solution struct {
	Program program.Spec
	Expect  []string // its verdict must be one of these: "AC", "WA", ...

	// The verdicts of single tests. An empty list is not checked.
	Permitted []string // every test must give one of these
	Required  []string // some test must give one of these

	Declared Declared

	Score       *[2]float64 // its score must be in this range
	PartialIsAC bool        // a partial score counts as AC in the lists above
	Optional    bool        // it is not an error if judge cannot tell how to build it
	Advisory    bool        // whatever goes wrong with it is only a warning
	Timed       bool        // its time counts towards a derived time limit
}
