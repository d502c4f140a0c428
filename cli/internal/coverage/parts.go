package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Part is the code of one function that never ran or, without symbols, a stretch of such code.
type Part struct {
	Function  string `json:"function,omitempty"`
	File      string `json:"file,omitempty"`
	Address   uint32 `json:"address"` // the lowest
	SizeBytes int    `json:"bytes"`
	// Lines are those of which nothing ran.
	Lines []int `json:"lines,omitempty"`
	// IsWhole is set if nothing of the function ran.
	IsWhole bool `json:"whole"`
}

type partFinder struct {
	parts      []*Part
	byFunction map[SourceLine]*Part // without the line's number
}

func (f *partFinder) add(in Instruction, line SourceLine) {
	key := SourceLine{Function: line.Function, File: line.File}
	part := f.byFunction[key]
	if part == nil || line.Function == "" && part.end() != in.Address {
		part = &Part{Function: line.Function, File: line.File, Address: in.Address}
		if f.byFunction == nil {
			f.byFunction = map[SourceLine]*Part{}
		}
		f.byFunction[key] = part
		f.parts = append(f.parts, part)
	}
	part.SizeBytes += in.SizeBytes
	if line.File != "" {
		part.Lines = append(part.Lines, line.Number)
	}
}

func (p *Part) end() uint32 { return p.Address + uint32(p.SizeBytes) }

// finish is told which functions and lines ran.
func (f *partFinder) finish(functions map[string]bool, files map[string]*file) []*Part {
	for _, part := range f.parts {
		part.IsWhole = part.Function != "" && !functions[part.Function]
		part.Lines = slices.DeleteFunc(part.Lines, func(line int) bool { return files[part.File].runs[line] > 0 })
		slices.Sort(part.Lines)
		part.Lines = slices.Compact(part.Lines)
	}
	slices.SortStableFunc(f.parts, func(a, b *Part) int { return cmp.Compare(b.SizeBytes, a.SizeBytes) })
	return append([]*Part{}, f.parts...)
}

// Name returns the part's function, or else its addresses.
func (p *Part) Name() string {
	return cmp.Or(p.Function, fmt.Sprintf("0x%04x-0x%04x", p.Address, p.end()-1))
}

// Where says which of the function never ran, such as "game.c:12-15, 30".
func (p *Part) Where() string {
	const maxRanges, maxGapLines = 4, 2 // a gap is mostly a brace or a blank line
	name := p.File[strings.LastIndexAny(p.File, `/\`)+1:]
	switch {
	case p.IsWhole && len(p.Lines) > 0:
		return fmt.Sprintf("never called (%s:%d)", name, p.Lines[0])
	case p.IsWhole:
		return "never called"
	case p.File == "":
		return ""
	case len(p.Lines) == 0:
		return "parts of lines in " + name
	}
	var ranges []string
	rest := p.Lines
	for len(rest) > 0 && len(ranges) < maxRanges {
		last := 0
		for last+1 < len(rest) && rest[last+1]-rest[last] <= maxGapLines {
			last++
		}
		text := fmt.Sprint(rest[0])
		if last > 0 {
			text += fmt.Sprint("-", rest[last])
		}
		ranges = append(ranges, text)
		rest = rest[last+1:]
	}
	if len(rest) > 0 {
		ranges = append(ranges, "...")
	}
	return name + ":" + strings.Join(ranges, ", ")
}
