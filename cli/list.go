package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vblank/vblank/cli/internal/console"
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware"
)

type listCommand struct{ *app }

func newListCommand(a *app) *cobra.Command {
	c := &listCommand{a}
	return &cobra.Command{
		Use:               "list [NAME]",
		Short:             "List games and boards, with their inputs, variants and invariants",
		Example:           "  vblank list\n  vblank list breakout",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.completeTargets,
		RunE:              func(_ *cobra.Command, args []string) error { return c.run(optionalArg(args)) },
	}
}

func (c *listCommand) run(name string) error {
	var games []*core.Spec
	for _, game := range c.options.Games {
		games = append(games, game.Spec())
	}
	var names []string
	choose := func(specs []*core.Spec, kind string) []core.Spec {
		chosen := []core.Spec{}
		for _, spec := range specs {
			names = append(names, spec.Name)
			if name == "" || name == spec.Name {
				chosen = append(chosen, completed(*spec))
				c.describe(&chosen[len(chosen)-1], kind, name != "")
			}
		}
		return chosen
	}
	listed := map[string][]core.Spec{"games": choose(games, "game"), "boards": choose(firmware.Boards(), "board")}
	if name == "" {
		c.Say("For what each name means: %s NAME", c.CommandLine("list"))
	} else if !slices.Contains(names, name) {
		return fmt.Errorf("there is no game or board %q; choose from %s", name, strings.Join(names, ", "))
	}
	return c.Finish(listed, console.OK)
}

// completed adds the bot that every target has, and leaves no list null.
func completed(spec core.Spec) core.Spec {
	spec.Bots = slices.Concat(spec.Bots, []core.Label{{Name: core.RandomBot, About: "holds buttons and sensor positions for a random while"}})
	spec.Buttons = console.OrEmpty(spec.Buttons)
	spec.Sensors = console.OrEmpty(spec.Sensors)
	spec.Options = console.OrEmpty(spec.Options)
	spec.Variants = console.OrEmpty(spec.Variants)
	spec.Invariants = console.OrEmpty(spec.Invariants)
	spec.Goals = console.OrEmpty(spec.Goals)
	return spec
}

func (c *listCommand) describe(spec *core.Spec, kind string, inFull bool) {
	c.Say("%s (%s): %s", spec.Name, kind, spec.About)
	inputs := slices.Clone(spec.Buttons)
	for _, sensor := range spec.Sensors {
		inputs = append(inputs, fmt.Sprintf("adc%d (%s)", sensor.Channel, sensor.Name))
	}
	rows := [][]string{{"", "inputs", strings.Join(inputs, ", ")}}
	section := func(title string, labels []core.Label) {
		if !inFull && len(labels) > 0 {
			rows = append(rows, []string{"", title, strings.Join(core.Names(labels), ", ")})
			return
		}
		for _, label := range labels {
			rows = append(rows, []string{"", title, label.Name + ": " + label.About})
			title = ""
		}
	}
	section("options", spec.Options)
	section("variants", spec.Variants)
	section("bots", spec.Bots)
	section("invariants", spec.Invariants)
	if inFull {
		section("goals", spec.Goals)
	}
	c.SayTable(rows)
	c.Say("")
}
