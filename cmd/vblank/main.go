// Command vblank records, replays, fuzzes and bisects 1-bit microcontroller games.
package main

import (
	"github.com/vblank/vblank/cli"
	"github.com/vblank/vblank/games"
)

func main() {
	cli.Main(cli.Options{
		Games: games.All(),
		Demo:  demo,
	})
}
