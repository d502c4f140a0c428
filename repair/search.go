package repair

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/internal/route"
	"github.com/vblank/vblank/replay"
)

// An attempt is one way to get further. Each that fails gives way to the next, which starts earlier and tries longer.
type attempt struct {
	// backFrames is how long before the take left the route it starts, though not before backWaypoints are undone.
	backFrames, backWaypoints int
	frames                    int64
	// bridges lets it end by rejoining the route, short of the waypoint.
	bridges bool
	// ignoresTallies lets it rejoin without what the route had picked up by then.
	ignoresTallies bool
}

var attempts = []attempt{
	{backFrames: 20, frames: 8_000, bridges: true},
	{backFrames: 150, frames: 25_000, bridges: true},
	{backFrames: 400, frames: 60_000, bridges: true},
	{backFrames: 150, frames: 25_000, bridges: true, ignoresTallies: true},
	{backFrames: math.MaxInt32, frames: 250_000},
	{backFrames: math.MaxInt32, backWaypoints: 1, frames: 500_000},
	{backFrames: math.MaxInt32, backWaypoints: 3, frames: math.MaxInt64},
}

// bridgeFrames is how far past the point of leaving it a bridge must rejoin the route.
const bridgeFrames = 45

// run leaves the take whole, with every waypoint that it must reach.
func (j *job) run(parent context.Context) error {
	ctx, cancel := context.WithTimeout(parent, cmp.Or(j.Time, DefaultTime))
	defer cancel()
	if err := j.Retime(ctx, route.Effort{Replays: route.MaxReplays, Scan: j.hasLost || len(j.waypoints) == 0}); err != nil {
		return err
	}
	for waypoint, furthest, failures := -1, -1, 0; ; {
		j.Finish()
		missing := j.missing()
		if len(missing) == 0 || !j.hasLost || parent.Err() != nil {
			return parent.Err()
		}
		missing = j.searchable(missing)
		target := missing[len(missing)-1]
		departure := j.departure(missing[0])
		failures++
		if reach := j.NextAt(departure); cmp.Or(missing[0].frame-waypoint, reach-furthest) > 0 {
			waypoint, furthest, failures = missing[0].frame, reach, 0
		}
		if ctx.Err() != nil || failures == len(attempts) || target.holds == nil {
			return fmt.Errorf("%w %s, as frame %d did", ErrNotRegained, target.name, target.frame)
		}
		if err := j.try(ctx, attempts[failures], departure, missing); err != nil {
			return err
		}
	}
}

// searchable returns the missing waypoints at which one search may arrive. Only with consent
// does it pass over one that the build can show, and it never passes over a cue.
func (j *job) searchable(missing []*waypoint) []*waypoint {
	cue := j.NextCue(missing[0].frame + 1)
	for i := 1; i < len(missing); i++ {
		if missing[i].frame >= cue || missing[i-1].holds != nil && !j.DropUnreached {
			return missing[:i]
		}
	}
	return missing
}

// departure counts the steps up to the last that was on the route before a waypoint.
func (j *job) departure(w *waypoint) int {
	floor := j.floor(w, attempt{})
	for at := cmp.Or(j.relapsedAt, len(j.Steps)+1) - 1; at > floor; at-- {
		if source := j.Steps[at-1].Source; source < w.frame && j.spots[at-1].Exact == j.chart.Spots[source].Exact {
			return at
		}
	}
	return floor
}

// floor counts the steps that an attempt at a waypoint must keep.
// It always keeps sets, freezes, power cycles and expectations, which new input could not put in their places.
func (j *job) floor(w *waypoint, a attempt) (steps int) {
	var milestones []int
	for _, earlier := range j.waypoints[:slices.Index(j.waypoints, w)] {
		if earlier.expectation != "" {
			steps = max(steps, earlier.reachedAt)
		}
		// A new level is a fresh start, but a score may be passed in a fall that nothing can stop.
		if !earlier.isScore || !a.bridges {
			milestones = append(milestones, earlier.reachedAt)
		}
	}
	if slices.Sort(milestones); a.backWaypoints < len(milestones) {
		steps = max(steps, milestones[len(milestones)-1-a.backWaypoints])
	}
	var last core.Input
	for at, step := range j.Steps {
		if step.Source <= w.frame && route.IsCue(step.Input, last) {
			steps = max(steps, at+1)
		}
		last = step.Input
	}
	return steps
}

