package receive

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/judge/judge/internal/problem/catalog"
)

// numberPatterns find a problem's number in the path and query of its page. The first that
// matches decides, and its groups are joined.
var numberPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`/(\d+)/(?:problems?/)?([A-Za-z]\d?)/?(?:\?|$)`),        // a contest's number and a letter: 1912A
		regexp.MustCompile(`/\d+/(?:problems?/)?\d{1,2}/?(?:\?|$)|[?&]cid=`),       // a place in a contest, which names nothing alone
		regexp.MustCompile(`[?&](?:id|num|pid|cpid|problem)=(\w*\d\w*)(?:&|$)`),    // problem?id=1912
		regexp.MustCompile(`/(\d+|[A-Za-z_]+\d{2,}\w*|[A-Z]+\d*_\d\w*)/?(?:\?|$)`), // 1912, P1912, abc300_a, ALDS1_1_A
	}
})

// siteNumber returns what the site calls the problem at a URL, or "".
func siteNumber(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	for _, pattern := range numberPatterns() {
		if found := pattern.FindStringSubmatch(u.RequestURI()); found != nil {
			return strings.Join(found[1:], "")
		}
	}
	return ""
}

// keepNumber makes the site's number the alias of a new problem, unless it names another.
func (m *message) keepNumber(c catalog.Catalog, r *Receipt) {
	number := siteNumber(m.URL)
	index, err := c.Index()
	if number == "" || len(number) > maxID || strings.EqualFold(number, r.ID) || err != nil {
		return
	}
	if owner, err := index.ID(number); owner != "" || err != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s already names another problem, so it is no alias of this one", number))
		return
	}
	r.Alias = number
}
