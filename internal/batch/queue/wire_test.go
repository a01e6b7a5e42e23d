package queue

import (
	"context"
	"regexp"
	"strings"
	"testing"
)

// The expected values in this file are those of the released protocol.

func TestWireNames(t *testing.T) {
	ref := payloadRef{Data: []byte("d"), Blob: "b"}
	for _, c := range [][2]string{
		{jobStream + " " + stateStream + " " + bucket, "JUDGE_JOBS JUDGE_RESULTS JUDGE_DATA"},
		{newRouteSubject + " " + routeSubject + " " + claimSubject + " " + doneSubject, "judge.lanes judge.lane. judge.holder. judge.done."},
		{string(claimed + " " + finished + " " + failed + " " + killed), "claimed finished failed killed"},
		{chunkSubject + " " + metaSubject("b") + " " + chunkHeader, "$O.JUDGE_DATA.C. $O.JUDGE_DATA.M.Yg== Judge-Chunk"},
		{routingKey([]string{"a", "b"}), "0473ef2dc0d324ab659d3580"},
		{string(encode(jobMessage{ref, "i", "s"})), `{"data":"ZA==","blob":"b","id":"i","stale":"s"}`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestWireMessages(t *testing.T) {
	r := newTestServer(t, false, withJetStream)
	c := r.dial()
	job := r.send(c, "id", "b", "a")
	r.waitQueued(c, 1)
	queued, err := c.jobs.GetMsg(t.Context(), 1)
	must(t, err)
	route, err := c.jobs.Consumer(t.Context(), "0473ef2dc0d324ab659d3580")
	must(t, err)
	r.serve(c, WorkerOptions{Name: "w"}, func(context.Context, Job) (Result, error) {
		return Result{Payload: []byte("out"), Once: true}, nil
	})
	job().want(t, "out", "w")
	result, err := c.states.GetMsg(t.Context(), 2) // after the claim
	must(t, err)

	got := strings.Join([]string{
		route.CachedInfo().Config.Description,
		queued.Subject, string(queued.Data),
		result.Subject, regexp.MustCompile(`[A-Z2-7]{26}`).ReplaceAllString(string(result.Data), "RANDOM"),
	}, "\n")
	const want = `["a","b"]
judge.job.0473ef2dc0d324ab659d3580.379cc214611043181d098c5d4518b167d73eee86-e3b0c442
{"data":"aWQ=","id":"id"}
judge.state.379cc214611043181d098c5d4518b167d73eee86
{"data":"b3V0","id":"RANDOM","stage":"finished","workers":["w"],"once":true}`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
