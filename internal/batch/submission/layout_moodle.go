package submission

import "github.com/judge/judge/internal/base/lazy"

// moodleName matches NAME_ID_assignsubmission_PLUGIN, and then a file's name if the download
// is not in folders. A folder's name ends in "_" in older versions. The default group has no id.
var moodleName = lazy.Regexp(`\A(.+?)(?:_(\d+))?_+assignsubmission_([a-z0-9]+)(?:_(.*))?\z`)

func (*finder) isMoodle(n node) bool { return moodleName().MatchString(n.Name()) }

// readMoodle reads Moodle's "Download all submissions", with or without folders.
func (f *finder) readMoodle(top []node) (rest []node) {
	class := people{}
	for _, n := range top {
		m := moodleName().FindStringSubmatch(n.Name())
		if m == nil {
			rest = append(rest, n)
			continue
		}
		switch p, plugin, name := class.get(m[1], m[2], n.path), m[3], m[4]; {
		case plugin == "onlinetext":
			p.online = "online text"
		case n.IsDir() && name == "" && p.folder == "":
			p.path, p.label, p.folder = n.path, n.path, n.path
			f.give(p, n, "")
		case name == "":
			f.give(p, n, plugin)
		default:
			f.give(p, n, name)
		}
	}
	f.addAll(class)
	return rest
}
