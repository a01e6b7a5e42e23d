package batch

import (
	"context"
	"errors"
	"path"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// maxExcerpts is how many failures of a submission keep their excerpts. With
// more, a large batch graded with --all would not fit in memory.
const maxExcerpts = 3

// Local grades on this machine. A job runs one test at a time, which wastes no work.
// Near the end of a batch, idle cores run more tests of the jobs that are left.
type Local struct {
	options  grade.Options
	lang     string
	spare    chan struct{}
	problems map[string]*localProblem
}

// A localProblem is what all jobs of one problem share.
type localProblem struct {
	suite   *suite.Suite
	results *grade.ResultCache
	digest  string
}

// NewLocal returns a grader for options.Jobs cores. lang, if set, is the language
// of every submission. Add the problems before the first job, and Close it after the last.
func NewLocal(options grade.Options, lang string) *Local {
	l := &Local{options: options, lang: lang, spare: make(chan struct{}, options.Jobs), problems: map[string]*localProblem{}}
	l.options.Spare = l.spare
	return l
}

// Add registers a problem under the name that jobs use. An error is the problem's fault.
func (l *Local) Add(ctx context.Context, name string, s *suite.Suite) error {
	if err := s.Check(); err != nil {
		return err
	}
	digest, err := grade.Digest(ctx, s, l.options)
	if err != nil {
		return err
	}
	l.problems[name] = &localProblem{s, grade.NewResultCache(s, grade.ForGrading), digest}
	return nil
}

// Digest returns the suite digest that the results of a problem carry.
func (l *Local) Digest(name string) string { return l.problems[name].digest }

// Close saves new results to the cache. It does not close the problems.
func (l *Local) Close() {
	for _, p := range l.problems {
		p.results.Save()
	}
}

// Idle makes one more core available to the running jobs.
func (l *Local) Idle() {
	select {
	case l.spare <- struct{}{}:
	default: // every core is available already
	}
}

// Grade grades one job. It returns an error only if ctx has ended.
func (l *Local) Grade(ctx context.Context, job Job) (result.Submission, error) {
	p, options := l.problems[job.Problem], l.options
	options.Cache = p.results
	prog, err := Open(p.suite.Builder, job.Path, job.Files, l.lang, p.suite.Problem)
	if err != nil { // the bytes alone decide this, so it is the author's fault
		return l.Rejected(job, validText(err)), ctx.Err()
	}
	r, err := grade.Run(ctx, p.suite, prog, options)
	if err != nil {
		return l.failed(job, prog.Language(), err), ctx.Err()
	}
	return p.newSubmission(job, r), nil
}

// Rejected returns the CE of work that is no program.
func (l *Local) Rejected(job Job, reason string) result.Submission {
	p := l.problems[job.Problem]
	r := grade.Unjudged(p.suite, l.lang, l.options, result.CE)
	r.CompileOutput = reason
	return p.newSubmission(job, r)
}

// Failed returns the JE of a job that could not be graded.
func (l *Local) Failed(job Job, err error) result.Submission { return l.failed(job, l.lang, err) }

func (l *Local) failed(job Job, lang string, err error) result.Submission {
	p := l.problems[job.Problem]
	r := grade.Unjudged(p.suite, lang, l.options, result.JE)
	r.Cases = []result.Case{}
	s := p.newSubmission(job, r)
	s.Message = validText(err)
	return s
}

func validText(err error) string { return strings.ToValidUTF8(err.Error(), "\uFFFD") }

// Open opens a submission from its bytes, so that it can reach no other file.
func Open(b *program.Builder, name string, files submission.Files, lang string, p *problem.Problem) (*program.Program, error) {
	if len(files) == 0 {
		return nil, errors.New(name + " holds no file")
	}
	fsys := fstest.MapFS{}
	for file, data := range files {
		fsys[file] = &fstest.MapFile{Data: data, Mode: 0o644}
	}
	return b.Open(p.Submission(program.Spec{Name: name, FS: fsys, Path: path.Base(name), Alone: true, Lang: lang}))
}

func (p *localProblem) newSubmission(job Job, r *result.Result) result.Submission {
	s := result.NewSubmission(r, job.Path, job.Author)
	s.Suite = p.digest
	failures := 0
	for i := range s.Result.Cases {
		if c := &s.Result.Cases[i]; c.Failure != nil {
			if failures++; failures > maxExcerpts {
				c.Failure = nil
			}
		}
	}
	return s
}
