package result

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"sync"
	"time"
	"unique"
)

// packedCases are the cases of a submission in about ten bytes each, where a Case takes 136.
type packedCases struct {
	count int

	// tests has each test's name, group and whether it is hidden. A whole class shares one copy.
	tests unique.Handle[string]

	// outcomes has an index of packedVerdicts for each test, then its figures and its
	// message. For a case that is kept whole it has only keptWhole.
	outcomes []byte
	deflated bool

	// excerpts keeps the texts of failures shared, as many people fail on the same input.
	excerpts []unique.Handle[string]

	peakCPU    Millis
	peakMemory int64
}

var packedVerdicts = [...]Verdict{AC, WA, TLE, MLE, OLE, RE, CE, JE, Skip}

const (
	keptWhole = uint64(len(packedVerdicts))

	// deflateAbove is more than the figures of a few hundred tests take. Longer outcomes are
	// mostly messages, which are much alike.
	deflateAbove = 4096
)

var (
	deflaters = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
		return w
	}}
	inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}
)

// Pack redacts s, and shrinks its cases so that a large batch fits in memory. Result.Cases
// keeps only the first failure, the first JE, and the few that have more than figures and
// a message. So FirstFailure, FirstJE and JudgeFailed need not unpack anything.
func (s *Submission) Pack() {
	if s.packed != nil || len(s.Result.Cases) == 0 {
		return
	}
	s.Redact()
	p := &packedCases{count: len(s.Result.Cases)}
	p.peakCPU, p.peakMemory = s.Peak()
	firstFailure, firstJE := s.FirstFailure(), s.FirstJE()
	var tests, outcomes []byte
	var whole []Case
	for i := range s.Result.Cases {
		c := &s.Result.Cases[i]
		tests = appendTest(tests, c)
		if c != firstFailure && c != firstJE && packable(c) {
			outcomes = appendOutcome(outcomes, c)
			continue
		}
		outcomes, whole = binary.AppendUvarint(outcomes, keptWhole), append(whole, *c)
		whole[len(whole)-1].Failure = p.share(c.Failure)
	}
	if p.deflated = len(outcomes) > deflateAbove; p.deflated {
		outcomes = deflate(outcomes)
	}
	p.tests, p.outcomes = unique.Make(string(tests)), bytes.Clone(outcomes) // without spare capacity
	s.packed, s.Result.Cases = p, slices.Clone(whole)
}

// Cases returns every test's case, in order, for reading. It hides the field of Result, which
// lacks most of them once s is packed. Each call unpacks them anew, so call it outside a loop.
func (s *Submission) Cases() []Case {
	p, whole := s.packed, s.Result.Cases
	if p == nil {
		return whole
	}
	tests, outcomes := packedText(p.tests.Value()), packedText(p.outcomes)
	if p.deflated {
		outcomes = packedText(inflate(p.outcomes))
	}
	cases := make([]Case, p.count)
	for i := range cases {
		c := &cases[i]
		c.Name, c.Group, c.Hidden = tests.text(), tests.text(), tests.number() == 1
		verdict := outcomes.number()
		if verdict == keptWhole {
			*c, whole = whole[0], whole[1:]
			continue
		}
		c.Verdict, c.CPU, c.Wall = packedVerdicts[verdict], outcomes.millis(), outcomes.millis()
		c.MemoryKiB, c.Credit, c.Message = int64(outcomes.number()), math.Float64frombits(outcomes.number()), outcomes.text()
		if outcomes.number() == 1 {
			c.Score = new(math.Float64frombits(outcomes.number()))
		}
	}
	return cases
}

// Unpacked returns a copy of s whose Result has every case, as its JSON must.
func (s *Submission) Unpacked() *Submission {
	whole := *s
	whole.Result.Cases, whole.packed = s.Cases(), nil
	return &whole
}

// Peak returns the longest CPU time and the largest memory of any test.
func (s *Submission) Peak() (cpu Millis, memoryKiB int64) {
	if s.packed == nil {
		return s.Result.Peak()
	}
	return s.packed.peakCPU, s.packed.peakMemory
}

// Marginal reports whether another machine might give any of the tests another verdict.
func (s *Submission) Marginal() bool { return slices.ContainsFunc(s.Cases(), s.Limits.Marginal) }

// packable reports whether appendTest and appendOutcome lose nothing of c.
func packable(c *Case) bool {
	return slices.Contains(packedVerdicts[:], c.Verdict) && *c == Case{
		Name: c.Name, Group: c.Group, Hidden: c.Hidden,
		Verdict: c.Verdict, CPU: MillisOf(c.CPU.Duration()), Wall: MillisOf(c.Wall.Duration()),
		MemoryKiB: c.MemoryKiB, Credit: c.Credit, Score: c.Score, Message: c.Message,
	}
}

func appendTest(data []byte, c *Case) []byte {
	data = appendText(appendText(data, c.Name), c.Group)
	if c.Hidden {
		return append(data, 1)
	}
	return append(data, 0)
}

func appendOutcome(data []byte, c *Case) []byte {
	for _, n := range [...]uint64{
		uint64(slices.Index(packedVerdicts[:], c.Verdict)),
		uint64(c.CPU.Duration().Microseconds()), uint64(c.Wall.Duration().Microseconds()),
		uint64(c.MemoryKiB), math.Float64bits(c.Credit),
	} {
		data = binary.AppendUvarint(data, n)
	}
	if data = appendText(data, c.Message); c.Score == nil {
		return append(data, 0)
	}
	return binary.AppendUvarint(append(data, 1), math.Float64bits(*c.Score))
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// share returns a copy of f whose excerpts take no memory if another failure has the same.
func (p *packedCases) share(f *Failure) *Failure {
	if f == nil {
		return nil
	}
	f = new(*f)
	for _, e := range [...]*Excerpt{&f.Input, &f.Expected} {
		text := unique.Make(e.Text)
		e.Text, p.excerpts = text.Value(), append(p.excerpts, text)
	}
	return f
}

// A packedText is what is left to read of tests or outcomes.
type packedText string

func (t *packedText) number() uint64 {
	n, size := binary.Uvarint([]byte((*t)[:min(len(*t), binary.MaxVarintLen64)]))
	*t = (*t)[size:]
	return n
}

func (t *packedText) millis() Millis { return MillisOf(time.Duration(t.number()) * time.Microsecond) }

func (t *packedText) text() string {
	size := t.number()
	text := (*t)[:size]
	*t = (*t)[size:]
	return string(text)
}

// Neither of these can fail: they use only memory, and inflate reads what deflate wrote.

func deflate(data []byte) []byte {
	var out bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func inflate(data []byte) []byte {
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	_ = r.(flate.Resetter).Reset(bytes.NewReader(data), nil)
	out, _ := io.ReadAll(r)
	return out
}
