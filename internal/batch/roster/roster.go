// Package roster reads the list of a class, matches graded work to the people on it, and
// fills it in for the system that exported it.
//
// table.go finds the rows and the header of the file, match.go says whose work is whose,
// and gradebook.go chooses the columns that get the grades.
package roster

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/result"
)

const maxSize = 16 << 20

// A kind is what made a roster.
type kind int

const (
	list kind = iota
	canvasGradebook
	moodleGradebook
	moodleWorksheet
)

// A Roster is a class, with the table that it was read from.
type Roster struct {
	table
	kind   kind
	points row // Canvas's "Points Possible"
	people []*person
}

// A person is one row of a roster.
type person struct {
	result.Person
	row     row
	aliases []string // other ids, logins and addresses
	test    bool     // Canvas's Test Student, who is never absent

	author *result.Person // as the batch knows them, once their work is matched
}

// Read reads a roster. If it is neither UTF-8 nor UTF-16, encoding must name what it is.
func Read(from io.Reader, encoding string) (*Roster, error) {
	text, err := readText(from, encoding)
	if err != nil {
		return nil, err
	}
	t, err := parseTable(text)
	if err != nil {
		return nil, err
	}
	r := &Roster{table: t, kind: kindOf(t)}
	byID := map[string]*person{}
	for _, row := range t.rows {
		if r.kind == canvasGradebook && slices.ContainsFunc(row.cells, func(cell string) bool { return strings.EqualFold(cell, "Points Possible") }) {
			r.points = row
			continue
		}
		p, err := r.personOf(row)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.line, err)
		}
		if p.Name == "" { // such as Canvas's row of posting policies
			continue
		}
		switch same := byID[idKey(p.ID)]; {
		case p.ID == "" || same == nil:
			byID[idKey(p.ID)], r.people = p, append(r.people, p)
		case squeeze(same.Name) != squeeze(p.Name):
			return nil, fmt.Errorf("lines %d and %d give the id %s to both %q and %q; correct one", same.row.line, row.line, p.ID, same.Name, p.Name)
		}
	}
	if len(r.people) == 0 {
		return nil, errors.New("it lists nobody")
	}
	return r, nil
}

func readText(from io.Reader, encoding string) (string, error) {
	data, err := io.ReadAll(fsutil.Limit(from, maxSize))
	if err != nil {
		return "", err
	}
	if data = textfile.Decode(data); bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("not text; save a workbook as CSV first")
	}
	if !utf8.Valid(data) {
		if encoding == "" {
			return "", errors.New(`not UTF-8; save it as "CSV UTF-8", or name its encoding, as in --encoding cp949 or --encoding windows-1252`)
		}
		e, err := textfile.Encoding(encoding)
		if err == nil {
			data, err = e.NewDecoder().Bytes(data)
		}
		if err != nil || bytes.ContainsRune(data, utf8.RuneError) {
			return "", fmt.Errorf("neither UTF-8 nor %s; correct --encoding", encoding)
		}
	}
	return norm.NFC.String(strings.ReplaceAll(string(data), "\r", "\n")), nil
}

func kindOf(t table) kind {
	has := func(title string) bool { return t.column(title) >= 0 }
	switch {
	case has("identifier") && has("grade") && has("lastmodifiedgrade"):
		return moodleWorksheet
	case has("id") && has("section") && (t.column("student") == 0 || has("sisloginid")):
		return canvasGradebook
	case has("lastdownloadedfromthiscourse"), slices.ContainsFunc(t.header, moodleAssignment.MatchString):
		return moodleGradebook
	}
	return list
}

var (
	participant = regexp.MustCompile(`\d+$`)       // as in "Participant 101"
	wholeNumber = regexp.MustCompile(`^(\d+)\.0$`) // as pandas writes a column with a gap
	rounded     = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)
)

// personOf returns who a row is about. Their name is empty if it is about nobody.
func (r *Roster) personOf(row row) (*person, error) {
	values := func(titles []string) (found []string) {
		for _, title := range titles {
			if value := row.cell(r.column(title)); value != "" {
				found = append(found, value)
			}
		}
		return found
	}
	one := func(titles ...string) string { return cmp.Or(values(titles)...) }

	p := &person{row: row, aliases: values(idTitles)}
	p.ID, p.Name = cmp.Or(p.aliases...), one(nameTitles...)
	first, last := one(firstNameTitles...), one(lastNameTitles...)
	if first != "" && last != "" || p.Name == "" {
		p.Name = strings.TrimSpace(first + " " + last)
	} else if last != "" && !strings.Contains(p.Name, last) { // "Name" beside "Surname"
		p.Name += " " + last
	}
	switch {
	case r.kind == canvasGradebook:
		p.ID, p.test = one("id"), p.Name == "Student, Test" || p.Name == "Test Student"
	case r.kind == moodleWorksheet:
		p.ID = participant.FindString(one("identifier"))
	case r.column("githubusername") >= 0 && one("identifier") != "":
		// GitHub Classroom's identifier is what the teacher typed, and its name is the account's.
		// That is not used: its owner may set it to a classmate's login.
		p.Name, p.ID = one("identifier"), one("githubusername")
	}
	p.ID = wholeNumber.ReplaceAllString(p.ID, "$1")
	p.Name = strings.Join(strings.Fields(cmp.Or(p.Name, p.ID)), " ")
	switch {
	case rounded.MatchString(p.ID):
		return nil, fmt.Errorf("a spreadsheet has rounded the id to %s; use the file as it was exported, or format that column as text", p.ID)
	case p.ID == "" && p.Name != "" && slices.Contains([]kind{canvasGradebook, moodleWorksheet}, r.kind):
		return nil, fmt.Errorf("%q has no id; delete the row, or export the file again", p.Name)
	}
	return p, nil
}
