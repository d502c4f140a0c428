package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vblank/vblank/cli/internal/shard"
	"github.com/vblank/vblank/cli/internal/summary"
	"github.com/vblank/vblank/core"
)

// shardFlag is the value of --shard.
type shardFlag struct{ shard.Shard }

func (f *shardFlag) given() bool { return f.Count > 0 }

func (f *shardFlag) Set(text string) (err error) {
	f.Shard, err = shard.Parse(text)
	return err
}

func (f *shardFlag) String() string {
	if !f.given() {
		return ""
	}
	return f.Shard.String()
}

func (f *shardFlag) Type() string { return "I/N" }

// shardsOf labels a shard's summary. Go games live in the program, so its own
// bytes are part of the build, beside the firmware.
func (a *app) shardsOf(part shardFlag, flags targetFlags, job string) (*summary.Shards, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return nil, err
	}
	build := fmt.Sprintf("program %016x", xxh3.Hash(program))
	if name := cmp.Or(flags.target, a.projectTarget()); name != "" {
		content := []byte(core.ParseSetup(name).String())
		if !a.isGame(name) {
			if content, err = os.ReadFile(name); err != nil {
				return nil, err
			}
		}
		build += fmt.Sprintf(", target %016x", xxh3.Hash(content))
	}
	if a.project.Path != "" {
		build += fmt.Sprintf(", project %016x", a.project.Digest())
	}
	return &summary.Shards{Done: []int{part.Index}, Count: part.Count, Build: build, Job: job}, nil
}

func (a *app) mergeCommand() *cobra.Command {
	var flags summaryFlags
	cmd := &cobra.Command{
		Use:   "merge SHARD.json...",
		Short: "Join the results of verify or fuzz shards",
		Long: `Join the results of verify or fuzz shards.

Each file is what one shard printed with --json. The output and the exit code are
those of the whole job. A shard given twice counts once. A missing shard, or one
from another build or job, is an error.`,
		Example: "  vblank merge shard-*.json --junit verify.xml --markdown summary.md",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.merge(args, flags) },
	}
	addSummaryFlags(cmd, &flags)
	return cmd
}

func (a *app) merge(paths []string, flags summaryFlags) error {
	parts := map[string]*summary.Summary{}
	for _, path := range paths {
		part, err := readSummary(path)
		if err != nil {
			return err
		}
		parts[path] = part
	}
	merged, err := summary.Merge(parts)
	if err != nil {
		return err
	}
	for _, c := range merged.Cases {
		a.sayCase(c)
	}
	return a.conclude(merged, flags)
}

func readSummary(path string) (*summary.Summary, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// PowerShell's ">" writes UTF-16.
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	var s struct {
		summary.Summary
		Error string `json:"error"`
	}
	if err = cmp.Or(err, json.Unmarshal(text, &s)); err != nil {
		return nil, fmt.Errorf("%s is not the JSON of a shard: %w", path, err)
	}
	if s.Error != "" {
		return nil, fmt.Errorf("%s: that shard did not run: %s", path, s.Error)
	}
	return &s.Summary, nil
}
