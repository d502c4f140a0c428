package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
	"github.com/vblank/vblank/firmware/settings"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/outdir"
	"github.com/vblank/vblank/internal/private"
)

// maxSearchedFiles ends the search of a folder that is no project's, such as a home folder.
const maxSearchedFiles = 200_000

// KeepPublished keeps a copy of a build that is being published, since its reports may come long after it was replaced.
func KeepPublished(setup core.Setup) error {
	dir := filepath.Join(outdir.Name, "published", setup.ImageSHA256[:12])
	err := atomicfile.WriteBytes(filepath.Join(dir, setup.Target), setup.Image)
	if len(setup.FlashData) > 0 {
		err = cmp.Or(err, atomicfile.WriteBytes(filepath.Join(dir, setup.FlashDataSHA256[:12]+".bin"), setup.FlashData))
	}
	return err
}

// FindPublished returns the setup of a report with the firmware that its player had, and
// that file's path. It tries the chosen files, the project's, and then all in the project's
// folder and the working one. An ELF file comes before any other.
func (p *Project) FindPublished(reported core.Setup, choice Choice) (setup core.Setup, path string, err error) {
	paths := slices.Concat(
		[]string{choice.Target, choice.FlashData, p.TargetPath(), p.Resolve(p.FlashData)},
		buildsUnder(outdir.Name), buildsUnder(filepath.Dir(p.Path)))
	setup = settings.Edit(reported, func(s *settings.Settings) { s.Allow = nil }) // a page's is wider than the project's
	var isELF, hasOwnData bool
	for _, candidate := range paths {
		file, err := readImage(candidate)
		if err != nil {
			continue
		}
		if private.ImageSHA256(file) == reported.FlashDataSHA256 {
			setup.FlashData = file
		}
		hex, ownData, err := firmware.FlashOf(file)
		if err != nil || private.ImageSHA256(hex) != reported.ImageSHA256 || isELF || path != "" && extension(candidate) != ".elf" {
			continue
		}
		path, setup.Image, setup.Target = candidate, file, filepath.Base(candidate)
		isELF, hasOwnData = extension(candidate) == ".elf", private.ImageSHA256(ownData) == reported.FlashDataSHA256
	}
	switch {
	case path == "":
		return setup, "", errors.New("no firmware file here has the flash contents that the player had")
	case hasOwnData:
		setup.FlashData, setup.FlashDataSHA256 = nil, ""
	case reported.FlashDataSHA256 != "" && setup.FlashData == nil:
		return setup, "", fmt.Errorf("%s is the firmware that the player had, but no .bin file here is the flash data", path)
	}
	return setup, path, nil
}

// buildsUnder lists the files in a folder that may be firmware or flash data. Hidden folders hold builds too, as PlatformIO's does.
func buildsUnder(dir string) (paths []string) {
	seen := 0
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not found
		switch seen++; {
		case seen > maxSearchedFiles:
			return fs.SkipAll
		case err != nil:
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains(strings.Fields(".elf .hex .arduboy .bin"), extension(path)):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
