package remote

import (
	"strconv"
	"testing"
)

func TestShelfIsBoundedAndSparesWhatIsInUse(t *testing.T) {
	var sh shelf
	held := sh.take(setting{Problem: "long"})
	for i := range 10 * shelfSize {
		s := setting{Problem: strconv.Itoa(i)}
		first := sh.take(s)
		sh.giveBack(first, false)
		again := sh.take(s)
		if again != first || len(sh.items) > shelfSize {
			t.Fatalf("problem %d: loaded twice, or the shelf has %d", i, len(sh.items))
		}
		sh.giveBack(again, false)
	}
	if held.users != 1 {
		t.Errorf("the problem of a job in hand has %d users", held.users)
	}
	faulty := sh.take(setting{})
	sh.giveBack(faulty, true)
	if faulty.users != 0 || sh.take(setting{}) == faulty {
		t.Error("a problem is kept after a fault")
	}
}
