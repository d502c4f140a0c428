package fuzz

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/corpus"
	"github.com/vblank/vblank/fuzz/internal/explore"
	"github.com/vblank/vblank/internal/filename"
	"github.com/vblank/vblank/replay"
)

// A folder is where a run writes, or nowhere if dir is empty. Files are named
// by their content and never replaced, and a run removes only ones that it
// made. So several runs can share a folder.
type folder struct {
	dir  string
	open core.Opener
}

func (f folder) findingsDir() string { return filepath.Join(f.dir, "findings") }
func (f folder) seedsDir() string    { return filepath.Join(f.dir, "corpus") }

// create fails before the search rather than after it.
func (f folder) create() error {
	if f.dir == "" {
		return nil
	}
	if err := os.MkdirAll(f.findingsDir(), 0o777); err != nil {
		return err
	}
	return os.MkdirAll(f.seedsDir(), 0o777)
}

func (f folder) contents() (findings, seeds []string, err error) {
	if f.dir == "" {
		return nil, nil, nil
	}
	findings, err = corpus.Paths(f.findingsDir())
	if err == nil || errors.Is(err, corpus.ErrEmpty) {
		seeds, err = corpus.Paths(f.seedsDir())
	}
	if errors.Is(err, corpus.ErrEmpty) {
		err = nil
	}
	return findings, seeds, err
}

// pathFor names a play, and says whether the file is there already.
func pathFor(dir, stem string, play explore.Play) (path string, exists bool) {
	hash := xxh3.New()
	fmt.Fprintf(hash, "%s %q %d %x%x %x %v", play.Setup, play.Setup.Options, play.Setup.Seed, play.Setup.EEPROM, play.Setup.FlashSave, xxh3.Hash(play.Setup.Image), play.Runs)
	path = filepath.Join(dir, fmt.Sprintf("%s-%012x.vbr", filename.Stem(stem), hash.Sum64()>>16))
	_, err := os.Stat(path)
	return path, err == nil
}

func (f folder) saveFinding(invariant string, play explore.Play) (path string, created bool, err error) {
	if f.dir == "" {
		return "", false, nil
	}
	path, exists := pathFor(f.findingsDir(), invariant, play)
	if exists {
		return path, false, nil
	}
	m, err := f.open(play.Setup)
	if err == nil {
		_, err = replay.Record(path, m, play.Runs.Inputs())
	}
	return path, err == nil, err
}

// replaceSeeds saves plays, and then removes the run's earlier seeds that are
// not among them. It returns the run's seeds.
func (f folder) replaceSeeds(earlier []string, plays []explore.Play) ([]string, error) {
	var current []string
	for _, play := range plays {
		path, exists := pathFor(f.seedsDir(), "seed", play)
		if !exists {
			if err := f.saveSeed(path, play); err != nil {
				return earlier, err
			}
		}
		if !exists || slices.Contains(earlier, path) {
			current = append(current, path)
		}
	}
	var err error
	for _, path := range earlier {
		if !slices.Contains(current, path) {
			err = errors.Join(err, remove(path))
		}
	}
	return current, err
}

// remove deletes a file that the run made, unless an equal run, which made it too, was first.
func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// saveSeed writes input alone, which needs no replay and so keeps Ctrl-C quick.
func (f folder) saveSeed(path string, play explore.Play) error {
	m, err := f.open(play.Setup)
	if err != nil {
		return err
	}
	header := replay.HeaderOf(m)
	header.Setup.Image = nil
	header.Setup.FlashData = nil
	w, err := replay.Create(path, header)
	if err != nil {
		return err
	}
	w.OmitGolden = true
	var unplayed core.Frame
	for in := range play.Runs.Inputs() {
		if err := w.Write(in, &unplayed); err != nil {
			return errors.Join(err, w.Discard())
		}
	}
	return w.Close()
}
