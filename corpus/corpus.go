// Package corpus keeps a folder of recordings.
//
// A corpus has no index: it is every .vbr file under its folder, so git can
// merge two, and a file can be renamed or deleted by hand.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vblank/vblank/replay"
)

const extension = ".vbr"

// ErrEmpty is the error for a folder without recordings, which must not pass as verified.
var ErrEmpty = errors.New("no recordings (*" + extension + ")")

// Paths returns the recordings under a folder, in name order, passing over
// hidden files and folders. Given a file, it returns that.
func Paths(root string) ([]string, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	var paths []string
	// The separator makes the walk follow a root that is a link.
	start := root + string(filepath.Separator)
	err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != start && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), extension):
			paths = append(paths, path)
		}
		return nil
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: %w", root, ErrEmpty)
	}
	return paths, err
}

// Entry sums up a recording.
type Entry struct {
	Path          string   `json:"path"`
	ID            string   `json:"id"`
	Target        string   `json:"target"`
	Frames        int      `json:"frames"`
	Violations    []string `json:"violations"`
	KnownFailures []string `json:"known_failures"`
}

// Describe reads a recording's entry.
func Describe(path string) (Entry, error) {
	r, err := replay.Open(path)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{
		Path: path, Target: r.Setup.String(), Frames: r.Frames(),
		Violations: violationNames(r), KnownFailures: append([]string{}, r.KnownFailures...),
	}
	entry.ID, err = r.ID()
	return entry, errors.Join(err, r.Close())
}

func violationNames(r *replay.Recording) []string {
	names := []string{}
	for _, v := range r.Violations {
		names = append(names, v.Name)
	}
	return names
}

// Mark sets whether the violations that a recording holds are known failures.
// Verifying passes a known failure until it stops failing.
func Mark(path string, known bool) error {
	entry, err := Describe(path)
	if err != nil {
		return err
	}
	if known && len(entry.Violations) == 0 {
		return fmt.Errorf("%s holds no violation to mark as known; if it fails now, \"accept\" records that", path)
	}
	return replay.Rewrite(path, path, func(r *replay.Recording) {
		r.KnownFailures = nil
		if known {
			r.KnownFailures = entry.Violations
		}
	})
}
