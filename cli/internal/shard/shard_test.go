package shard

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShardsSplitEvenlyAndCoverEverythingOnce(t *testing.T) {
	held := map[string]int{}
	for index := 1; index <= 4; index++ {
		shard, err := Parse(fmt.Sprint(index, "/4"))
		require.NoError(t, err)
		size := 0
		for n := range 1000 {
			if name := fmt.Sprint(n, ".vbr"); shard.Holds(name) {
				size, held[name] = size+1, held[name]+1
				require.Equal(t, 1, held[name])
				require.True(t, shard.Holds("elsewhere/"+name))
			}
		}
		assert.InDelta(t, 250, size, 50)
	}
	assert.Len(t, held, 1000)

	for _, text := range []string{"0/4", "5/4", "1", "a/b", "1/0"} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, "I from 1 to N", text)
	}
}
