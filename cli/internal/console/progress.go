package console

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress is a bar on stderr, drawn only on a terminal. Its errors are of no consequence.
type Progress struct{ bar *progressbar.ProgressBar }

// StartProgress starts a bar. A total of -1 means that it is not known.
func (c *Console) StartProgress(label string, total int64) Progress {
	screen := io.Discard
	if c.IsTerminal() {
		screen = c.Stderr
	}
	return Progress{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(screen), progressbar.OptionSetDescription(label), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())}
}

// Set says how much is done.
func (p Progress) Set(done int64) { _ = p.bar.Set64(done) }

// Describe changes the label.
func (p Progress) Describe(label string) { p.bar.Describe(label) }

// Clear wipes the bar, so that a line can be printed. The next Set draws it again.
func (p Progress) Clear() { _ = p.bar.Clear() }
