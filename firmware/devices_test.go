package firmware

// The television's faults, by the names that recordings hold.
const (
	syncLost      = "sync-lost"
	lineCount     = "line-count"
	lineDisplaced = "line-displaced"
	overBudget    = "cpu-budget"
)
