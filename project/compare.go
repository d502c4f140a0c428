package project

import (
	"cmp"
	"fmt"
	"image"
	"path/filepath"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/golden"
	"github.com/vblank/vblank/internal/private"
)

// Compare says what does not count as a difference from the golden frames.
type Compare struct {
	// Sound, if it is false, leaves sound out.
	Sound *bool `toml:"sound"`
	// SoundToleranceFrames is how much earlier or later a tone may start or end.
	SoundToleranceFrames int `toml:"sound_tolerance_frames"`
	// Ignore names rectangles of the picture, each as x, y, width and height.
	Ignore map[string][]int `toml:"ignore"`
}

// maxSoundToleranceFrames is ten seconds, beyond which sound is as good as left out.
const maxSoundToleranceFrames = 600

func (p *Project) checkRules() error {
	if p.MaxCycles < 0 {
		return fmt.Errorf("max_cycles: %d is negative", p.MaxCycles)
	}
	c := p.Compare
	if c.SoundToleranceFrames < 0 || c.SoundToleranceFrames > maxSoundToleranceFrames {
		return fmt.Errorf("compare.sound_tolerance_frames: %d is not from 0 to %d", c.SoundToleranceFrames, maxSoundToleranceFrames)
	}
	for name, r := range c.Ignore {
		if len(r) != 4 || min(r[0], r[1]) < 0 || min(r[2], r[3]) < 1 {
			return fmt.Errorf("compare.ignore.%s: expected [x, y, width, height], with a width and a height above 0", name)
		}
	}
	return nil
}

func (c Compare) ignored() map[string]image.Rectangle {
	rectangles := map[string]image.Rectangle{}
	for name, r := range c.Ignore {
		rectangles[name] = image.Rect(r[0], r[1], r[0]+r[2], r[1]+r[3])
	}
	return rectangles
}

// State says which variables recordings keep, and whether they must match.
type State struct {
	// Only, Add and Ignore are as in [core.StateSelection].
	Only   []string `toml:"only"`
	Add    []string `toml:"add"`
	Ignore []string `toml:"ignore"`
	// Strict fails a recording whose state differs, even if its frames do not.
	Strict bool `toml:"strict"`
}

// Selection returns the choice of variables, for a [core.Setup].
func (s State) Selection() core.StateSelection {
	return core.StateSelection{Only: s.Only, Add: s.Add, Ignore: s.Ignore}
}

// Rules returns what counts as a difference in this project.
func (p *Project) Rules() golden.Rules {
	return golden.Rules{
		Ignore:               p.Compare.ignored(),
		IgnoreSound:          p.Compare.Sound != nil && !*p.Compare.Sound,
		SoundToleranceFrames: p.Compare.SoundToleranceFrames,
		StrictState:          p.State.Strict,
		MaxCycles:            p.MaxCycles,
	}
}

// Judge returns what gives verdicts on recordings, by the project's rules and on the chosen target.
func (p *Project) Judge(choice Choice) golden.Judge {
	return golden.Judge{Rules: p.Rules(), Open: p.Opener(choice), CurrentBuild: p.currentBuild}
}

// currentBuild returns the project's target or, outside any project, that of the one in which a recording lies.
func (p *Project) currentBuild(recording string) (path, hash string) {
	dir := filepath.Dir(recording)
	if beside := cmp.Or(findFrom(dir), findFrom(filepath.Join(dir, ".."))); p.Target == "" && beside != "" {
		if home, err := Load(beside); err == nil {
			p = home
		}
	}
	if NamesGame(p.Target) {
		return "", ""
	}
	image, err := readImage(p.TargetPath())
	if err != nil {
		return "", ""
	}
	return p.TargetPath(), private.ImageSHA256(image)
}
