package viewer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/vblank/vblank/cli/internal/viewer/tape"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/atomicfile"
)

// CarrySaves starts a game with the EEPROM and the flash saves that its last
// play left, and has it keep its own. They are in files whose paths start with stem.
func (g *Game) CarrySaves(stem string, open core.Opener) error {
	eepromPath, flashPath := stem+".bin", stem+".flash"
	g.Keep = func(saves tape.Saves) error {
		return errors.Join(writeSave(eepromPath, saves.EEPROM), writeSave(flashPath, saves.Flash))
	}
	if err := g.readSave(eepromPath, &g.Setup.EEPROM, open); err != nil {
		return err
	}
	return g.readSave(flashPath, &g.Setup.FlashSave, open)
}

// readSave reads a file, if there is one, into a field of the setup, and checks that it fits.
func (g *Game) readSave(path string, field *[]byte, open core.Opener) error {
	kept, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	*field = kept
	if _, err := open(g.Setup); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func writeSave(path string, save []byte) error {
	if len(save) > 0 {
		return atomicfile.WriteBytes(path, save)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
