package html_test

import (
	"math"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/result"
)

// uncut requires all text of the elements to lie within the window and within what encloses it.
func (br browser) uncut(selector string) {
	br.Helper()
	br.await(selector)
	cut := eval[[]string](br, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].filter(e => {
		const text = new Range();
		text.selectNodeContents(e);
		const right = text.getBoundingClientRect().right;
		for (let box = e; box; box = box.parentElement) if (right > box.getBoundingClientRect().right + 1) return true;
	}).map(e => e.textContent)`)
	if len(cut) > 0 {
		br.Errorf("cut off: %q", cut)
	}
}

func isReadableOnAPhone(br browser) {
	long := strings.Repeat("a_long_name + ", 12)
	s := timed("Student One Hundred", result.RE, 33.33, 999.9)
	s.Problem, s.Result.Cases[0].MemoryKiB = "a-problem-with-a-long-name", 255_900
	s.CompileOutput = "a.c:1:43: error: " + long + "\n    1 | " + long + "x\n      | " + strings.Repeat(" ", len(long)) + "^"
	s.Result.Cases[0].Failure = &result.Failure{Stderr: fullExcerpt("Traceback:\n" + long), Feedback: fullExcerpt(long)}
	s.Diagnosis = &result.Diagnosis{File: "a.py", Line: 1, Message: long, Source: long}
	s.Result.Cases = append(s.Result.Cases, result.Case{Name: "asleep", Verdict: result.TLE, CPU: 5, Wall: 4001, MemoryKiB: 1024})
	other := timed("b", result.AC, 100, 999.9)
	other.Problem = s.Problem
	br.resize(390, 700)
	br.open(batchOf(s, other))
	br.uncut(".board td")
	br.press("tr:last-child a.result")
	br.await("#detail")
	br.uncut(".code pre:not(:has(.quoted)), .usage, .tests th, .tile div")
	if eval[bool](br, `[...document.querySelectorAll(".code")].some(e => e.scrollWidth > e.clientWidth)`) {
		br.Error("a message scrolls sideways")
	}
	// The caret stays in the column of what it points at.
	lefts := eval[[]float64](br, `["x", "^"].map(c => {
		const text = document.querySelector(".quoted").firstChild, range = new Range();
		range.setStart(text, text.data.indexOf(c));
		range.setEnd(text, text.data.indexOf(c) + 1);
		return range.getBoundingClientRect().x;
	})`)
	if math.Abs(lefts[0]-lefts[1]) > 3 {
		br.Errorf("the error and its caret are %v pixels from the left", lefts)
	}
}

// lowContrast lists the texts of the scoreboard whose contrast, as WCAG defines it, is under 4.5 to 1.
const lowContrast = `(() => {
	const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	function paint(e, property) {
		canvas.globalAlpha = 1;
		for (let p = e; p; p = p.parentElement) canvas.globalAlpha *= getComputedStyle(p).opacity;
		canvas.fillStyle = getComputedStyle(e)[property];
		canvas.fillRect(0, 0, 1, 1);
	}
	function paintBehind(e) {
		if (e.parentElement) paintBehind(e.parentElement);
		paint(e, "backgroundColor");
	}
	function luminance() {
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(c => (c /= 255) <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4);
		return .2126 * r + .7152 * g + .0722 * b + .05;
	}
	return [...document.querySelectorAll(".board *")].filter(e => e.lastChild instanceof Text).flatMap(e => {
		paintBehind(e);
		const behind = luminance();
		paint(e, "color");
		const ratio = Math.max(behind / luminance(), luminance() / behind);
		return ratio < 4.5 ? [e.textContent + ": " + ratio.toFixed(1)] : [];
	});
})()`

func keepsFadedResultsReadable(br browser) {
	b := batchOf()
	for _, v := range result.Verdicts {
		b.Submissions = append(b.Submissions, submission(string(v), "sum", v, 0), submission(string(v), "maze", result.WA, 0))
	}
	br.open(b)
	for _, dark := range []string{"not all", "all"} {
		// Firefox lets no test choose the colour scheme of an open page, so this rewrites the media query.
		eval[string](br, `([...document.styleSheets[0].cssRules].find(r => r.cssRules?.[0]?.selectorText === ":root")).media.mediaText = "`+dark+`"`)
		for _, verdict := range []string{"", "WA"} {
			br.set("verdict", verdict)
			if low := eval[[]string](br, lowContrast); len(low) > 0 {
				br.Errorf("dark on %s media, verdict %q: %q", dark, verdict, low)
			}
		}
		br.await(".faded")
	}
}

func drawsOnlyRealTrailingSpaces(br browser) {
	cut := func(e result.Excerpt) result.Excerpt {
		e.After = 9
		return e
	}
	br.open(batchOf(failing(result.Failure{
		Input: cut(fullExcerpt("1 \n2 \n")), Expected: cut(markedExcerpt("1 ", "2 \n3 ", 1)), Got: cut(markedExcerpt("1 ", "3 4 ", 1)),
		Dialogue: &result.Dialogue{Total: 2, Lines: []result.DialogueLine{{Line: 1, Text: "1 ", Cut: true}, {Line: 2, Text: "2 "}}},
	})))
	const more = "… 9 bytes more"
	br.want("[data-pane=Input] .line", "1·", "2·", more)
	br.want("[data-pane=Expected] .line", "1 2·", "3 …", more)
	br.want("[data-pane=Got] .line", "1 3 4 …", more)
	br.want("[data-pane=Dialogue] .line", "interactor:1 …", "interactor:2·")
}
