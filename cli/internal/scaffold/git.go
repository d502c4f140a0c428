package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/internal/atomicfile"
	"github.com/vblank/vblank/internal/plaintext"
)

// setUpGit has git ignore what the build makes and show recordings as text without touching their bytes. It returns the files that it changed.
func setUpGit(out *console.Console, p Project) ([]string, error) {
	output := map[Toolchain]string{Arduino: "/build/", PlatformIO: ".pio/"}[p.Toolchain]
	changed := []string{}
	for _, each := range [][2]string{{".gitignore", output}, {".gitattributes", "*.vbr binary diff=vblank"}} {
		file, line := each[0], each[1]
		added, err := addLine(file, line)
		if err != nil {
			return nil, err
		}
		if added {
			out.Say("added %q to %s", line, file)
			changed = append(changed, file)
		}
	}
	// Outside a repository there is nothing to set. A driver that the user has chosen stays.
	const driver = "diff.vblank.textconv"
	command := out.CommandLine("diff", "--text")
	if exec.Command("git", "config", driver).Run() != nil && exec.Command("git", "config", "--local", driver, command).Run() == nil {
		out.Say("set git's %s to %q; init does that in each clone", driver, command)
	}
	return changed, nil
}

// addLine appends a line to a file of git's, unless the file has it, with or without slashes round it.
func addLine(file, line string) (added bool, err error) {
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text := string(content)
	isSame := func(other string) bool { return strings.Trim(other, "/ \r") == strings.Trim(line, "/") }
	if line == "" || slices.ContainsFunc(strings.Split(string(plaintext.Decode(content)), "\n"), isSame) {
		return false, nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return true, atomicfile.WriteBytes(file, []byte(text+line+"\n"))
}
