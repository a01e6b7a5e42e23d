package diagnose

import "regexp"

// rewordings are causes for a runtime whose messages are hard to read. The first pattern that
// matches gives the kind, and its groups fill in the detail.
type rewordings []struct {
	pattern string
	kind    kind
	detail  string // a template for regexp.Expand
}

func (list rewordings) finding(message string) *finding {
	for _, r := range list {
		re := regexp.MustCompile(r.pattern)
		if at := re.FindStringSubmatchIndex(message); at != nil {
			return &finding{kind: r.kind, detail: string(re.ExpandString(nil, r.detail, message, at))}
		}
	}
	return &finding{kind: undefined}
}
