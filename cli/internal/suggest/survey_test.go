package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/core"
)

func TestNamesTellResourcesFromRecords(t *testing.T) {
	for name, want := range map[string]bool{
		"lives": true, "hero._hitPoints": true, "player._men": true, "shield": true,
		"maxHealth": false, "hero.max_hp": false, "bestLives": false, "specimen": false,
	} {
		v := &variable{StateVariable: core.StateVariable{Name: name}}
		assert.Equal(t, want, resourceName.MatchString(name) && !v.isRecord(), name)
	}
}
