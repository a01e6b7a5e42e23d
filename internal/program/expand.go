package program

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/units"
)

var placeholders = []string{
	"{tool}", "{bin}", "{main}", "{sources}", "{includes}", "{output}", "{dir}",
	"{std}", "{static}", "{linker}", "{class}",
	"{heap_mib}", "{start_mib}", "{young_mib}", "{stack_kib}",
}

// values maps placeholders to what they stand for.
type values map[string][]string

// cutPlaceholder splits s around its first lower-case word in braces.
func cutPlaceholder(s string) (before, name, after string) {
	for i := range len(s) {
		if s[i] != '{' {
			continue
		}
		rest := strings.TrimLeft(s[i+1:], "abcdefghijklmnopqrstuvwxyz_")
		if end := len(s) - len(rest); end > i+1 && strings.HasPrefix(rest, "}") {
			return s[:i], s[i : end+1], s[end+1:]
		}
	}
	return s, "", ""
}

func placeholdersIn(s string) (names []string) {
	for s != "" {
		var name string
		if _, name, s = cutPlaceholder(s); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// expand fills in a command. A placeholder that is a whole argument becomes any
// number of arguments. Values are never expanded again, as file names are among them.
func expand(argv []string, sets ...values) []string {
	lookup := func(name string) []string {
		for _, set := range sets {
			if v, ok := set[name]; ok {
				return v
			}
		}
		return nil
	}
	var out []string
	for _, arg := range argv {
		if _, name, _ := cutPlaceholder(arg); name == arg && arg != "" {
			out = append(out, lookup(name)...)
			continue
		}
		var word string
		for arg != "" {
			var before, name string
			before, name, arg = cutPlaceholder(arg)
			word += before + strings.Join(lookup(name), " ")
		}
		out = append(out, word)
	}
	return out
}

// memoryValues sizes a virtual machine so that it collects garbage before its
// resident memory reaches the limit.
func memoryValues(limit int64) values {
	const runtimeMiB = 40 // what the JVM and Node use besides their heaps
	mib := cmp.Or(limit, 2*units.GiB) / units.MiB
	heap := max(mib-runtimeMiB, mib/2, 8)
	young := min(max(mib/16, 2), 64)
	// The JVM refuses a stack over 1 GiB, and Node needs room beyond its own.
	stack := max(min(mib, 1024)*1024*7/8, 1024)
	number := func(n int64) []string { return []string{strconv.FormatInt(n, 10)} }
	return values{"{heap_mib}": number(heap), "{start_mib}": number(3 * young), "{young_mib}": number(young), "{stack_kib}": number(stack)}
}