// try replaces the take's end with what a search finds, if it finds anything.
func (j *job) try(ctx context.Context, a attempt, departure int, missing []*waypoint) error {
	rejoinFrom := j.NextAt(departure) + bridgeFrames
	kept := slices.Clone(j.Steps[:departure])
	last, err := j.cutAt(max(j.floor(missing[0], a), departure-a.backFrames))
	if err != nil {
		return err
	}
	var tallies []int
	if !a.ignoresTallies {
		tallies = j.Tallies(last, missing[0].frame)
	}
	g := j.goalOf(missing, j.Map(tallies...))
	g.keepsTallies = a.bridges && len(tallies) > 0
	g.standing = j.Standing(last, g.end)
	g.relapses = j.Relapses(last, j.routeFrame(missing[0]), g.end)
	if a.bridges || len(g.waypoints) == 0 {
		g.rejoinFrom = rejoinFrom
	}
	j.searches++
	runs, isMet, err := fuzz.Seek(ctx, j.seekOptions(g, a.frames))
	if err != nil || !isMet {
		for _, step := range kept[min(len(j.Steps), len(kept)):] {
			j.Add(step)
		}
		return err
	}
	return j.addSearched(runs, g)
}

// routeFrame returns how far the take has truly come. Blind input may have run past a waypoint that it missed.
func (j *job) routeFrame(missed *waypoint) int {
	switch i := slices.Index(j.waypoints, missed); {
	case j.Next() <= missed.frame:
		return j.Next() - 1
	case i > 0:
		return j.waypoints[i-1].frame
	}
	return 0
}

// cutAt cuts the take, and returns its last frame.
func (j *job) cutAt(steps int) (*core.Frame, error) {
	if steps == 0 {
		return new(core.Frame), j.Cut(0)
	}
	last := j.Steps[steps-1]
	if err := j.Cut(steps - 1); err != nil {
		return nil, err
	}
	return j.Add(last), nil
}

func (j *job) seekOptions(g *goal, frames int64) fuzz.SeekOptions {
	o := fuzz.SeekOptions{
		Open: j.open, Setup: j.recording.Setup, Snapshot: j.Machine.Snapshot(nil), Last: j.Machine.Spec().Idle(),
		Stream: j.searches, Frames: frames, Workers: j.Workers, PlayThrough: j.violated, Restrict: j.restrict, Judge: g.judge,
	}
	if len(j.Steps) > 0 {
		o.Last = j.Steps[len(j.Steps)-1].Input
	}
	for _, in := range j.Inputs[min(j.Next(), g.end):g.end] {
		o.Example = o.Example.Append(1, core.Input{Buttons: in.Buttons, ADC: in.ADC, Frozen: o.Last.Frozen})
	}
	return o
}

// chordsOf keeps a search to single buttons, and to what the recording pressed together.
// Otherwise it would find a developer's key for skipping the level.
func chordsOf(inputs []core.Input) func(core.Buttons) core.Buttons {
	chords := map[core.Buttons]bool{}
	for _, in := range inputs {
		chords[in.Buttons] = true
	}
	sorted := slices.Sorted(maps.Keys(chords))
	return func(wanted core.Buttons) core.Buttons {
		most := wanted & -wanted
		for _, chord := range sorted {
			if bits.OnesCount32(uint32(chord&wanted)) > bits.OnesCount32(uint32(most)) {
				most = chord & wanted
			}
		}
		return most
	}
}

// addSearched spreads the route's frames, up to the one that it arrives at, over the input that was found.
func (j *job) addSearched(runs replay.Runs, g *goal) error {
	var frame *core.Frame
	for in := range runs.Inputs() {
		frame = j.Machine.Step(in)
	}
	arrival, _ := g.arrival(j.Machine, frame, g.chart.SpotOf(frame))
	if err := j.Cut(len(j.Steps)); err != nil {
		return err
	}
	from, frames := j.Next()-1, runs.Frames()
	span := max(arrival-from, 0)
	for i, in := range slices.Collect(runs.Inputs()) {
		source := from + span*(i+1)/frames
		j.Add(route.Step{Input: in, Source: max(source, 0), Next: source + 1, Kind: route.Searched})
	}
	return nil
}
