// Package sqltest reads and runs the SQL scripts under testdata/sql. docs/contributing.md has their format.
package sqltest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Script is the content of one file, and of those that it includes.
type Script struct {
	Formats []string // what $FORMAT stands for, in turn
	Options string   // of the DSN
	Folder  string   // if set, the script runs on disk, in a copy of this folder
	OnDisk  bool
	Records []Record
}

// A Record is a statement and what must come of it.
type Record struct {
	Place      string // file:line
	SQL        string
	Connection string
	Only       []string // the formats that it is for, if not all

	Verb    string   // of the answer: "" for mere success, affected, error, matches, or the source of the rows
	Words   []string // between the verb and the colon
	Details string   // after the colon
	Rows    []string
}

// Read parses a script.
func Read(path string) (*Script, error) {
	s := &Script{}
	if err := s.include(path); err != nil {
		return nil, err
	}
	if s.Formats == nil {
		s.Formats = []string{""}
		if slices.ContainsFunc(s.Records, func(r Record) bool { return strings.Contains(r.SQL, "$FORMAT") }) {
			s.Formats = []string{"delta", "iceberg", "hive"}
		}
	}
	return s, nil
}

var answerLine = regexp.MustCompile(`^> (affected|error|matches|trino|duckdb|spec)((?: \w+)*)(?:: ?(.*))?$`)

func (s *Script) include(path string) error {
	text, err := os.ReadFile(path) //nolint:gosec // a test's own file
	if err != nil {
		return err
	}
	var next Record
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		place := fmt.Sprintf("%s:%d", path, i+1)
		switch {
		case next.SQL != "":
			next.SQL += "\n" + line
		case line == "" || strings.HasPrefix(line, "--"):
		case line[0] == '!':
			err = s.obey(strings.Fields(line[1:]), filepath.Dir(path), &next)
		case line[0] == '>' || line[0] == '[':
			err = s.extendAnswer(line)
		case line[0] == '@':
			next.Place = place
			next.Connection, next.SQL, _ = strings.Cut(line[1:], " ")
		default:
			next.Place, next.SQL = place, line
		}
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		if statement, ended := strings.CutSuffix(next.SQL, ";"); ended {
			next.SQL = statement
			s.Records, next = append(s.Records, next), Record{}
		}
	}
	if next.SQL != "" {
		return fmt.Errorf("%s: the statement has no semicolon", next.Place)
	}
	return nil
}

func (s *Script) obey(words []string, dir string, next *Record) error {
	switch {
	case len(words) > 1 && words[0] == "formats":
		s.Formats = words[1:]
	case len(words) > 1 && words[0] == "only":
		next.Only = words[1:]
	case len(words) == 2 && words[0] == "options":
		s.Options = words[1]
	case len(words) == 2 && words[0] == "include":
		return s.include(filepath.Join(dir, words[1]))
	case len(words) == 2 && words[0] == "folder":
		s.OnDisk, s.Folder = true, filepath.Join(dir, words[1])
	case len(words) == 1 && words[0] == "folder":
		s.OnDisk = true
	default:
		return fmt.Errorf("unknown directive %q", words)
	}
	return nil
}

func (s *Script) extendAnswer(line string) error {
	if len(s.Records) == 0 {
		return fmt.Errorf("%q answers no statement", line)
	}
	last, parts := &s.Records[len(s.Records)-1], answerLine.FindStringSubmatch(line)
	switch {
	case line[0] == '[' && last.hasRows():
		last.Rows = append(last.Rows, line)
	case parts != nil && last.Verb == "":
		last.Verb, last.Words, last.Details = parts[1], strings.Fields(parts[2]), parts[3]
	default:
		return fmt.Errorf("%q is not part of an answer", line)
	}
	return nil
}

func (r *Record) hasRows() bool {
	return slices.Contains([]string{"trino", "duckdb", "spec"}, r.Verb) && !r.Fails()
}

// Fails reports whether the statement must give an error.
func (r *Record) Fails() bool { return r.Verb == "error" || slices.Contains(r.Words, "refuses") }
