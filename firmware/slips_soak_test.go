//go:build soak

package firmware

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestSoakSlips builds every slip and idiom in six ways, and logs how many slips
// are reported in the frame where they happen. No idiom may be reported at all.
func TestSoakSlips(t *testing.T) {
	for _, optimisation := range []string{"-Os", "-O2", "-Os -flto"} {
		for _, relocations := range []string{emitRelocs, ""} {
			flags := strings.Fields(optimisation + " -gdwarf-2 " + relocations)
			t.Run(strings.Join(flags, " "), func(t *testing.T) {
				for _, idiom := range readPrograms(t, "lawful.txtar") {
					t.Run(idiom.Name, func(t *testing.T) { idiom.assertLawful(t, flags...) })
				}
				for _, name := range []string{"slips.txtar", "later.txtar"} {
					slips := readPrograms(t, name)
					missed := slices.DeleteFunc(slices.Clone(slips), func(slip program) bool { return slip.isCaught(t, flags) })
					t.Logf("%s: %d of %d", name, len(slips)-len(missed), len(slips))
					if relocations != "" && name == "slips.txtar" && len(missed)*100 > len(slips)*5 {
						t.Error("fewer than 95% were reported")
					}
				}
			})
		}
	}
}

// isCaught reports whether a slip gets the right report, at the right line, in the right frame.
func (p program) isCaught(t *testing.T, flags []string) bool {
	violations := p.commit(t, p.build(t, flags...))
	report, _ := p.reportIn(violations)
	_, message := p.fault()
	if report.Name == "" || !regexp.MustCompile(message).MatchString(report.Message) || !regexp.MustCompile(p.place()).MatchString(report.Place) {
		t.Logf("missed %s: got %v", p.Name, violations)
		return false
	}
	return true
}
