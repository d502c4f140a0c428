// Package outdir is the folder for output that nobody named a place for.
package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Name is the folder's name, in the working directory.
const Name = "vblank-out"

// Create makes the folder, unless it is there.
func Create() error {
	err := os.Mkdir(Name, 0o777)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return Ignore()
}

// Exists reports whether the folder is there.
func Exists() bool {
	_, err := os.Stat(Name)
	return err == nil
}

// Ignore keeps the folder out of "git status".
func Ignore() error { return os.WriteFile(filepath.Join(Name, ".gitignore"), []byte("*\n"), 0o666) }
