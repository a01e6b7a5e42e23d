package roster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/judge/judge/internal/result"
)

func read(t *testing.T, text string) *Roster {
	t.Helper()
	r, err := Read(strings.NewReader(text), "")
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return r
}

// batchOf has a submission for each author, who is written as NAME or NAME#ID.
func batchOf(layout string, authors ...string) *result.Batch {
	b := &result.Batch{Layout: layout}
	for _, author := range authors {
		name, id, _ := strings.Cut(author, "#")
		b.Submissions = append(b.Submissions, result.Submission{Path: author + "/", Author: name, ID: id})
	}
	return b
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"name,id\nStudent One,1\nStudent Two,2",
		"\ufeffsep=;\r\nClass list;\r\n;\r\n ID ;\"NAME\"\r\n1; Student  One\r\n\r\n ID ;\"NAME\"\r\n2;Student\u00a0Two\r\n",
		"\tFirst Name\tSurname\tStudent No.\r\tStudent\tOne\t1\r\tStudent\tTwo\t2\r",
		"Name,Surname,ID\nStudent,One,1\nStudent,Two,2\nStudent,One,01\n",
		"name,id\nStudent One,1.0\nStudent Two,2.0\n",
		"1,Student One\n2,Student Two\n",
		"Student One;1\nStudent Two;2\n",
		"identifier,github_username,github_id,name\nStudent One,1,77,\nStudent Two,2,78,Other\n",
	} {
		if absent, _ := read(t, text).Match(batchOf("")); fmt.Sprint(absent) != "[Student One (1) Student Two (2)]" {
			t.Errorf("%q lists %v", text, absent)
		}
	}
	for _, text := range []string{"One, Student\nTwo, Student\n", "Name\nOne, Student\nTwo, Student\n"} {
		if absent, _ := read(t, text).Match(batchOf("")); fmt.Sprint(absent) != "[One, Student Two, Student]" {
			t.Errorf("%q lists %v", text, absent)
		}
	}
}

