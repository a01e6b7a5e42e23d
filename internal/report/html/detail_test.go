package html_test

import (
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

func fullExcerpt(text string) result.Excerpt {
	return result.Excerpt{Text: text, Size: int64(len(text))}
}

// markedExcerpt returns an excerpt whose first difference lies between head and rest.
func markedExcerpt(head, rest string, line int64) result.Excerpt {
	e := fullExcerpt(head + rest)
	e.Mark = &result.Mark{Index: len(head), Line: line}
	return e
}

func failing(f result.Failure) result.Submission {
	s := submission("a", "sum", result.WA, 0)
	s.Result.Cases[0].Failure = &f
	return s
}

func marksTheDifference(br browser) {
	for _, c := range []struct{ head, rest, mark, line string }{
		{"1\n한😀 ", "42 7\n8\n", "42", "한😀 42 7"},
		{"1\n2", "\r\n", `\r`, `2\r`},
		{"1\n2", "\u200b\n", "U+200B", "2U+200B"},
		{"1\n2", "  \n", "·", "2··"},
		{"1\n2", "\n3\n", "end of line", "2end of line"},
		{"1\n", "", "end of output", "end of output"},
	} {
		br.open(batchOf(failing(result.Failure{Input: fullExcerpt("5 6\n"), Expected: markedExcerpt("", "x\n", 9), Got: markedExcerpt(c.head, c.rest, 9)})))
		br.want("nav") // a single submission has no scoreboard
		br.want("[data-pane=Input] .line", "5 6")
		br.want("mark", "x", c.mark)
		br.want(`[data-pane=Got] [data-n="8"]`, "1")
		br.want(`[data-pane=Got] .marked[data-n="9"]`, c.line)
	}
}

func showsTests(br browser) {
	s := failing(result.Failure{Interactive: true, Pass: 2, PassInput: &result.Excerpt{Text: "next\n", Size: 5}, Dialogue: &result.Dialogue{Total: 9, Lines: []result.DialogueLine{
		{Line: 1, From: "interactor", Text: "100"}, {Line: 9, From: "program", Text: "7", Unended: true},
	}}})
	s.Groups = []result.Group{{Name: "small", Score: 15, MaxScore: 30}, {Name: "large", MaxScore: 70, BlockedBy: "small", Includes: []string{"edge", "tiny"}}}
	s.Result.Cases[0].Credit, s.Result.Cases[0].CPU = 0.5, 500
	s.Result.Cases = append(s.Result.Cases,
		result.Case{Name: "slow", Verdict: result.TLE, CPU: 1000.2, MemoryKiB: 3072, Message: "too slow"},
		result.Case{Name: "left", Verdict: result.Skip})
	br.open(batchOf(s))
	br.want("[data-pane=Dialogue] .line", "interactor:100", "… 7 lines", "program:7 no line feed")
	br.want(`[data-pane$="input in pass 2"] .line`, "next")
	br.want("#groups li", "small15 / 30", "large0 / 70includes edge, tinyneeds small to pass")
	br.want("#tests td", "✗WA50% credit", "500 ms", "1 MiB", "◷TLE", "1.001 s", "3 MiB")
	drawn := eval[string](br, `[...document.querySelectorAll("#tests .bar")].map(b => Math.round(b.firstChild.offsetWidth / b.offsetWidth * 4)).join()`)
	if drawn != "2,1,4,3" {
		br.Errorf("bars fill %s quarters of their limits", drawn)
	}
	br.press("tr:last-child .expander")
	br.want(".more", "too slow")
	br.press("[aria-expanded=true]")
	br.want(".more")
	br.press(".choices button:last-child")
	br.want("tbody th", "sample/1", "slow", "left")

	s = submission("a", "sum", result.CE, 0)
	s.Result.Cases[0].Verdict, s.CompileOutput = result.Skip, "a.c:1: error\n\tretur 0;"
	br.open(batchOf(s))
	br.want("pre", s.CompileOutput)
}

func showsTheDiagnosis(br browser) {
	s := failing(result.Failure{})
	s.Diagnosis = &result.Diagnosis{File: "<b>.py", Line: 7, Message: "no such key: <img>", Source: "if a<b: c[d]"}
	br.open(batchOf(s))
	br.want("#diagnosis :is(.message, figcaption b, pre)", "no such key: <img>", "<b>.py:7", "if a<b: c[d]")
}

func keepsHiddenTestsHidden(br browser) {
	s := failing(result.Failure{Input: fullExcerpt("secret"), Got: fullExcerpt("secret")})
	s.Result.Cases[0].Hidden, s.Result.Cases[0].Message, s.Note = true, "secret", "secret"
	s.Diagnosis = &result.Diagnosis{Message: "secret"}
	br.open(batchOf(result.NewSubmission(&s.Result, s.Path, s.Author)))
	br.want("#tests tbody tr > *", "sample/1hidden", "✗WA", "1 ms", "1 MiB")
	packed := eval[string](br, `new Response(new Blob([Uint8Array.from(atob(document.getElementById("chunk-0").textContent),
		c => c.charCodeAt(0))]).stream().pipeThrough(new DecompressionStream("gzip"))).text()`)
	if strings.Contains(packed, "secret") || !strings.Contains(packed, `"WA"`) {
		br.Errorf("the page holds %s", packed)
	}
}

func keepsTextAsText(br browser) {
	for text, shown := range map[string]string{
		"</script><img src=x>": "", "<!--<script>": "", "__proto__": "", `"'&amp; #%+=`: "",
		"a\u2028b\u202ec\x00": "aU+2028bU+202EcU+0000",
	} {
		if shown == "" {
			shown = text
		}
		name := display.Escape(text)
		s := submission(text, text, result.WA, 0)
		s.CompileOutput, s.Groups = text, []result.Group{{Name: text, MaxScore: 1}}
		s.Result.Cases[0].Name, s.Result.Cases[0].Message = text, text
		s.Result.Cases[0].Failure = &result.Failure{Input: fullExcerpt(text), Got: fullExcerpt(text), Stderr: fullExcerpt(text)}
		b := batchOf(s)
		b.Skipped = []result.Skipped{{Path: text, Reason: text}}
		br.open(b)
		br.set("problem", name)
		br.want(nameCells+`, [data-sort^="of:"], dt, dd`, name, name, name, name)
		br.press("a.result")
		br.await("#detail")
		br.reload()
		br.await("#detail")
		br.want("h1 bdi, .expander", name, name, name)
		br.want("pre, .message, .line, #groups .spread > span", shown, shown, shown, shown, shown, shown)
		br.want("img")
	}
}

func allowsOnlyItsOwnCode(br browser) {
	br.open(smallBatch())
	const image = `Object.assign(new Image(), {src: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>"}).decode()`
	for _, load := range []string{image, `fetch("data:,text")`} {
		if eval[bool](br, load+".then(() => true, () => false)") {
			br.Errorf("the policy allows %s", load)
		}
	}
	if !eval[bool](br, `(() => { try { document.createElement("p").innerHTML = "<b>"; return false } catch { return true } })()`) {
		br.Error("text can become markup")
	}
}

func fitsAPhone(br browser) {
	long := strings.Repeat("w", 300)
	s := submission(long, long, result.WA, 0)
	s.Result.Cases[0].Name, s.Result.Cases[0].Message = long, long
	s.Result.Cases[0].Failure = &result.Failure{Input: fullExcerpt(long), Got: markedExcerpt(long, long, 1), Stderr: fullExcerpt(long)}
	s.Groups = []result.Group{{Name: long, MaxScore: 1}}
	b := batchOf(s)
	b.Skipped = []result.Skipped{{Path: long, Reason: long}}
	br.resize(360, 700)
	br.open(b)
	fits := func(view string) {
		br.await(view)
		if width := eval[int](br, "document.documentElement.scrollWidth"); width > 360 {
			br.Errorf("%s is %d wide", view, width)
		}
	}
	fits("#board")
	br.press("a.result")
	fits("#detail")
}
