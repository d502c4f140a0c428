package ir

// checkSpacingCycles is the least distance between two checks of the budget.
// The nearer they are, the fewer cycles before an event go to the reference path.
const checkSpacingCycles = 4

// placeBudgetChecks divides a block into stretches, each of which runs only if it
// fits the budget. They start at steps that can leave the block anyway, or that
// seldom stand between a flag and its use, where a check costs little.
func placeBudgetChecks(block *Block, precise bool) {
	reach := &block.EntryCycles
	start := 0
	include := func(p Point) { *reach = max(*reach, p.Cycles-p.OverrunCycles) }
	for i := range block.Steps {
		step := &block.Steps[i]
		include(step.At)
		_, isJump := step.Op.(*Jump)
		if precise && !isJump && step.At.Cycles > start || canCheckBefore(step.Op) && step.At.Cycles >= start+checkSpacingCycles {
			reach = &step.CheckCycles
			start = step.At.Cycles
			*reach = start
		}
		switch op := step.Op.(type) {
		case *Branch:
			include(op.Exit.Point)
		case *Return:
			if !precise || op.EndsHandler {
				include(Point{Cycles: op.EndCycles})
			}
		case *JumpIndirect:
			if !precise {
				include(Point{Cycles: op.EndCycles})
			}
		}
	}
}

func canCheckBefore(op Op) bool {
	switch op.(type) {
	case *Copy, *Multiply, *Load, *Store, *LoadFlash, *Push, *Pop, *PushAddress, *Branch, *SkipCount:
		return true
	}
	return false
}