func TestBadRosters(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "lists nobody",
		"name,id\n":                         "lists nobody",
		"PK\x03\x04\x14\x00\x00\x00":        "save a workbook as CSV",
		"name,id\na,1\nb,1\n":               "lines 2 and 3 give the id 1",
		"name,id\nOne, Student,1\n":         "line 2 has 3 cells",
		"name,id\n\"a,1\nb,2\n":             "line 2 has a stray quote",
		"name,id\na,2.02612E+11\n":          "rounded the id",
		"Vorname,Nummer\na,1\n":             "cannot tell which column",
		"Student,ID,Section,a (1)\nb,,A,\n": "has no id",
		strings.Repeat("a", maxSize+1):      "16 MiB",
	} {
		if _, err := Read(strings.NewReader(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

const canvasStart = "Student,ID,SIS User ID,SIS Login ID,Section"

func TestMatch(t *testing.T) {
	const (
		canvas = canvasStart + "\n\"One, Student\",1,s1,student1,A\n\"Two-Fold, Student\",2,s2,student2,A\n"
		plain  = "name,id\nStudent One,1\nStudent van Two,2\nStudent Three,3\n"
	)
	for _, c := range []struct {
		roster, layout string
		authors, want  string // want has each author's line, or - for none
	}{
		{canvas, "canvas", "renamed#1|twofoldstudent#3", "2 -"},
		{canvas, "moodle", "Student Two-Fold#1", "3"},
		{canvas, "named", "STUDENT1|s2|student", "2 3 -"},
		{plain, "canvas", "onestudent#71|vantwostudent#72", "2 3"},
		{plain, "canvas", "renamed#1|other#2", "2 3"},
		{plain, "canvas", "onestudent#1|vantwostudent#72", "2 -"},
		{plain, "canvas", "visitor#1|vantwostudent#72", "- 3"},
		{plain, "moodle", "Student One#2|Student van Two#3", "2 3"}, // the numbers are of another kind
		{plain, "moodle", "Student One#1|Student van Two#2|Student One#3", "2 3 -"},
		{plain, "named", "001|2_Student_van_Two|Student Thre|Three", "2 3 - -"},
		{plain, "classroom", "hw-Student-One#Student-One|hw-other#other", "2 -"},
		{"name\nStudent One\n", "moodle", "Student One#1|Student One#2", "- -"},
		{"name\nAa Bb\nBb Aa\n", "moodle", "Aa Bb#1|Bb Aa#2", "2 3"},
		{"name\nAa Bb\nBb Aa\n", "canvas", "aabb#1", "-"},
		{"name\n\u1112\u1161\u11a8\u1109\u1162\u11bc\n", "named", "학생", "2"},
		{"identifier,github_username,github_id,name\nStudent One,student1,7,\n", "classroom", "student1|other-student1", "2 -"},
		{"identifier,github_username,github_id,name\nStudent One,student1,7,student2\nStudent Two,student2,8,\n", "classroom", "hw-student2#student2", "3"},
		{"identifier,github_username,github_id,name\nStudent One,student1,7,student2\n", "classroom", "hw-student2#student2", "-"},
	} {
		r, b := read(t, c.roster), batchOf(c.layout, strings.Split(c.authors, "|")...)
		_, warnings := r.Match(b)
		var got []string
		for _, s := range b.Submissions {
			line := "-"
			for _, p := range r.people {
				if p.author != nil && *p.author == s.Person() {
					line = fmt.Sprint(p.row.line)
				}
			}
			got = append(got, line)
		}
		if strings.Join(got, " ") != c.want || len(warnings) != strings.Count(c.want, "-") {
			t.Errorf("%s %s: got %v and %q, want %s", c.layout, c.authors, got, warnings, c.want)
		}
	}
}

func scoresOf(b *result.Batch, verdict result.Verdict) Scores {
	return Scores{Max: map[string]float64{"max": 100, "sum": 50}, Counted: map[result.Person]map[string]*result.Submission{
		b.Submissions[0].Person(): {"max": {Result: result.Result{Verdict: verdict, Score: 30}}, "sum": {Result: result.Result{Score: 50}}},
	}}
}

func TestWhichColumnsAreFilled(t *testing.T) {
	for _, c := range []struct {
		titles, points, grades string
		verdict                result.Verdict
		want                   string
		warnings               int
	}{
		{"Sum (1),Quiz (2),HW: max (3)", `"10,00",5,"1,000.00"`, "7,1,", result.WA, "[HW: max (3) Sum (1)] [1,000.00 10,00] [300 10]", 0},
		{"sum (1),max (2)", "10,10", ",", result.JE, "[max (2) sum (1)] [10 10] [ 10]", 1},
		{"sum (1),max (2)", "0,10", ",EX", result.WA, "[max (2) sum (1)] [10 0] [EX 50]", 1},
		{"HW (1),Final Score (2026)", "10,(read only)", ",3", result.WA, "[HW (1)] [10] [5.33]", 0},
		{"HW (1)", "10", "", result.JE, "[HW (1)] [10] []", 1},
		{"max + sum (1),HW (2)", "15,10", "2,", result.WA, "[max + sum (1)] [15] [8]", 0},
		// These may be other assignments.
		{"HW (1)", "10", "7", result.WA, "[max + sum] [150] [80]", 1},
		{"HW (1),Quiz (2)", "10,10", ",", result.WA, "[max + sum] [150] [80]", 1},
		{"sum (1),max essay (2)", "10,10", ",7", result.WA, "[max + sum] [150] [80]", 1},
	} {
		r := read(t, canvasStart+","+c.titles+"\nPoints Possible,,,,,"+c.points+"\nstudent1,1,,,A,"+c.grades)
		b := batchOf("canvas", "student1#1")
		r.Match(b)
		rows, warnings := r.Fill(scoresOf(b, c.verdict))
		if got := fmt.Sprint(rows[0][5:], rows[1][5:], rows[2][5:]); got != c.want || len(warnings) != c.warnings {
			t.Errorf("%s: got %s and %q, want %s", c.titles, got, warnings, c.want)
		}
	}
}

func TestFillWarnsOfLostPoints(t *testing.T) {
	r := read(t, "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n"+
		"Participant 1,student1,5.33,10,-\nParticipant 2,student2,\"7,50\",10,-\nParticipant 3,student3,1,10,-\n")
	b := batchOf("moodle", "student1#1", "student2#2", "student3#3")
	r.Match(b)
	scores := scoresOf(b, result.WA)
	for _, s := range b.Submissions[1:] {
		scores.Counted[s.Person()] = map[string]*result.Submission{"sum": {Result: result.Result{Score: 50}}}
	}
	_, warnings := r.Fill(scores)
	if len(warnings) != 2 || !strings.Contains(warnings[1], "includes max, which only 1 of 3") ||
		!strings.Contains(warnings[0], "lowers grades: student2 (2) from 7,50 to 3.33") {
		t.Errorf("got %q", warnings)
	}
}

func TestCanvasGetsItsColumnsInOrder(t *testing.T) {
	r := read(t, "HW (1),Section,SIS Login ID,ID,Student\n10,,,,Points Possible\n,A,s1,1,student1\n")
	b := batchOf("canvas", "student1#1")
	r.Match(b)
	rows, _ := r.Fill(scoresOf(b, result.WA))
	if got, want := fmt.Sprint(rows), "[[Student ID SIS Login ID Section HW (1)] [Points Possible    10] [student1 1 s1 A 5.33]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Everyone on a roster that is read is absent from an empty batch, and has a row when it is filled in.
func FuzzRead(f *testing.F) {
	f.Add(canvasStart + ",sum (1)\nPoints Possible,,,,,10\n\"One, Student\",1,,,A,\n")
	f.Add("Identifier;Full name;Grade;Maximum grade;Last modified (grade)\nParticipant 1;Student One;;10,00;-\n")
	f.Add("First name\tLast name\tAssignment: sum (Real)\nStudent\tOne\t-\n")
	f.Add("1,Student One\r2,Student Two")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Read(strings.NewReader(text), "cp949")
		if err != nil {
			return
		}
		absent, _ := r.Match(batchOf(""))
		tests := 0
		for _, p := range r.people {
			if p.test {
				tests++
			}
		}
		if len(absent)+tests != len(r.people) {
			t.Fatalf("%d of %d are absent", len(absent), len(r.people))
		}
		b := batchOf("canvas", "onestudent#1")
		r.Match(b)
		if r.CanFill("canvas") != nil && r.CanFill("moodle") != nil {
			return
		}
		rows, _ := r.Fill(scoresOf(b, result.WA))
		if len(rows) <= len(r.people) || len(rows[len(rows)-1]) != len(rows[0]) {
			t.Fatalf("%d people give %q", len(r.people), rows)
		}
	})
}
