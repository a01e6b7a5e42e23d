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

// vars maps placeholders to their values.
type vars map[string][]string

var placeholder = lazyRegexp(`\{[a-z_]+\}`)

// expand replaces the placeholders in a command. One that is a whole argument becomes
// any number of arguments. Values are not expanded again, since file names may contain
// braces.
func expand(argv []string, sets ...vars) []string {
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
		if arg != "" && placeholder().FindString(arg) == arg {
			out = append(out, lookup(arg)...)
		} else {
			out = append(out, placeholder().ReplaceAllStringFunc(arg, func(name string) string { return strings.Join(lookup(name), " ") }))
		}
	}
	return out
}

// memoryVars sizes a virtual machine so that it collects garbage before its
// resident memory reaches the limit.
func memoryVars(limit int64) vars {
	const runtimeMiB = 40 // what the JVM and Node use besides their heaps
	mib := cmp.Or(limit, 2*units.GiB) / units.MiB
	heap := max(mib-runtimeMiB, mib/2, 8)
	young := min(max(mib/16, 2), 64)
	// The JVM refuses a stack over 1 GiB, and Node needs room beyond its own.
	stack := max(min(mib, 1024)*1024*7/8, 1024)
	number := func(n int64) []string { return []string{strconv.FormatInt(n, 10)} }
	return vars{"{heap_mib}": number(heap), "{start_mib}": number(3 * young), "{young_mib}": number(young), "{stack_kib}": number(stack)}
}
