package problem

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// InvalidDir holds inputs and outputs that must be refused.
const InvalidDir = "invalid"

// An Invalid is an input that the validator must refuse. With an Output, it is a valid
// input, and the checker must reject that output.
type Invalid struct {
	Test   // its Group is "" unless it is in a group's folder
	Output *File
}

func (l *loader) invalid() error {
	l.findInvalid(l.p, "")
	return nil
}

// findInvalid adds the files of InvalidDir, or of a group's folder in it, to p. No fault in
// them stops a problem from loading.
func (f Tree) findInvalid(p *Problem, group string) {
	dir := path.Join(InvalidDir, group)
	skip := func(message string) { p.VerifyWarnings = append(p.VerifyWarnings, "skipped "+message) }
	entries, err := f.Entries(dir, func(name string) bool { return junk.Matches(name) || isDoc(name) })
	if err != nil {
		skip(f.Show(dir) + ": " + err.Error())
	}
	files := map[string]map[string]*File{".in": {}, ".out": {}, ".ans": {}} // by extension and stem
	var unknown []string
	for _, e := range entries {
		ext := path.Ext(e.Path)
		switch byStem, stem := files[strings.ToLower(ext)], strings.TrimSuffix(e.Path, ext); {
		case e.IsDir && group == "" && p.namesGroup(e.Name):
			f.findInvalid(p, e.Name)
		case e.IsDir || byStem == nil || byStem[stem] != nil:
			unknown = append(unknown, e.Path)
		default:
			byStem[stem] = f.file(e.Path)
		}
	}
	for _, stem := range slices.SortedFunc(maps.Keys(files[".in"]), CompareNames) {
		c := Invalid{Test{Name: stem, Group: group, Input: files[".in"][stem]}, files[".out"][stem]}
		if c.Output != nil {
			c.Answer = files[".ans"][stem]
			delete(files[".out"], stem)
			delete(files[".ans"], stem)
		}
		p.Invalid = append(p.Invalid, c)
	}
	for _, ext := range []string{".out", ".ans"} {
		for _, file := range files[ext] {
			unknown = append(unknown, file.Path)
		}
	}
	if slices.Sort(unknown); len(unknown) > 0 {
		skip(f.Several(unknown) + ": " + InvalidDir + "/ and its folder for each group hold NAME.in, and for a wrong output also NAME.out")
	}
}

func (p *Problem) namesGroup(name string) bool {
	return slices.ContainsFunc(p.Groups, func(g Group) bool { return g.Name == name }) ||
		slices.ContainsFunc(p.Tests, func(t Test) bool { return t.Group == name })
}
