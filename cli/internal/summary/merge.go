package summary

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Merge joins the summaries of a job's shards, given by file name. A shard given
// twice, or an earlier merge, changes nothing. A missing shard, another job's or
// another build's is an error.
func Merge(parts map[string]*Summary) (*Summary, error) {
	names := slices.Sorted(maps.Keys(parts))
	if len(names) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	first := parts[names[0]]
	var done []int
	var cases []Case
	for _, name := range names {
		if err := parts[name].checkAgainst(first, names[0]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		done = append(done, parts[name].Shards.Done...)
		cases = append(cases, parts[name].Cases...)
	}
	shards := *first.Shards
	slices.Sort(done)
	shards.Done = slices.Compact(done)
	for index := 1; index <= shards.Count; index++ {
		if _, found := slices.BinarySearch(shards.Done, index); !found {
			return nil, fmt.Errorf("shard %d/%d is missing", index, shards.Count)
		}
	}

	// Where a case stands twice, the worse outcome sorts first and stays.
	slices.SortStableFunc(cases, func(a, b Case) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(severity[b.Status], severity[a.Status]))
	})
	merged := &Summary{Command: first.Command, Shards: &shards, Cases: []Case{}}
	for _, c := range slices.CompactFunc(cases, func(a, b Case) bool { return a.Name == b.Name }) {
		merged.Add(c)
	}
	return merged, nil
}

var severity = map[Status]int{Passed: -2, Failed: -1}

func (s *Summary) checkAgainst(first *Summary, firstName string) error {
	switch {
	case s.Shards == nil || s.Shards.Count < 1:
		return errors.New("it is not the output of verify or fuzz with --shard and --json")
	case s.Command != first.Command || s.Shards.Count != first.Shards.Count:
		return fmt.Errorf("it is of %s in %d shards, but %s is of %s in %d", s.Command, s.Shards.Count, firstName, first.Command, first.Shards.Count)
	case s.Shards.Build != first.Shards.Build:
		return fmt.Errorf("mixed builds: it ran on %s, but %s ran on %s", s.Shards.Build, firstName, first.Shards.Build)
	case s.Shards.Job != first.Shards.Job:
		return fmt.Errorf("mixed jobs: it covers %s, but %s covers %s", s.Shards.Job, firstName, first.Shards.Job)
	}
	return nil
}
