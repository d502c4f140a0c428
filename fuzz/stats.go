package fuzz

import "github.com/vblank/vblank/core"

// Stats says how far a search has got.
type Stats struct {
	// Branches counts the outcomes of branches, skips and indirect jumps that were
	// reached. It is 0 for a machine that reports none, such as a Go game.
	Branches int
	// Coverage has a point for each time that it grew, oldest first.
	Coverage []CoveragePoint
	// Maxima holds the highest value of each expression that was maximized.
	Maxima map[string]int64
	// LongestPlayFrames is the furthest from power-on that the search has played.
	LongestPlayFrames int
	// Furthest shows the furthest places reached, once the run is over.
	Furthest []Screenshot
}

// CoveragePoint is how many branches had been reached after exploring so many
// frames. For a machine that reports no branches, it counts landmarks.
type CoveragePoint struct {
	Frames  int64
	Reached int
}

// Screenshot is a picture of a place that a search reached.
type Screenshot struct {
	Caption string
	Picture core.Picture
}

func (c *campaign) updateStats() {
	c.Stats.Branches = c.search.Branches()
	c.Stats.Maxima = c.search.Maxima()
	c.Stats.LongestPlayFrames = c.search.LongestPlayFrames
	for _, point := range c.search.Curve()[len(c.Stats.Coverage):] {
		c.Stats.Coverage = append(c.Stats.Coverage, CoveragePoint(point))
	}
}

func (c *campaign) takeScreenshots() error {
	screenshots, err := c.search.Furthest()
	for _, screenshot := range screenshots {
		c.Stats.Furthest = append(c.Stats.Furthest, Screenshot(screenshot))
	}
	return err
}
