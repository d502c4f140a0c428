// Package games lists the games that come with vblank. Each folder below it is
// one, and its tests are the ones that concern them all.
package games

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/asteroids"
	"github.com/vblank/vblank/games/breakout"
	"github.com/vblank/vblank/games/fighter"
	"github.com/vblank/vblank/games/invasion"
	"github.com/vblank/vblank/games/novastrike"
)

// All returns every game. A new game needs its own folder and a place in this list.
func All() []core.Target {
	return []core.Target{breakout.Game(), asteroids.Game(), fighter.Game(), novastrike.Game(), invasion.Game()}
}
