package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/internal/testgame"
	"github.com/vblank/vblank/replay/replaytest"
)

func TestALostMilestoneIsNamed(t *testing.T) {
	const loss = "no longer reaches the goal far-wall"
	far := replaytest.Record(t, testgame.Open, "dot", "30 right")
	near := replaytest.Record(t, testgame.Open, "dot", "5 right\n25")

	lost := Pair{Earlier: far, Later: near}.Compare(t.Context())
	assert.Equal(t, repaired, lost.Change)
	assert.Contains(t, lost.Findings(), loss)
	assert.NotContains(t, Pair{Earlier: near, Later: far}.Compare(t.Context()).Findings(), loss)
}
