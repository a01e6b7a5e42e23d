package remote

import (
	"encoding/json"
	"testing"
)

func TestPayloadIsAsReleased(t *testing.T) {
	const released = `{"Setting":{"Problem":"problems/sum","Files":["a","b"],"Dir":"/sum","Suite":"c","Headers":["d"],"Folders":1,` +
		`"Time":2,"TimeLimit":3,"MemoryLimit":4,"All":true,"Lang":"c"},` +
		`"Job":{"Problem":"sum","Path":"ann/sum.c","Author":"ann","Files":{"sum.c":"eA=="}},"Language":"c"}`
	var payload jobPayload
	if err := json.Unmarshal([]byte(released), &payload); err != nil {
		t.Fatal(err)
	}
	if data, err := json.Marshal(payload); err != nil || string(data) != released {
		t.Errorf("the JSON is %s, %v", data, err)
	}
}
