package program

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// standardName is the file in which a build names its standard, unless that is the default.
const standardName = "standard.txt"

// compileUnderAny compiles into dir under the first standard that works. If none does, the
// messages are those of the first, which is the one that the user expects.
func (s *sourceProgram) compileUnderAny(ctx context.Context, t *toolchain, dir string) error {
	if s.derived {
		return s.compileUnder(ctx, t, dir, s.standard, (*sourceProgram).compileWithHeader)
	}
	if only := s.requested(s.spec.Lang); only != nil {
		return s.compileUnder(ctx, t, dir, only, (*sourceProgram).compileWithHeader)
	}
	preferred := s.requested(s.spec.Prefer)
	err := s.compileUnder(ctx, t, dir, preferred, (*sourceProgram).compileWithHeader)
	first := rejection(err)
	if first == nil || len(s.lang.standards()) == 0 || slices.ContainsFunc(s.spec.Flags, func(f string) bool { return strings.HasPrefix(f, "-std=") }) {
		return err
	}
	err = s.compileUnderOthers(ctx, t, dir, preferred, first)
	if last, ok := errors.AsType[*CompileError](err); ok {
		// After a broken limit, another try may still succeed.
		return &CompileError{Output: first.Output, Limit: last.Limit}
	}
	return err
}

// compileUnderOthers goes on after the standard tried has ended in failure. It stops at
// anything but a rejection, so that a source costs at most one broken limit.
func (s *sourceProgram) compileUnderOthers(ctx context.Context, t *toolchain, dir string, tried *standard, failure *CompileError) error {
	// A precompiled header for each standard would be large, and seldom used.
	plain := func(s *sourceProgram, ctx context.Context, t *toolchain, dir string) error {
		return s.compile(ctx, t, dir, "")
	}
	var err error = failure
	if tried != nil {
		if err = s.compileUnder(ctx, t, dir, nil, plain); rejection(err) == nil {
			return err
		}
	}
	check := func(version string, flags ...string) string {
		if rejection(err) == nil {
			return ""
		}
		s, t := s.under(s.lang.standard(version), t)
		argv, readable := slices.Concat(s.lang.Compile, s.spec.Flags, flags), slices.Concat(t.Readable, s.lang.Readable)
		_, checkErr := s.runStep(ctx, t, argv, s.stagedFS(), readable, "")
		if r := rejection(checkErr); r != nil {
			return r.Output
		} else if checkErr != nil {
			err = checkErr
		}
		return ""
	}
	for _, version := range s.lang.hooks.(standardHooks).fallbacks(rejection(err).Output, check) {
		std := s.lang.standard(version)
		done := slices.Equal(std.flags, t.Values["{std}"]) && std.flags != nil || tried != nil && tried.version == version
		if !done && rejection(err) != nil {
			err = s.compileUnder(ctx, t, dir, std, plain)
		}
	}
	return err
}

// rejection returns err if it is a compiler's judgement of the sources, else nil.
func rejection(err error) *CompileError {
	if failure, ok := errors.AsType[*CompileError](err); ok && !failure.Limit {
		return failure
	}
	return nil
}

// compileUnder empties dir, compiles into it, and records the standard there.
func (s *sourceProgram) compileUnder(ctx context.Context, t *toolchain, dir string, std *standard,
	compile func(*sourceProgram, context.Context, *toolchain, string) error,
) error {
	if err := emptyDir(dir); err != nil {
		return err
	}
	s, t = s.under(std, t)
	if err := compile(s, ctx, t, dir); err != nil || std == nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, standardName), []byte(std.version), 0o644)
}

// builtUnder returns the standard of the build in dir, or nil for the default.
func (s *sourceProgram) builtUnder(dir string) *standard {
	version, err := os.ReadFile(filepath.Join(dir, standardName))
	if err != nil {
		return nil
	}
	return s.lang.standard(string(version))
}

// Standard names the standard of a program that has been built, as "C++17". It is ""
// for its language's default, unless that was asked for by name.
func (p *Program) Standard(ctx context.Context) string {
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return ""
	}
	return config.standard
}
