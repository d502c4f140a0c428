package mutate

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// RuleCode lists, for each game, the files and functions that test or resolve a
// contact, or that change a count, a life, the level or the score. The constants
// that they name are rule code too, but their calls to draw or to sound are not.
var RuleCode = map[string][]string{
	"asteroids": {
		"collisions.go", "outline.go", "play.go",
		"inBox", "plus", "minus", "within", "wrap", "wrapped", "from", "pixel", "lastMove", "homeIsClear",
		"addAsteroid", "breakAsteroid", "destroySaucer", "wreckShip", "runPause", "saveScore",
	},
	"breakout": {
		"play.go", "bricks.go", "drops.go",
		"fly", "advance", "solid", "meetPaddles", "rebound", "reachEnd", "face", "forward",
		"releaseBall", "layBricks", "lay", "layGuardedRows", "renewMiddleRow",
	},
	"fighter": {
		"collisions.go", "box.go", "bullets.go",
		"box", "descend", "canStep", "barredByAsteroid", "hasRoom", "removeMonster",
		"play", "awaitStart", "wipeToWhite", "clear", "startLife", "endGame",
	},
	"invasion": {
		"collisions.go", "score.go",
		"rowTop", "objectLeft", "lane", "launch", "retireAtTop", "play", "freeze", "awaitPlayer",
	},
	"novastrike": {
		"collisions.go",
		"meets", "box", "shipBox", "path", "slotAt", "slotsUnder", "spanned", "formation", "away", "last",
		"openBattle", "runBattle", "fightFleet", "fightDuel", "award", "advanceLevel", "nextLevel",
		"newFleet", "destroy", "respawn", "afterGameOver",
	},
}

// outputFiles hold the functions with which the games draw and sound.
var outputFiles = []string{"draw.go", "drawing.go", "pen.go", "status.go", "sound.go"}

func (g *game) fileOf(object types.Object) string {
	return filepath.Base(g.files.Position(object.Pos()).Filename)
}

// functionsIn returns the functions that Step reaches and that are listed, by name
// or by file. An entry that matches none is an error, lest a renaming shrink the list.
func (g *game) functionsIn(list []string) (functions []types.Object, err error) {
	reached := g.walk([]types.Object{g.step}, wholeStep, func(ast.Node) {})
	for _, entry := range list {
		count := len(functions)
		for object := range reached {
			_, isFunction := object.(*types.Func)
			if isFunction && (object.Name() == entry || g.fileOf(object) == entry) {
				functions = append(functions, object)
			}
		}
		if len(functions) == count {
			return nil, fmt.Errorf("the step reaches no function or file named %s", entry)
		}
	}
	return functions, nil
}

// isOutput reports whether an expression is a call that draws or sounds.
func (g *game) isOutput(expr ast.Expr) bool {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	receiver := types.ExprString(method.X)
	return strings.HasSuffix(receiver, ".canvas") || strings.HasSuffix(receiver, ".sound") ||
		slices.Contains(outputFiles, g.fileOf(g.info.Uses[method.Sel]))
}
