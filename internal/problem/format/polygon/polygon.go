// Package polygon reads a package of Codeforces' Polygon, which problem.xml describes.
package polygon

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

const (
	descriptorFile = "problem.xml"
	outputLimit    = 256 * units.MiB // Polygon states none
	mainTestset    = "tests"
)

// descriptor is the part of problem.xml that matters to judging.
type descriptor struct {
	XMLName xml.Name `xml:"problem"`
	URL     string   `xml:"url,attr"`
	Names   []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Judging struct {
		InputFile  string    `xml:"input-file,attr"`
		OutputFile string    `xml:"output-file,attr"`
		RunCount   int       `xml:"run-count,attr"`
		Percent    bool      `xml:"treat-points-from-checker-as-percent,attr"`
		Testsets   []testset `xml:"testset"`
	} `xml:"judging"`
	Resources   []resource `xml:"files>resources>file"`
	Executables []source   `xml:"files>executables>executable>source"`
	Checker     struct {
		Name   string `xml:"name,attr"`
		Type   string `xml:"type,attr"`
		Source source `xml:"source"`
	} `xml:"assets>checker"`
	Interactor *struct {
		Source source `xml:"source"`
		Runs   []int  `xml:"runs>run"`
	} `xml:"assets>interactor"`
	Scorer     *struct{} `xml:"assets>scorer"`
	Validators []source  `xml:"assets>validators>validator>source"`
	Solutions  []struct {
		Tag    string `xml:"tag,attr"`
		Source source `xml:"source"`
	} `xml:"assets>solutions>solution"`
}

type source struct {
	Path string `xml:"path,attr"`
	Type string `xml:"type,attr"`
}

// Is reports whether a folder with these entries is a Polygon package.
func Is(names []string) bool { return slices.Contains(names, descriptorFile) }

type reader struct {
	*common.Reader
	descriptor
	set        *testset // the one that is judged
	include    []fs.FS
	hasTestlib bool
	listed     map[string]map[string]fs.DirEntry // by folder, then by name
}

// Read reads a Polygon package.
func Read(base *common.Reader) error {
	r := &reader{Reader: base, listed: map[string]map[string]fs.DirEntry{}}
	return r.Wrap(descriptorFile, common.Steps(r.parse, r.refuseUnsupported, r.limits, r.headers,
		r.checker, r.interactor, r.ioFiles, r.passes, r.validators, r.solutions, r.tests, r.groups, r.graders))
}

// lookup returns a file that problem.xml names, or nil if it is missing. It lists
// each folder once, which is far cheaper than a stat of every test.
func (r *reader) lookup(name string) (*problem.File, error) {
	if name == "" {
		return nil, nil
	}
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(clean) {
		return nil, fmt.Errorf("the path %.200q leads outside the package", name)
	}
	dir := path.Dir(clean)
	if r.listed[dir] == nil {
		entries, err := r.List(dir)
		if err != nil {
			return nil, err
		}
		r.listed[dir] = make(map[string]fs.DirEntry, len(entries))
		for _, entry := range entries {
			r.listed[dir][entry.Name()] = entry
		}
	}
	if entry := r.listed[dir][path.Base(clean)]; entry != nil {
		return r.Regular(dir, entry)
	}
	return nil, nil
}

func (r *reader) parse() error {
	data, err := r.ReadText(descriptorFile)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&r.descriptor); err != nil {
		line, _ := decoder.InputPos()
		return common.SyntaxError(data, line, fmt.Errorf("this is not what Polygon writes: %w", err))
	}
	r.Problem.Source = r.URL
	for _, name := range r.Names {
		if r.Problem.Title == "" || name.Language == "english" {
			r.Problem.Title = strings.TrimSpace(name.Value)
		}
	}
	sets := r.Judging.Testsets
	if len(sets) == 0 {
		return errors.New("there is no <testset> in <judging>")
	}
	r.set = &sets[max(0, slices.IndexFunc(sets, func(s testset) bool { return s.Name == mainTestset }))]
	for i := range sets {
		if set := &sets[i]; set != r.set && len(set.Tests)+set.Count > 0 {
			r.WarnAt(descriptorFile, "skipped the testset %.100q: only %.100q is judged", set.Name, r.set.Name)
		}
	}
	return nil
}

// refuseUnsupported fails on features that would make correct programs fail.
func (r *reader) refuseUnsupported() error {
	switch {
	case r.Scorer != nil:
		return errors.New("a custom scorer is not supported")
	}
	return nil
}

// ioFiles reads the files that solutions use. Polygon has two ways to say that there is none.
func (r *reader) ioFiles() error {
	files := problem.IO{Input: r.Judging.InputFile, Output: r.Judging.OutputFile}
	if files.Input == "stdin" {
		files.Input = ""
	}
	if files.Output == "stdout" {
		files.Output = ""
	}
	if err := r.Problem.UseFiles(files); err != nil {
		return fmt.Errorf("input-file and output-file: %w", err)
	}
	return nil
}

func (r *reader) limits() error {
	switch set := r.set; {
	case set.Millis <= 0 || set.Millis > (24*time.Hour).Milliseconds():
		return fmt.Errorf("<time-limit> is in milliseconds and must be from 1 to a day, not %d", set.Millis)
	case set.Memory < units.MiB:
		return fmt.Errorf("<memory-limit> is in bytes, and no program runs in %d", set.Memory)
	}
	r.Problem.Limits = problem.Limits{Time: time.Duration(r.set.Millis) * time.Millisecond, Memory: r.set.Memory, Output: outputLimit}
	return nil
}
