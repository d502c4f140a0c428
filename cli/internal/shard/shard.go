// Package shard splits a job into parts that need no coordinator.
package shard

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// Shard is one of Count parts of a job. Index counts from 1.
type Shard struct {
	Index, Count int
}

// Parse reads "2/4".
func Parse(text string) (Shard, error) {
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("the shard is %q, but must be I/N with I from 1 to N, such as 1/4", text)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Holds reports whether a recording belongs to the shard. That depends on its
// file name alone, so machines agree without talking, wherever their checkouts
// are, and adding a recording moves no other.
func (s Shard) Holds(path string) bool {
	return xxh3.HashString(filepath.Base(path))%uint64(s.Count) == uint64(s.Index-1)
}
