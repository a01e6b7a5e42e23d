package result

import "strconv"

// An Own is the result that an ICPC package gives a program by its own rules.
type Own struct {
	Verdict  string   `json:"verdict,omitempty"` // as ICPC spells it; a 2025-09 package gives only a score
	Score    *float64 `json:"score,omitempty"`   // nil if it rejects the program, or has no scores
	Minimize bool     `json:"minimize,omitempty"`
}

// Accepted reports whether the package does not reject the program.
func (o *Own) Accepted() bool { return o.Verdict == "" || o.Verdict == string(AC) }

// String returns a text such as "AC, 50".
func (o *Own) String() string {
	if o.Score == nil {
		return o.Verdict
	}
	text := strconv.FormatFloat(*o.Score, 'f', -1, 64)
	if o.Verdict != "" {
		text = o.Verdict + ", " + text
	}
	if o.Minimize {
		text += " (lower is better)"
	}
	return text
}

// OwnLine words the package's own result. It is "" if there is none, or if it would only
// repeat the verdict and the score. It is not escaped.
func (r *Result) OwnLine() string {
	o := r.Own
	if o == nil {
		return ""
	}
	sameVerdict := o.Verdict == "" || o.Verdict == string(r.Verdict)
	if sameVerdict && (o.Score == nil || *o.Score == r.Score && len(r.Groups) > 0 && !r.Partial) {
		return ""
	}
	if r.Partial {
		return "the package's own result on these tests: " + o.String()
	}
	return "the package's own result: " + o.String()
}
