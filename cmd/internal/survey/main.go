// Survey plays every firmware image in a folder in the same way, and says which
// respond to buttons, replay identically and seek identically. It also draws
// sheets of their pictures, on which someone must look for the titles.
//
//	go run ./cmd/internal/survey -board arduboy -sample 120 -out sheets FOLDER
//
// An image is a .hex, .elf or .arduboy file. NAME.toml beside it is its
// project file, for its wiring or its flash data.
package main

import (
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// seed chooses the sample, and is that of every machine.
const seed = 8

type survey struct {
	board, out  string
	sample      int
	idleSeconds int
	taps        []string
}

func main() {
	var s survey
	flag.StringVar(&s.board, "board", "", "the board, unless the images are packages")
	flag.StringVar(&s.out, "out", ".", "the folder for the sheets")
	flag.IntVar(&s.sample, "sample", 0, "take so many images at random; 0 takes all")
	flag.IntVar(&s.idleSeconds, "idle", 6, "emulated seconds without input before the taps")
	taps := flag.String("taps", "a b down a right b left up", "the buttons to tap, one every half second")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("give one folder of images")
	}
	s.taps = strings.Fields(*taps)
	if err := s.run(flag.Arg(0), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func (s *survey) run(folder string, w io.Writer) error {
	paths, err := s.images(folder)
	if err != nil {
		return err
	}
	var results []result
	passed := 0
	for _, path := range paths {
		r := s.examine(path)
		results = append(results, r)
		if len(r.failures) == 0 {
			passed++
		}
		if _, err := fmt.Fprintln(w, r); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(w, "%d of %d respond, replay and seek\n", passed, len(results)); err != nil {
		return err
	}
	return writeSheets(s.out, results)
}

func (s *survey) images(folder string) (paths []string, err error) {
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".hex", ".elf", ".arduboy"}, strings.ToLower(filepath.Ext(path))) {
			paths = append(paths, path)
		}
		return err
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no image", folder)
	}
	slices.Sort(paths)
	if s.sample > 0 && s.sample < len(paths) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		paths = paths[:s.sample]
	}
	return paths, err
}
