package html_test

import (
	"fmt"

	"github.com/chromedp/chromedp"
	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/result"
)

const names = "tbody .name"

// submission returns one with a single test, which has the verdict.
func submission(author, problem string, v result.Verdict, score float64) result.Submission {
	return result.Submission{Author: author, Path: author + "/" + problem + ".c", Result: result.Result{
		Problem: problem, Verdict: v, Score: score, MaxScore: 100, Language: "c",
		Limits: result.Limits{CPU: 1000, MemoryKiB: 4096},
		Cases:  []result.Case{{Name: "sample/1", Verdict: v, CPU: result.Millis(score + 1), MemoryKiB: 1024}},
	}}
}

func bookOf(submissions ...result.Submission) *result.Batch {
	return &result.Batch{Submissions: submissions}
}

func smallClass() *result.Batch {
	late := submission("s10", "sum", result.WA, 0)
	late.Cases = append(late.Cases, result.Case{Name: "big", Verdict: result.JE, Message: "the checker crashed"})
	b := bookOf(
		submission("Zoe", "sum", result.AC, 100), submission("Zoe", "maze", result.TLE, 30),
		submission("김민준", "sum", result.WA, 40), submission("김민준", "maze", result.AC, 100),
		submission("s9", "sum", result.RE, 0), late)
	b.Skipped = []result.Skipped{{Path: "notes.txt", Reason: "not a source file"}}
	return b
}

func sortsAndFilters(r reader) {
	r.open(smallClass())
	r.want(names, "김민준", "Zoe", "s9", "s10")
	r.want("tbody .rank", "1", "2", "3", "3")
	r.want(".total", "140", "130", "0", "0")
	r.want("#skipped dt, #skipped dd", "notes.txt", "not a source file")

	r.press(`[data-sort="name"]`)
	r.want(names, "s9", "s10", "Zoe", "김민준")
	r.press(`[data-sort="of:maze"]`)
	r.want(names, "김민준", "Zoe", "s9", "s10")
	r.do(chromedp.KeyEvent("\r")) // the heading keeps the focus
	r.want(names, "Zoe", "김민준", "s9", "s10")
	r.want(`[aria-sort="ascending"]`, "maze")

	for search, name := range map[string]string{"민준": "김민준", norm.NFD.String("민준"): "김민준", "zO": "Zoe"} {
		r.set("name", search)
		r.want(names, name)
	}
	r.set("name", ".*")
	r.want("#found", "Nobody matches")
	r.set("name", "")
	r.set("verdict", "AC")
	r.want(names, "Zoe", "김민준")
	r.set("problem", "maze")
	r.want(names, "김민준")
	r.set("verdict", "")
	r.press(`[data-sort="time"]`)
	r.want("tbody td:nth-last-child(2)", "31 ms", "101 ms")
}

func keepsItsPlace(r reader) {
	r.open(smallClass())
	r.set("name", "김")
	r.do(chromedp.Reload())
	r.want(names, "김민준")
	r.press("a.result")
	r.await("#detail")
	r.press("nav a")
	r.await("#board")
	r.want(names, "김민준")
	r.want("a.result:focus", "✓AC 100")

	r.press("a.result")
	r.await("#detail")
	r.do(chromedp.Reload())
	r.await("#detail")
	r.want("h1", "김민준 · maze")

	eval[string](r, `location.hash = "#submission=gone%"`)
	r.await("#board")
	r.want(".notice", "This report has no submission at that link.")
}

func marksJudgeErrors(r reader) {
	r.open(smallClass())
	r.want(".alarm b", "The judge failed on 1 submission. ")
	r.press(".alarm a")
	r.await("tbody tr:only-child")
	r.want("a.result", "✗WA!JE 0")
	r.press("a.result")
	r.await("#detail .alarm")
	r.want(".failure h2", "✗WA on sample/1", "!JE on big")

	s := submission("a", "sum", result.JE, 0)
	s.Cases, s.Message = nil, "rustc is not installed"
	r.open(bookOf(s))
	r.want("pre", s.Message)
}

func countsTheBestOfTwo(r reader) {
	r.open(bookOf(submission("a", "sum", result.WA, 40), submission("a", "sum", result.AC, 100)))
	r.want(".total", "100")
	r.press("a.result")
	r.await("#detail")
	r.want(".large", "✓Accepted")
}

func showsAPageOfRows(r reader) {
	b := &result.Batch{Shard: &result.Shard{Index: 2, Count: 3}}
	for i := range 101 {
		s := submission(fmt.Sprint("s", i), "sum", result.WA, 0)
		s.Cases[0].Message = s.Author
		b.Submissions = append(b.Submissions, s)
	}
	r.open(b)
	r.want(".notice", "This is shard 2 of 3, so totals and ranks leave out the other shards.")
	r.want("tr:last-child > th[scope=row]", "s49")
	r.press(".pager button:last-child")
	r.do(chromedp.KeyEvent("\r\r"))
	r.want(names, "s100")
	r.press("a.result")
	r.await("#detail")
	r.want(".message", "s100")
}

func showsAnEmptyBook(r reader) {
	r.open(bookOf())
	r.want(".tile b", "0", "0", "0", "0")
}
