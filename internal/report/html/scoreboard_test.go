package html_test

import (
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/result"
)

const nameCells = "tbody .name"

// submission returns a submission with a single test, which has the verdict.
func submission(author, problem string, v result.Verdict, score float64) result.Submission {
	return result.Submission{Author: author, Path: author + "/" + problem + ".c", Result: result.Result{
		Problem: problem, Verdict: v, Score: score, MaxScore: 100, Language: "c",
		Limits: result.Limits{CPU: 1000, MemoryKiB: 4096},
		Cases:  []result.Case{{Name: "sample/1", Verdict: v, CPU: result.Millis(score + 1), MemoryKiB: 1024}},
	}}
}

func batchOf(submissions ...result.Submission) *result.Batch {
	return &result.Batch{Submissions: submissions}
}

func smallBatch() *result.Batch {
	late := submission("s10", "sum", result.WA, 0)
	late.Result.Cases = append(late.Result.Cases, result.Case{Name: "big", Verdict: result.JE, Message: "the checker crashed"})
	b := batchOf(
		submission("Zoe", "sum", result.AC, 100), submission("Zoe", "maze", result.TLE, 30),
		submission("김민준", "sum", result.WA, 40), submission("김민준", "maze", result.AC, 100),
		submission("s9", "sum", result.RE, 0), late)
	b.Skipped = []result.Skipped{{Path: "notes.txt", Reason: "not a source file"}}
	return b
}

func sortsAndFilters(br browser) {
	br.open(smallBatch())
	br.want(nameCells, "김민준", "Zoe", "s9", "s10")
	br.want("tbody .rank", "1", "2", "3", "3")
	br.want(".total", "140", "130", "0", "0")
	br.want("#skipped dt, #skipped dd", "notes.txt", "not a source file")

	br.press(`[data-sort="name"]`)
	br.want(nameCells, "s9", "s10", "Zoe", "김민준")
	br.press(`[data-sort="of:maze"]`)
	br.want(nameCells, "김민준", "Zoe", "s9", "s10")
	br.enter() // the heading keeps the focus
	br.want(nameCells, "Zoe", "김민준", "s9", "s10")
	br.want(`[aria-sort="ascending"]`, "maze")

	for search, name := range map[string]string{"민준": "김민준", norm.NFD.String("민준"): "김민준", "zO": "Zoe"} {
		br.set("name", search)
		br.want(nameCells, name)
	}
	br.set("name", ".*")
	br.want("#found", "Nobody matches")
	br.set("name", "")
	br.set("verdict", "AC")
	br.want(nameCells, "Zoe", "김민준")
	br.set("problem", "maze")
	br.want(nameCells, "김민준")
	br.set("verdict", "")
	br.press(`[data-sort="time"]`)
	br.want("tbody td:nth-last-child(2)", "31 ms", "101 ms")
}

func keepsItsState(br browser) {
	br.open(smallBatch())
	br.set("name", "김")
	br.reload()
	br.want(nameCells, "김민준")
	br.press("a.result")
	br.await("#detail")
	br.press("nav a")
	br.await("#board")
	br.want(nameCells, "김민준")
	br.want("a.result:focus", "✓AC 100")

	br.press("a.result")
	br.await("#detail")
	br.reload()
	br.await("#detail")
	br.want("h1", "김민준 · maze")

	eval[string](br, `location.hash = "#submission=gone%"`)
	br.await("#board")
	br.want(".notice", "This report has no submission at that link.")
}

func marksJudgeErrors(br browser) {
	br.open(smallBatch())
	br.want(".alert b", "The judge failed on 1 submission. ")
	br.press(".alert a")
	br.await("tbody tr:only-child")
	br.want("a.result", "✗WA!JE 0")
	br.press("a.result")
	br.await("#detail .alert")
	br.want(".failure h2", "✗WA on sample/1", "!JE on big")

	s := submission("a", "sum", result.JE, 0)
	s.Result.Cases, s.Message = nil, "rustc is not installed"
	br.open(batchOf(s))
	br.want("pre", s.Message)
}

func countsTheBestOfTwo(br browser) {
	br.open(batchOf(submission("a", "sum", result.WA, 40), submission("a", "sum", result.AC, 100)))
	br.want(".total", "100")
	br.press("a.result")
	br.await("#detail")
	br.want(".large", "✓Accepted")
}

func paginatesRows(br browser) {
	b := &result.Batch{Shard: &result.Shard{Index: 2, Count: 3}}
	for i := range 101 {
		s := submission(fmt.Sprint("s", i), "sum", result.WA, 0)
		s.Result.Cases[0].Message = s.Author
		b.Submissions = append(b.Submissions, s)
	}
	br.open(b)
	br.want(".notice", "This is shard 2 of 3, so totals and ranks leave out the other shards.")
	br.want("tr:last-child > th[scope=row]", "s49")
	br.press(".pager button:last-child")
	br.press(".pager button:last-child")
	br.press(".pager button:last-child")
	br.want(nameCells, "s100")
	br.press("a.result")
	br.await("#detail")
	br.want(".message", "s100")
}

func showsAnEmptyBatch(br browser) {
	br.open(batchOf())
	br.want(".tile b", "0", "0", "0", "0")
}
