package html_test

import "github.com/judge/judge/internal/result"

const (
	timeCells  = ".board tbody td:nth-last-child(2)"
	usageTiles = ".tile:nth-child(n+3) > :nth-child(2)"
)

// timed returns a submission whose test took a CPU time.
func timed(author string, v result.Verdict, score float64, cpu result.Millis) result.Submission {
	s := submission(author, "sum", v, score)
	s.Limits.Wall, s.Result.Cases[0].CPU, s.Result.Cases[0].Wall = 4000, cpu, cpu
	return s
}

func showsTheFiguresThatMatch(br browser) {
	slow := timed("a", result.TLE, 0, 1001)
	slow.Result.Cases[0].MemoryKiB = 2048
	br.open(batchOf(timed("a", result.AC, 100, 5), slow, timed("b", result.WA, 10, 50)))
	br.press("[data-sort=time]")
	br.want(timeCells, "5 ms", "50 ms")
	br.set("verdict", "failed")
	br.want(timeCells, "50 ms", "1.001 s")
	br.want(".board tbody td:last-child", "1 MiB", "2 MiB")
	for _, sort := range []string{"memory", "of:sum"} {
		br.press(`[data-sort="` + sort + `"]`)
		br.want(nameCells, "b", "a")
	}
}

func showsOnlyFiguresThatApply(br browser) {
	asleep, failed := timed("asleep", result.TLE, 0, 67), timed("failed", result.JE, 0, 0)
	asleep.Result.Cases[0].Wall, failed.Result.Cases[0].MemoryKiB = 4002, 0
	br.open(batchOf(asleep, failed, timed("busy", result.TLE, 0, 1001)))
	br.press("[data-sort=time]")
	br.want(timeCells, "1.001 s", "4 s wall limit", "–")

	br.open(batchOf(asleep))
	br.want(usageTiles, "4 s wall limit", "1 MiB of 4 MiB")
	br.want(".usage", "4 s wall limit", "1 MiB")
	br.open(batchOf(failed))
	br.want(usageTiles)
	br.want(".usage", "", "")
}
