// Package console is how a command speaks: lines for people or one JSON object
// on stdout, warnings and progress on stderr, and an exit code.
package console

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/vblank/vblank/internal/plaintext"
)

// A Console is the output of one run of the program.
type Console struct {
	// Name is how messages spell the program.
	Name           string
	Stdout, Stderr io.Writer
	// JSON keeps stdout for the result.
	JSON bool

	warned   sync.Map
	drawings atomic.Int32
}

// An ExitCode is the error of a command that has already said all there is to say.
type ExitCode int

// The exit codes.
const (
	OK       ExitCode = 0
	Found    ExitCode = 1 // a difference, a violation or a finding
	BadInput ExitCode = 2
)

func (c ExitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// Say prints a line for people, unless stdout is kept for JSON. Names and notes
// from files pass through it, so it lets nothing steer the terminal or forge a line.
func (c *Console) Say(format string, args ...any) {
	if !c.JSON {
		fmt.Fprintln(c.Stdout, plaintext.Line(fmt.Sprintf(format, args...)))
	}
}

// SayTable prints rows with their columns lined up.
func (c *Console) SayTable(rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, plaintext.Line(cell), "\t")
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	for line := range strings.Lines(text.String()) {
		c.Say("%s", strings.TrimRight(line, " \n"))
	}
}

// Draw prints a picture made of text, if stdout is a terminal and has not had several already.
func (c *Console) Draw(lines []string) {
	const maxDrawings = 3
	if len(lines) == 0 || !isTerminal(c.Stdout) || c.drawings.Add(1) > maxDrawings {
		return
	}
	for _, line := range lines {
		c.Say("    %s", line)
	}
}

// Warn prints a line on stderr.
func (c *Console) Warn(format string, args ...any) {
	fmt.Fprintf(c.Stderr, "%s: %s\n", c.Name, plaintext.Line(fmt.Sprintf(format, args...)))
}

// WarnOnce gives each warning once, however many machines a command opens.
func (c *Console) WarnOnce(warning string) {
	matter, _, _ := strings.Cut(warning, "; first seen") // which differs between machines
	if _, given := c.warned.LoadOrStore(matter, true); !given {
		c.Warn("warning: %s", warning)
	}
}

// IsTerminal reports whether somebody is watching stderr.
func (c *Console) IsTerminal() bool { return isTerminal(c.Stderr) }

// Passthrough returns stdout for bytes that a program wrote. A file or a pipe gets
// them as they are, and a terminal as text that cannot steer it. Call done at the end.
func (c *Console) Passthrough() (w io.Writer, done func() error) {
	if !isTerminal(c.Stdout) {
		return c.Stdout, func() error { return nil }
	}
	stream := plaintext.Stream(c.Stdout)
	return stream, stream.Close
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Finish prints a command's result if JSON was asked for, and ends the command with a code.
func (c *Console) Finish(result any, code ExitCode) error {
	if c.JSON {
		if err := c.PrintJSON(result); err != nil {
			return err
		}
	}
	if code == OK {
		return nil
	}
	return code
}

// FoundIf returns the exit code of a command that may have found something.
func FoundIf(found bool) ExitCode {
	if found {
		return Found
	}
	return OK
}

// PrintJSON prints a value on stdout.
func (c *Console) PrintJSON(value any) error {
	encoder := json.NewEncoder(c.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// OrEmpty makes a nil list show as [] in JSON.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Count returns "1 frame" or "2 frames".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// CommandLine returns one of this program's commands, ready to paste into a shell.
func (c *Console) CommandLine(args ...string) string {
	return c.Name + " " + plaintext.Command(args...)
}

// Operand keeps a file's name from being read as a flag.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// UntilInterrupted ends a context at the first Ctrl-C, and lets a second end the program.
func UntilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
