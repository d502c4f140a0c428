package firmware

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/settings"
	"github.com/vblank/vblank/internal/private"
)

// FlashOf returns a firmware file's flash contents as Intel HEX, which is the same
// for every form of one build, and any flash data that the file brings.
func FlashOf(file []byte) (hex, flashData []byte, err error) {
	img, err := image.Parse(file)
	if err != nil {
		return nil, nil, err
	}
	return image.Hex(img.Flash), img.FlashData, nil
}

// Stripped returns a setup that gives the machine's frames, and holds no name from
// its source. So it has no invariants, and a fault that was allowed in one
// function is allowed everywhere.
func (m *Machine) Stripped() core.Setup {
	s := m.setup
	hex, ownData, _ := FlashOf(s.Image) // the machine was made of it
	s.Image, s.ImageSHA256 = hex, private.ImageSHA256(hex)
	if len(s.FlashData) == 0 && len(ownData) > 0 {
		s.FlashData, s.FlashDataSHA256 = ownData, private.ImageSHA256(ownData)
	}

	kept := settings.Settings{Clock: m.settings.Clock, Hardware: m.settings.Hardware}
	for _, entry := range m.settings.Allow {
		kind, _, _ := strings.Cut(strings.TrimSpace(entry), " in ")
		kept.Allow = append(kept.Allow, kind)
	}
	kept.Allow = slices.Compact(kept.Allow)
	if m.seed != nil {
		places, _ := json.Marshal(m.seed.seedPlaces) // numbers cannot fail
		kept.SeedVariable = string(places)
	}
	s.Options = kept.Options()
	return s
}
