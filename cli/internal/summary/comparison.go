package summary

import (
	"encoding/json"

	"github.com/vblank/vblank/golden"
)

// Comparison is the whole difference between a replay and its golden frames.
type Comparison struct {
	Differences []golden.Run `json:"differences,omitzero"`
	Region      *Region      `json:"region,omitempty"`
	// MatchesAgainFrom is nil unless the last frame matches and an earlier one does not.
	MatchesAgainFrom *int `json:"matches_again_from,omitempty"`
	// FirstStateDifference is null if the state matched, and absent if it could not be compared.
	FirstStateDifference json.RawMessage `json:"first_state_difference,omitempty"`
	// SamePlay is nil if nothing shows it either way.
	SamePlay        *bool    `json:"same_play,omitempty"`
	NoLongerReaches []string `json:"no_longer_reaches,omitempty"`
	// Explanation is all of the above, in sentences.
	Explanation []string `json:"explanation,omitempty"`
}

// Region is a rectangle of pixels.
type Region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

type stateDifference struct {
	Frame    int    `json:"frame"`
	Name     string `json:"name"`
	Expected any    `json:"expected"`
	Actual   any    `json:"actual"`
}

// ComparisonOf sums up the result of a replay that ran.
func ComparisonOf(result *golden.Result) Comparison {
	c := Comparison{
		Differences:     append([]golden.Run{}, result.Differences...),
		NoLongerReaches: result.Lost,
		Explanation:     result.Explanation(),
	}
	if r := result.Region; !r.Empty() {
		c.Region = &Region{r.Min.X, r.Min.Y, r.Dx(), r.Dy()}
	}
	if frame, found := result.MatchesAgain(); found {
		c.MatchesAgainFrom = &frame
	}
	var first *stateDifference
	if result.State != nil && len(result.State.First) > 0 {
		d := result.State.First[0]
		first = &stateDifference{d.Frame, d.Name, jsonValue(d.Expected), jsonValue(d.Actual)}
	}
	if result.State != nil {
		c.FirstStateDifference, _ = json.Marshal(first) // its parts are all valid
	}
	if same := result.SamePlay(); result.ComparedFrames > 0 && (same || first != nil) {
		c.SamePlay = &same
	}
	return c
}

// jsonValue gives a number or a truth value as one. Only NaN and the infinities stay text.
func jsonValue(text string) any {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return text
}

// FirstStateFrame returns the frame at which the state first differs.
func (c Comparison) FirstStateFrame() (frame int, found bool) {
	var first *stateDifference
	if json.Unmarshal(c.FirstStateDifference, &first) != nil || first == nil {
		return 0, false
	}
	return first.Frame, true
}
