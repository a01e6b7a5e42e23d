package roster

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// The titles of the columns that say who a row is about, squeezed, the best first.
var (
	nameTitles      = []string{"fullname", "studentname", "name", "student", "names", "students", "이름", "성명"}
	firstNameTitles = []string{"firstname", "givenname", "first"}
	lastNameTitles  = []string{"lastname", "surname", "familyname", "last"}
	idTitles        = []string{
		"id", "studentid", "studentnumber", "studentno", "idnumber", "userid", "학번", "sisuserid", "identifier",
		"sisloginid", "loginid", "login", "username", "githubusername", "github", "emailaddress", "email",
	}
	personTitles = slices.Concat(nameTitles, firstNameTitles, lastNameTitles, idTitles)
)

// maxTitleRows is how many rows may stand above the header.
const maxTitleRows = 20

// A table is a header and the rows below it that are not empty.
type table struct {
	header  []string
	columns map[string]int // by squeezed title
	rows    []row
}

type row struct {
	line  int
	cells []string // trimmed, with no empty one at the end
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// column returns the first column whose squeezed title this is, or -1.
func (t table) column(title string) int {
	if i, ok := t.columns[title]; ok {
		return i
	}
	return -1
}

// lastFirstLines is a typed list of names, whose commas separate no cells.
var lastFirstLines = regexp.MustCompile(`^(?:[^\n,\d@"]+, [^\n,\d@"]+(?:\n|$)|[^\n,]*(?:\n|$))+$`)

// parseTable takes the separator under which the header names the most known columns, or
// else the one that splits the first row into the most cells.
func parseTable(text string) (table, error) {
	separator := ','
	header, known, width := 0, 0, 0
	for _, s := range "\t;," {
		rows, _ := readRows(text, s, maxTitleRows+1)
		for i, row := range rows {
			if n := knownTitles(row); n > known || known == 0 && i == 0 && len(row.cells) > width {
				separator, header, known, width = s, i, n, len(row.cells)
			}
		}
	}
	if known == 0 && separator == ',' && lastFirstLines.MatchString(text) {
		separator = '\t'
	}
	rows, err := readRows(text, separator, -1)
	if err != nil || len(rows) == 0 {
		return table{}, err
	}
	t := table{header: rows[header].cells, columns: map[string]int{}, rows: rows[header+1:]}
	if known == 0 {
		if t.header, t.rows = missingHeader(rows), rows; t.header == nil {
			return table{}, errors.New(`cannot tell which column holds what; head the columns "name" and "id", or export the file in English`)
		}
	}
	for i, title := range slices.Backward(t.header) {
		t.columns[squeeze(title)] = i
	}
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return slices.Equal(r.cells, t.header) })
	for _, r := range t.rows {
		if len(r.cells) > len(t.header) {
			return table{}, fmt.Errorf("line %d has %d cells, but the header has %d; give each column a title, and put quotes around a name with %q in it",
				r.line, len(r.cells), len(t.header), separator)
		}
	}
	return t, nil
}

// knownTitles counts the cells of a row that are titles. "Student" is also a role, so it
// is not enough unless it comes first.
func knownTitles(r row) int {
	known := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return !slices.Contains(personTitles, squeeze(cell)) })
	if len(known) == 1 && squeeze(known[0]) == "student" && known[0] != r.cells[0] {
		return 0
	}
	return len(known)
}

// readRows returns up to limit rows that are not empty, or all if that is negative. With
// an error it returns those before it.
func readRows(text string, separator rune, limit int) (rows []row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	for len(rows) != limit {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return rows, fmt.Errorf(`line %d has a stray quote; put quotes around the whole cell, and write "" for one inside it`, bad.StartLine)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if line, _ := r.FieldPos(0); len(cells) > 0 {
			rows = append(rows, row{line, cells})
		}
	}
	return rows, nil
}

// What an id may look like in a list with no header, the surest first.
var idShapes = []*regexp.Regexp{regexp.MustCompile(`^\d+$`), regexp.MustCompile(`^\S*[\d@]\S*$`)}

// missingHeader returns the header of rows that are names, or names and ids in either
// order. It returns nil for any others.
func missingHeader(rows []row) []string {
	all := func(holds func(row) bool) bool {
		return !slices.ContainsFunc(rows, func(r row) bool { return !holds(r) })
	}
	if all(func(r row) bool { return len(r.cells) == 1 }) {
		return []string{"name"}
	}
	for _, shape := range idShapes {
		for id, header := range [][]string{{"id", "name"}, {"name", "id"}} {
			if all(func(r row) bool { return len(r.cells) == 2 && shape.MatchString(r.cells[id]) }) {
				return header
			}
		}
	}
	return nil
}
