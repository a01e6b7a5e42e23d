package memo

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/program/cache"
)

func opener(t *testing.T) func() *Table {
	c, err := cache.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return func() *Table { return Open(c, "test", "table") }
}

func has(t *Table, key string) bool { return t.Get(key, new(any)) }

func TestIsWrittenWithoutSave(t *testing.T) {
	open := opener(t)
	first := open()
	defer first.Save()
	first.Put("a", 1)
	for start := time.Now(); !has(open(), "a"); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			t.Fatal("a killed judge would lose its work")
		}
	}
}

func TestJudgesMergeAndForget(t *testing.T) {
	open := opener(t)
	one, two := open(), open()
	one.Put("a", 1)
	one.Put("b", 1)
	two.Put("c", 1)
	one.Save()
	two.Save()
	one.Forget("b")
	one.Save()
	if after := open(); !has(after, "a") || has(after, "b") || !has(after, "c") {
		t.Errorf("got %v, want a and c", after.entries)
	}
}

func TestOnlyUnusedEntriesAreDropped(t *testing.T) {
	open, big := opener(t), strings.Repeat("x", maxUnusedBytes/4)
	table := open()
	for i := range 8 {
		table.Put(strconv.Itoa(i), big)
	}
	table.Save()
	if table = open(); len(table.entries) != 8 || !has(table, "5") {
		t.Fatalf("%d of 8 entries in use were kept", len(table.entries))
	}
	table.Put("new", 1)
	table.Save()
	if table = open(); len(table.entries) != 5 || !has(table, "5") || !has(table, "new") {
		t.Errorf("%d entries were kept, want the two in use and three more", len(table.entries))
	}
}

func TestDoKeepsNoError(t *testing.T) {
	table, calls := opener(t)(), 0
	defer table.Save()
	for _, err := range []error{errors.New("failed"), nil, nil} {
		got, gotErr := Do(table, "key", func() (int, error) { calls++; return calls, err })
		if !errors.Is(gotErr, err) || err == nil && got != 2 {
			t.Errorf("got %d, %v", got, gotErr)
		}
	}
}

func TestAnotherBuildStartsEmpty(t *testing.T) {
	open := opener(t)
	old := open()
	old.Put("a", 1)
	old.Save()
	defer func(build func() string) { Build = build }(Build)
	Build = func() string { return "another" }
	if has(open(), "a") {
		t.Error("a result outlived its build of the judge")
	}
}
