package html_test

import (
	"fmt"
	"net/url"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/result"
)

// follow loads the open page afresh at a link, given as its keys and values.
func (br browser) follow(pairs ...string) {
	br.Helper()
	link := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		link.Set(pairs[i], pairs[i+1])
	}
	eval[bool](br, `history.replaceState(null, "", `+strconv.Quote("#"+link.Encode())+`), true`)
	br.reload()
}

func sortsByAVisibleColumn(br browser) {
	br.open(smallBatch())
	for _, c := range []struct{ sort, problem string }{{"time", ""}, {"memory", ""}, {"of:maze", "sum"}} {
		br.set("problem", "maze")
		br.press(`[data-sort="` + c.sort + `"]`)
		br.enter()
		br.set("problem", c.problem)
		br.want("[aria-sort=descending]", "Total")
		br.want(nameCells, "김민준", "Zoe", "s9", "s10")
	}
	br.follow("sort", "of:gone", "reverse", "true")
	br.want("[aria-sort=descending]", "Total")
}

func keepsFiltersOverAReload(br browser) {
	br.open(smallBatch())
	br.set("verdict", "failed")
	br.set("problem", "sum")
	br.press("[data-sort=name]")
	br.press("a.result")
	br.await("#detail")
	br.reload()
	br.press("nav a")
	br.await("#board")
	br.want(nameCells, "s9", "s10", "김민준")
	br.want("a.result:focus", "↯RE 0")
}

func followsLinks(br browser) {
	forms := []string{norm.NFC.String("민준"), norm.NFD.String("민준")}
	for i, stored := range forms {
		linked := forms[1-i]
		br.open(batchOf(submission(stored, stored, result.WA, 40), submission("Zoe", "sum", result.AC, 100)))
		for _, key := range []string{"name", "problem"} {
			br.follow(key, linked)
			br.want(nameCells, stored)
		}
		br.follow("submission", linked+"/"+linked+".c")
		br.want("h1 bdi", stored, stored)
	}
	br.open(smallBatch())
	br.follow("verdict", "MLE", "problem", "gone")
	br.want(nameCells, "김민준", "Zoe", "s9", "s10")
	br.want("option:checked", "All", "All")
	br.want(".notice", "No submission has the link's problem, so that filter is off.", "No submission has the link's verdict, so that filter is off.")
	br.follow("verdict", "tle")
	br.want(nameCells, "Zoe")
}

// crowd has 130 people, each with a submission to every problem. The first has 300 tests.
func crowd(problems int) *result.Batch {
	b := batchOf()
	for i := range 130 {
		for p := range problems {
			b.Submissions = append(b.Submissions, submission(fmt.Sprint("s", i), fmt.Sprint("problem-", p), result.AC, 100))
		}
		b.Skipped = append(b.Skipped, result.Skipped{Path: fmt.Sprint("file", i)})
	}
	for i := 1; i < 300; i++ {
		b.Submissions[0].Result.Cases = append(b.Submissions[0].Result.Cases, result.Case{Name: fmt.Sprint("t", i), Verdict: result.AC})
	}
	return b
}

// inView waits until an element is in the window, with nothing over its middle.
func (br browser) inView(selector string) {
	br.Helper()
	br.until(`(e => (r => e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)))(e.getBoundingClientRect()))
		(document.querySelector(` + strconv.Quote(selector) + `))`)
}

func turnsToTheFirstRow(br browser) {
	br.resize(700, 600)
	turn := func(card, cell, first string) {
		br.press(card + " .pager button:last-child")
		br.want(":is(tr, dl > div):focus > "+cell, first)
		br.inView(":focus > " + cell)
	}
	scroll := func(table string) {
		eval[bool](br, `document.querySelector("`+table+` tbody tr:nth-child(40) th").scrollIntoView({block: "end"}), true`)
		br.inView(table + " thead th:nth-child(2)")
	}
	for _, problems := range []int{1, 12} { // the second table scrolls sideways
		br.open(crowd(problems))
		br.await(map[int]string{1: ".scroll:not(.wide)", 12: ".scroll.wide"}[problems])
		scroll(".board")
		turn(".card:has(.board)", "th", "s50")
		br.inView(".board thead .name")
		scroll(".board")
		br.press("[data-sort=name]")
		br.inView(".board tbody .name")
	}
	turn("#skipped", "dt", "file50")
	br.press("a.result")
	br.await("#detail")
	scroll("#tests")
	turn("#tests", "th", "t250")
}
