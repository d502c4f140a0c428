package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/replay"
)

// Corpus is a folder that recordings can be added to.
type Corpus struct {
	dir   string
	paths map[string]string // by identity
}

// Open reads the identities in a folder, which need not exist yet. A damaged
// file does not stop it: a good copy may be just what is being added.
func Open(dir string) (*Corpus, error) {
	paths, err := Paths(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrEmpty) {
		return nil, err
	}
	c := &Corpus{dir: dir, paths: map[string]string{}}
	for _, path := range paths {
		if entry, err := Describe(path); err == nil {
			c.paths[entry.ID] = path
		}
	}
	return c, nil
}

// Add copies a recording in, without its firmware image, unless the corpus has
// one of the same identity. It returns where the recording is in the corpus.
//
// The copy's name ends in its identity, so that no add, even by another process
// at the same moment, can replace a different recording or add a second copy.
func (c *Corpus) Add(path string) (stored string, added bool, err error) {
	entry, err := Describe(path)
	if err != nil {
		return "", false, err
	}
	if stored, ok := c.paths[entry.ID]; ok {
		return stored, false, nil
	}
	suffix := "-" + entry.ID
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	stem = strings.TrimSuffix(strings.TrimLeft(stem, "."), suffix)
	stored = filepath.Join(c.dir, stem+suffix+extension)
	if other, err := Describe(stored); err == nil && other.ID != entry.ID {
		return "", false, fmt.Errorf("cannot add %s: %s holds other play than its name says; rename that", path, stored)
	}
	rival, err := c.store(path, stored, entry.ID)
	if err != nil {
		return "", false, err
	}
	c.paths[entry.ID] = cmp.Or(rival, stored)
	return c.paths[entry.ID], rival == "", nil
}

var errDuplicate = errors.New("duplicate")

// store writes the copy, unless another process has added the same play since
// the corpus was opened. It then returns the path of that one.
func (c *Corpus) store(path, stored, id string) (rival string, err error) {
	unlock := func() {}
	defer func() { unlock() }()
	err = atomicfile.Write(stored, func(file *os.File) error {
		if err := copyWithoutFirmware(file, path); err != nil {
			return err
		}
		unlock = lock(filepath.Join(c.dir, "."+id+".lock"))
		rival = c.findCopy(id)
		if rival != "" {
			return errDuplicate
		}
		return nil
	})
	if rival != "" {
		return rival, nil
	}
	return "", err
}

func copyWithoutFirmware(file *os.File, path string) error {
	r, err := replay.Open(path)
	if err != nil {
		return err
	}
	r.Setup.Image = nil
	_, err = r.WriteTo(file)
	return errors.Join(err, r.Close())
}

// findCopy looks for a sound recording whose name ends in the identity.
func (c *Corpus) findCopy(id string) string {
	names, _ := fs.Glob(os.DirFS(c.dir), "[^.]*-"+id+extension) // the pattern is well formed
	for _, name := range names {
		if entry, err := Describe(filepath.Join(c.dir, name)); err == nil && entry.ID == id {
			return entry.Path
		}
	}
	return ""
}

// lock waits until it has made a folder, which only one process can do. A lock is
// held for about one rename, so one that outlasts the wait was left by a crash.
func lock(path string) (unlock func()) {
	const maxWait = 5 * time.Second
	for start := time.Now(); errors.Is(os.Mkdir(path, 0o777), fs.ErrExist) && time.Since(start) < maxWait; {
		time.Sleep(time.Millisecond)
	}
	return func() { _ = os.Remove(path) } // if it stays, it only delays the next add
}
