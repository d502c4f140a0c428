package coverage

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vblank/vblank/internal/plaintext"
)

// LCOV returns the report as a tracefile, in the format that geninfo(1) describes.
func (r *Report) LCOV() []byte {
	var out bytes.Buffer
	for _, f := range r.files {
		fmt.Fprintf(&out, "TN:\nSF:%s\n", plaintext.Line(f.path))
		f.writeFunctions(&out)
		f.writeBranches(&out)
		for _, line := range slices.Sorted(maps.Keys(f.runs)) {
			fmt.Fprintf(&out, "DA:%d,%d\n", line, f.runs[line])
		}
		fmt.Fprintf(&out, "LF:%d\nLH:%d\nend_of_record\n", len(f.runs), f.linesHit())
	}
	return out.Bytes()
}

func (f *file) writeFunctions(out *bytes.Buffer) {
	hit := 0
	for _, name := range slices.Sorted(maps.Keys(f.functions)) {
		function := f.functions[name]
		name = strings.ReplaceAll(plaintext.Line(name), ",", ";") // a template's comma would end the field
		fmt.Fprintf(out, "FN:%d,%s\nFNDA:%d,%[2]s\n", function.firstLine, name, function.calls)
		hit += min(function.calls, 1)
	}
	fmt.Fprintf(out, "FNF:%d\nFNH:%d\n", len(f.functions), hit)
}

func (f *file) writeBranches(out *bytes.Buffer) {
	hit, total := 0, 0
	for _, line := range slices.Sorted(maps.Keys(f.branches)) {
		for block, branch := range f.branches[line] {
			for way, runs := range []int{branch.NotTaken, branch.Taken} {
				taken := fmt.Sprint(runs)
				if branch.hits() == 0 {
					taken = "-" // never reached
				}
				fmt.Fprintf(out, "BRDA:%d,%d,%d,%s\n", line, block, way, taken)
			}
			hit += branch.hits()
			total += 2
		}
	}
	fmt.Fprintf(out, "BRF:%d\nBRH:%d\n", total, hit)
}
