package submission

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// canvasName matches NAME_[LATE_]USER_ or [LATE_]anon_ID_, and then either
	// ATTACHMENT_FILE, text.html or link.html. A group has its name and one member's id.
	canvasName = lazy.Regexp(`\A(?:(LATE_)?(anon_[0-9A-Za-z]{5})|([^A-Z .]*?)_((?i:late_))?([1-9]\d*))_(?:([1-9]\d*)_(.+)|(text|link)\.html)\z`)
	// canvasCopy matches what Canvas adds to the name of a file that was uploaded before.
	canvasCopy = lazy.Regexp(`-[1-9]\d?\z`)
	// notCanvas matches an assignment's number or a date where Canvas has a name and an id, as
	// in hw_1_2024001_student1.py. The authors of such files would become one person.
	notCanvas = lazy.Regexp(`\A(?:hw|homework|assignment|lab|pa|ps|pset|project|week|20\d\d)_\d\d?_`)
)

func (*finder) isCanvas(n node) bool {
	return canvasName().MatchString(n.Name()) && !notCanvas().MatchString(n.Name())
}

// readCanvas reads Canvas's "Download Submissions", where each file has its author's prefix.
func (f *finder) readCanvas(top []node) (rest []node) {
	type upload struct {
		node
		match []string
	}
	var uploads []upload
	for _, n := range top {
		if m := canvasName().FindStringSubmatch(n.Name()); m != nil {
			uploads = append(uploads, upload{n, m})
		} else {
			rest = append(rest, n)
		}
	}
	// The latest attachment, which has the highest number, comes first.
	slices.SortStableFunc(uploads, func(a, b upload) int {
		return cmp.Or(cmp.Compare(len(b.match[6]), len(a.match[6])), cmp.Compare(b.match[6], a.match[6]))
	})
	class := people{}
	for _, u := range uploads {
		m := u.match
		id := m[2] + m[5]
		p := class.get(cmp.Or(m[3], id), id, u.path)
		p.late = p.late || m[1]+m[4] != ""
		if m[7] == "" {
			p.online = map[string]string{"text": "online text", "link": "a link"}[m[8]]
			continue
		}
		name := f.withoutCopyNumber(m[7])
		if i := slices.IndexFunc(p.files, func(m member) bool { return m.name == name }); i >= 0 {
			p.notes = append(p.notes, fmt.Sprintf("%s counts, and not %s, as it was uploaded later", path.Base(p.files[i].path), u.Name()))
		} else {
			f.give(p, u.node, name)
		}
	}
	f.addAll(class)
	return rest
}

// withoutCopyNumber returns sol.py for sol-1.py, unless "sol-1" is a problem.
func (f *finder) withoutCopyNumber(name string) string {
	stem := trimExt(name)
	if id, _ := f.Identify(stem); id != "" {
		return name
	}
	return cmp.Or(canvasCopy().ReplaceAllString(stem, ""), stem) + strings.TrimPrefix(name, stem)
}
