package program

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/units"
)

var (
	memoryPlaceholders = []string{"{heap_mib}", "{pypy_mib}", "{soft_mib}", "{start_mib}", "{young_mib}", "{stack_kib}"}
	placeholders       = append([]string{
		"{tool}", "{bin}", "{main}", "{sources}", "{includes}", "{output}", "{dir}",
		"{std}", "{static}", "{linker}", "{class}", "{lib}",
	}, memoryPlaceholders...)
)

// vars maps placeholders to their values.
type vars map[string][]string

var placeholder = lazy.Regexp(`\{[a-z_]+\}`)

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
		if !slices.Contains(placeholders, name) {
			return []string{name} // the value of a macro may have braces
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
	pypy := max(mib-72, mib/2, 8)         // it starts with 50 MiB, and allocates while it collects
	soft := max(mib-max(mib/16, 8), heap) // the rest is for code, and for a collector that starts late
	young := min(max(mib/16, 2), 64)
	// The JVM refuses a stack over 1 GiB, and Node needs room beyond its own.
	stack := max(min(mib, 1024)*1024*7/8, 1024)
	number := func(n int64) []string { return []string{strconv.FormatInt(n, 10)} }
	return vars{
		"{heap_mib}": number(heap), "{pypy_mib}": number(pypy), "{soft_mib}": number(soft), "{start_mib}": number(3 * young),
		"{young_mib}": number(young), "{stack_kib}": number(stack),
	}
}

// environ returns the environment of a compiler or a program, given the sizes from memoryVars.
func (l *language) environ(t *toolchain, sizes vars) []string {
	if len(l.Env) == 0 {
		return t.Env
	}
	return slices.Concat(t.Env, expand(l.Env, sizes))
}
