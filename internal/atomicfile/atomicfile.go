// Package atomicfile replaces files so that a reader, or a crash, sees the old
// content or the new and nothing between.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write has write fill a temporary file, then renames that to path. It makes
// missing folders, follows a link, and keeps an old file's permissions. On any
// error the old file stays. A path such as /dev/stdout is written to as it is.
func Write(path string, write func(*os.File) error) error {
	if stream := StandardStream(path); stream != nil {
		return write(stream)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := CreateBeside(path, ".tmp")
	if err != nil {
		return err
	}
	err = write(temp)
	if old, statErr := os.Stat(path); err == nil && statErr == nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(Blame(path, temp.Name(), err), os.Remove(temp.Name()))
	}
	return nil
}

// StandardStream returns stdout or stderr if a path leads to it, and else nil.
// Replacing such a file would lose what a log held before.
func StandardStream(path string) *os.File {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if streamInfo, err := stream.Stat(); err == nil && os.SameFile(info, streamInfo) {
			return stream
		}
	}
	return nil
}

// WriteBytes is like [Write] for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(f *os.File) error {
		_, err := f.Write(content)
		return err
	})
}

// CreateBeside creates a new file whose name is path, a random part and the
// suffix, from which a rename to path is atomic.
func CreateBeside(path, suffix string) (*os.File, error) {
	// A rename would put a file in the place of a device, and fail late on a folder.
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	// os.CreateTemp would ignore the umask and make the file private.
	name := path + "." + strings.ToLower(rand.Text()[:8]) + suffix
	f, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	return f, Blame(path, name, err)
}

// Blame names the file that the user asked for in place of the temporary one.
func Blame(path, temp string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temp {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}
