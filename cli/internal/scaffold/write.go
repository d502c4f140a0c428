package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/internal/atomicfile"
)

// Write writes the files that are not there yet, and says what to do next.
func Write(out *console.Console, p Project) error {
	files, err := Files(p)
	if err != nil {
		return err
	}
	written, kept := []string{}, []string{}
	for _, file := range files {
		if _, err := os.Lstat(file.Path); !errors.Is(err, fs.ErrNotExist) {
			out.Say("kept %s, which is already there", file.Path)
			kept = append(kept, file.Path)
			continue
		}
		if err := atomicfile.WriteBytes(file.Path, file.Content); err != nil {
			return err
		}
		out.Say("wrote %s", file.Path)
		written = append(written, file.Path)
	}
	changed, err := setUpGit(out, p)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(string(Arduino)); err != nil && p.Toolchain == Arduino {
		p.Advice = append(p.Advice, "install arduino-cli, from https://arduino.github.io/arduino-cli/")
	}
	if p.VblankURL == "" {
		p.Advice = append(p.Advice, "CI builds vblank from source: set the repository variable VBLANK_URL to a git URL of it that CI can clone")
	}
	if p.Pages {
		p.Advice = append(p.Advice, "in the repository's settings, under Pages, choose GitHub Actions as the source")
	}
	next := nextCommands(out, p)
	if len(written) > 0 {
		out.Say("%s builds %s for the board %s.", p.Toolchain, p.Target, p.Board)
		for _, advice := range p.Advice {
			out.Say("To do: %s.", advice)
		}
		out.Say("If vblank finds a fault that you cannot mend, as in a library, list it under allow in vblank.toml.")
		if !p.Pages {
			out.Say("%s adds a workflow that publishes a page on which anybody can play and report a bug.", out.CommandLine("init", "--pages"))
		}
		out.Say("Next, build the game, record a minute of random play, and check it:")
		for _, command := range next {
			out.Say("  %s", command)
		}
		out.Say("To test every level, see what \"%s\" proposes.", out.CommandLine("suggest", "-o", "corpus/levels.scenario"))
	}
	return out.Finish(map[string]any{
		"written": written, "kept": kept, "changed": changed, "toolchain": p.Toolchain, "advice": console.OrEmpty(p.Advice), "next": next,
	}, console.OK)
}

func nextCommands(out *console.Console, p Project) []string {
	minuteFrames := "3600"
	if p.Board == "gamebuino" || p.Board == "uno-oled" { // which show about 20 pictures a second
		minuteFrames = "1200"
	}
	return append(slices.Clone(p.Install),
		out.CommandLine("build"),
		out.CommandLine("record", "--bot", "random", "--frames", minuteFrames, "-o", "vblank-out/first.vbr"),
		out.CommandLine("corpus", "add", "vblank-out/first.vbr"),
		out.CommandLine("verify"))
}
