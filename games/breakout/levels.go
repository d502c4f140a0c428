package breakout

import "github.com/vblank/vblank/core"

// levels fixes the plain (o) and unbreakable (#) bricks.
var levels = [...][rows]string{{
	"..............",
	"..............",
	"...oooooooooo.",
	"...oooooooooo.",
}, {
	".......oo.....",
	"......oooo....",
	".....oooooo...",
	"....oooooooo..",
}, {
	"..............",
	".o.o.o.o.o.o.o",
	"..o.o.o.o.o.o.",
	".o.o.o.o.o.o.o",
}, {
	"..............",
	"..oooo...oooo.",
	"..oooo...oooo.",
	"..#..#...#..#.",
}, {
	"...o...o...o..",
	"..ooo.ooo.ooo.",
	"..o#o.o#o.o#o.",
	"...o...o...o..",
}, {
	".oo.........oo",
	"..ooo.....ooo.",
	"....ooo#ooo...",
	"......ooo.....",
}, {
	".o..o..o..o..o",
	".o..o..o..o..o",
	".o..o..o..o..o",
	".#..o..#..o..#",
}, {
	"....o.....o...",
	"...ooooooooo..",
	"..oo#ooooo#oo.",
	"..o..o...o..o.",
}, {
	"..............",
	".ooooooooooooo",
	"..ooooooooooo.",
	".##...###...##",
}, {
	".o.o..ooo..o.o",
	".ooo..o#o..ooo",
	".ooooooooooooo",
	".#.#.#...#.#.#",
}}

const maxSpecials = 4

func (f *frame) layBricks() {
	f.Charge(core.Add8, rows*columns)
	f.grid = [rows][columns]kind{}
	f.bricks = 0
	switch {
	case f.mode == competitive:
		f.layMiddleRow()
	case f.mode == knockout:
		f.layGuardedRows()
	case f.randomLevels:
		f.layRandomLevel()
	default:
		f.layPresetLevel()
		for range maxSpecials {
			f.hideSpecial()
		}
	}
}

// lay fills an empty cell.
func (f *frame) lay(row, column int, k kind) {
	f.Charge(core.Call, 1)
	f.Charge(core.Lookup, 2)
	f.grid[row][column] = k
	if k.breakable() {
		f.bricks++
	}
}

func (f *frame) layPresetLevel() {
	for row, art := range levels[f.level] {
		for column := range columns {
			switch art[column] {
			case 'o':
				f.lay(row, column, plain)
			case '#':
				f.lay(row, column, unbreakable)
			}
		}
	}
}

// hideSpecial turns a random breakable brick, perhaps one already turned, into a special one.
func (f *frame) hideSpecial() {
	skip := f.random.Below(int(f.bricks), &f.Meter)
	special := specials[f.random.Below(len(specials), &f.Meter)]
	for i := 0; ; i++ {
		f.Charge(core.Compare8, 3)
		if k := &f.grid[i/columns][i%columns]; k.breakable() {
			if skip == 0 {
				*k = special
				return
			}
			skip--
		}
	}
}

func (f *frame) layGuardedRows() {
	for column := range columns {
		f.lay(0, column, plain)
		f.lay(1, column, plain)
	}
	f.guarded = [2]uint8{columns, columns}
}

var middleRowOdds = [...]kind{empty, plain, plain, unbreakable}

// layMiddleRow draws drawn for the row, but keeps one plain brick and, half a row from it, one gap.
func (f *frame) layMiddleRow() {
	sure := f.random.Below(columns, &f.Meter)
	for column := range columns {
		k := middleRowOdds[f.random.Below(len(middleRowOdds), &f.Meter)]
		switch column {
		case sure:
			k = plain
		case sure - columns/2, sure + columns/2:
			k = empty
		}
		f.lay(0, column, k)
	}
}

// renewMiddleRow replaces a spent row once the ball is a cell's height clear of it.
func (f *frame) renewMiddleRow() {
	y := f.balls[0].y.Int()
	if f.bricks > 0 || y >= middleRowTop-cellSize && y < middleRowTop+2*cellSize {
		return
	}
	f.Blank = true
	f.layMiddleRow()
	f.canvas.Fill(gridLeft, middleRowTop, columns*cellSize, tileSize, core.Black)
	f.drawRow(0)
}
