// Command compat checks that the working tree keeps what the last release
// offered: its exported Go API, as apidiff judges it, the flags of every command,
// and the exit codes and JSON keys of the command lines in session.txtar.
//
// Run it at the root of the repository, with apidiff on the PATH:
//
//	go run ./cmd/internal/compat
//
// It compares with the record in the folder release, so it needs no git history.
// To renew the record at a release, add command lines to session.txtar that show
// the new JSON keys, see that the check passes, and then run:
//
//	go run ./cmd/internal/compat -record CHECKOUT_OF_THE_RELEASE
//
// Then add the new keys of vblank.toml to the project files in the same folder,
// and record the .vbr file beside each again with the release's program.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	module            = "github.com/vblank/vblank"
	apiRecord         = "cmd/internal/compat/release/api.zip"
	commandLineRecord = "cmd/internal/compat/release/commandline.txt"
)

func main() {
	log.SetFlags(0)
	checkout := flag.String("record", "", "write the record from the release checked out in `DIR`")
	flag.Parse()
	run := check
	if *checkout != "" {
		run = func() error { return record(*checkout) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func record(checkout string) error {
	facts, err := describeCommandLine(checkout)
	if err != nil {
		return err
	}
	text := strings.Join(facts, "\n") + "\n"
	return errors.Join(os.WriteFile(filepath.FromSlash(commandLineRecord), []byte(text), 0o666), recordAPI(checkout, module, apiRecord))
}

func check() error {
	breaks, err := apiBreaks(".", module, apiRecord)
	if err != nil {
		return err
	}
	recorded, err := os.ReadFile(commandLineRecord)
	if err != nil {
		return err
	}
	facts, err := describeCommandLine(".")
	if err != nil {
		return err
	}
	breaks = append(breaks, lost(lines(string(recorded)), facts)...)
	if len(breaks) > 0 {
		return fmt.Errorf("the working tree breaks with the release:\n%s", strings.Join(breaks, "\n"))
	}
	fmt.Println("The Go API, flags, exit codes and JSON keys of the release are all kept.")
	return nil
}

// lost lists the recorded facts that no longer hold.
func lost(recorded, current []string) []string {
	var breaks []string
	for _, fact := range recorded {
		if !slices.Contains(current, fact) {
			breaks = append(breaks, "- no longer true: "+fact)
		}
	}
	return breaks
}

// lines returns the lines that are not empty.
func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}
