package profile

import (
	"io"

	pprof "github.com/google/pprof/profile"

	"github.com/vblank/vblank/firmware"
)

// WritePprof writes the profiled frames for "go tool pprof", with names and
// lines, so that it needs no AVR tools. Its samples are the cycles of every
// frame's work, of the work in the frame broken down, and of all the CPU did.
func (b *Breakdown) WritePprof(w io.Writer, imageName string) error {
	mapping := &pprof.Mapping{
		ID: 1, Limit: 1 << 23, File: imageName,
		HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
	}
	out := pprofBuilder{
		Profile:   &pprof.Profile{DefaultSampleType: "work_cycles", Mapping: []*pprof.Mapping{mapping}},
		locations: map[*firmware.Place]*pprof.Location{},
		functions: map[firmware.Line]*pprof.Function{},
	}
	for _, index := range []string{"work_cycles", "frame_cycles", "all_cycles"} {
		out.SampleType = append(out.SampleType, &pprof.ValueType{Type: index, Unit: "count"})
	}
	out.add(b.inOthers, false)
	out.add(b.inFrame, true)
	return out.Write(w)
}

type pprofBuilder struct {
	*pprof.Profile
	locations map[*firmware.Place]*pprof.Location
	functions map[firmware.Line]*pprof.Function
}

func (p *pprofBuilder) add(samples []firmware.Sample, inFrame bool) {
	for _, s := range samples {
		var work, frame int64
		if s.Activity == firmware.Working {
			work = s.Cycles
		}
		if inFrame {
			frame = work
		}
		sample := &pprof.Sample{Value: []int64{work, frame, s.Cycles}, Label: map[string][]string{"activity": {string(s.Activity)}}}
		for _, place := range s.Stack {
			sample.Location = append(sample.Location, p.location(place))
		}
		p.Sample = append(p.Sample, sample)
	}
}

func (p *pprofBuilder) location(place *firmware.Place) *pprof.Location {
	if p.locations[place] == nil {
		location := &pprof.Location{ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0], Address: uint64(place.Address)}
		for _, line := range place.Lines {
			location.Line = append(location.Line, pprof.Line{Function: p.function(line), Line: int64(line.Number)})
		}
		p.Location, p.locations[place] = append(p.Location, location), location
	}
	return p.locations[place]
}

func (p *pprofBuilder) function(line firmware.Line) *pprof.Function {
	line.Number = 0
	if p.functions[line] == nil {
		function := &pprof.Function{ID: uint64(len(p.Function) + 1), Name: line.Function, SystemName: line.Function, Filename: line.File}
		p.Function, p.functions[line] = append(p.Function, function), function
	}
	return p.functions[line]
}
