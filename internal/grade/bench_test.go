package grade

import (
	"bytes"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// BenchmarkOverhead sets judging cached tiny tests against only running the
// program. It counts the judge's own CPU time, which other load disturbs least.
func BenchmarkOverhead(b *testing.B) {
	testenv.Need(b, "gcc")
	builder := st.Builder(b)
	p := st.Problem(b, st.Files{
		"problem.toml": "time_limit = 1\nreference = 'ref.sh'\n[[generator]]\nname = 'g'\nprogram = 'gen.sh'\ncount = 200",
		"gen.sh":       st.Sh + "echo $1", "ref.sh": st.Sh + "cat",
	})
	prog := st.Program(b, builder, "cat.c", "#include <unistd.h>\nint main(){char b[99]; return write(1,b,read(0,b,99))<0;}")
	judgeAll := func() {
		r, err := Run(b.Context(), suite.New(p, builder), prog, Options{Jobs: 1})
		if err != nil || r.Verdict != result.AC {
			b.Fatal(r, err)
		}
	}
	judgeAll()
	var judged, bare time.Duration
	for b.Loop() {
		start := ownCPU(b)
		judgeAll()
		judged += ownCPU(b) - start
		start = ownCPU(b)
		for _, t := range p.Tests {
			_, err := prog.Run(b.Context(), bareCommand(p.Limits, t.Name))
			st.Must(b, err)
		}
		bare += ownCPU(b) - start
	}
	b.ReportMetric(float64(judged)/float64(bare), "cpu/runner-cpu")
	b.ReportMetric(float64((judged-bare).Microseconds())/float64(b.N*len(p.Tests)), "extra-µs/test")
}

func bareCommand(limits problem.Limits, input string) runner.Command {
	return runner.Command{Stdin: strings.NewReader(input), Stdout: new(bytes.Buffer), Stderr: new(bytes.Buffer), Limits: runLimits(limits)}
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	st.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
