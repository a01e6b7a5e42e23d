package remote

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestPayloadIsAsReleased(t *testing.T) {
	const (
		released = `{"Setting":{"Problem":"problems/sum","Files":["a","b"],"Dir":"/sum","Suite":"c","Headers":["d"],"Folders":1,` +
			`"Time":2,"TimeLimit":3,"MemoryLimit":4,"All":true,"Lang":"c"},` +
			`"Job":{"Problem":"sum","Path":"ann/sum.c","Author":"ann","Files":{"sum.c":"eA=="}},"Language":"c"}`
		inJobID = "{Problem:problems/sum Files:[a b] Dir:/sum Suite:c Headers:[d] Folders:1 Time:2ns TimeLimit:3ns MemoryLimit:4 All:true Lang:c Encoding:}"
	)
	var payload jobPayload
	if err := json.Unmarshal([]byte(released), &payload); err != nil {
		t.Fatal(err)
	}
	if data, err := json.Marshal(payload); err != nil || string(data) != released {
		t.Errorf("the JSON is %s, %v", data, err)
	}
	if got := fmt.Sprintf("%+v", payload.Config); got != inJobID {
		t.Errorf("a job's id is made from %s", got)
	}
}
