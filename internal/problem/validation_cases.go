package problem

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// InvalidDir is the folder of the validation cases. It holds none that is Right.
const InvalidDir = "invalid"

// A ValidationCase tests the problem's own programs. It is an input that the validator
// must refuse. With an Output, it is a valid input, and the checker must reject that
// output, or accept it if it is Right.
type ValidationCase struct {
	Test   // its Group is "" unless it is in a group's folder
	Output *File
	Right  bool

	Advisory bool // whatever goes wrong with it is only a warning
}

// GroupsToTry returns the groups by whose rules c's input may be valid, the likeliest first.
func (p *Problem) GroupsToTry(c ValidationCase) (names []string) {
	if c.Group != "" || c.Rules.ValidatorArgs != nil {
		return []string{c.Group}
	}
	for _, g := range slices.Backward(p.Groups) {
		names = append(names, g.Name)
	}
	for _, t := range p.Tests {
		if !slices.Contains(names, t.Group) {
			names = append(names, t.Group)
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

func (l *loader) validationCases() error {
	l.findValidationCases(l.p, "")
	return nil
}

// findValidationCases adds a group's cases to p, or all if group is "". No fault in them stops
// a problem from loading, or from being sound: the release ignored this folder.
func (f Tree) findValidationCases(p *Problem, group string) {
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
			f.findValidationCases(p, e.Name)
		case e.IsDir || byStem == nil || byStem[stem] != nil:
			unknown = append(unknown, e.Path)
		default:
			byStem[stem] = f.file(e.Path)
		}
	}
	for _, stem := range slices.SortedFunc(maps.Keys(files[".in"]), CompareNames) {
		c := ValidationCase{Test: Test{Name: stem, Group: group, Input: files[".in"][stem]}, Output: files[".out"][stem], Advisory: true}
		if c.Output != nil {
			c.Answer = files[".ans"][stem]
			delete(files[".out"], stem)
			delete(files[".ans"], stem)
		}
		p.ValidationCases = append(p.ValidationCases, c)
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
