package summary

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/vblank/vblank/internal/plaintext"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Caveat  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// JUnit returns the summary as JUnit XML.
func (s *Summary) JUnit() ([]byte, error) {
	suite := junitSuite{Name: "vblank " + s.Command, Tests: len(s.Cases), Failures: s.Failed, Errors: s.Errors}
	for _, c := range s.Cases {
		junit := junitCase{Name: c.Name, Class: "vblank." + s.Command, Caveat: c.Caveat}
		problem := &junitProblem{Message: strings.Join(c.Failures, "; "), Details: strings.Join(c.Details(), "\n")}
		switch c.Status {
		case Passed:
		case Failed:
			junit.Failure = problem
		default:
			junit.Error = problem
		}
		suite.Cases = append(suite.Cases, junit)
	}
	text, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text), err
}

// maxListed keeps the Markdown within the megabyte that a GitHub job summary may have.
const maxListed = 200

// Markdown returns the summary as a page that lists what did not pass.
func (s *Summary) Markdown() []byte {
	page := fmt.Appendf(nil, "## vblank %s\n\n%s\n", plaintext.Markdown(s.Command), s.Totals())
	listed := 0
	for _, c := range s.Cases {
		if c.Status == Passed {
			continue
		}
		listed++
		if listed > maxListed {
			return fmt.Appendf(page, "\nOnly the first %d are listed.\n", maxListed)
		}
		if listed == 1 {
			page = append(page, "\n| Case | Status | Details |\n|---|---|---|\n"...)
		}
		details := c.Details()
		for i := range details {
			details[i] = plaintext.Markdown(details[i])
		}
		page = fmt.Appendf(page, "| %s | %s | %s |\n", plaintext.Markdown(c.Name), plaintext.Markdown(string(c.Status)), strings.Join(details, "<br>"))
	}
	return page
}

// Totals returns the counts as one line.
func (s *Summary) Totals() string {
	line := fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed)
	if s.Errors > 0 {
		line += fmt.Sprintf(", %d could not be run", s.Errors)
	}
	if s.Shards != nil && len(s.Shards.Done) == 1 && s.Shards.Count > 1 {
		line += fmt.Sprintf(" (shard %d/%d)", s.Shards.Done[0], s.Shards.Count)
	}
	return line
}
