package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/cli/check"
)

// numbered repeats a format that takes a number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// faulty makes a Workload with this many faults of one kind.
var faulty = map[string]func(int) string{
	"unknown fields": func(n int) string { return workload("w", numbered("field%d: 1\n  ", n)) },
	"repeated keys": func(n int) string {
		return workload("w", strings.Repeat("replicas: 1\n  ", n+1))
	},
	"wrong items": func(n int) string { return workload("w", "offlineInstances: ["+numbered("%d, ", n)+"]") },
	"wrong values": func(n int) string {
		return workload("w", "pod: {resources: {limits: {"+numbered("k%d: true, ", n)+"}}}")
	},
	"repeated items": func(n int) string { return workload("w", "env: ["+numbered("{name: A%d}, {name: A%[1]d}, ", n)+"]") },
	"a refused pod": func(n int) string {
		return workload("w", "pod: {securityContext: {sysctls: ["+numbered("{name: _%d, value: a}, ", n)+"]}}")
	},
}

func TestAnObjectGetsAtMostAHundredErrorsAndIsToldOfTheRest(t *testing.T) {
	for name, text := range faulty {
		for faults, wantNotes := range map[int]int{100: 0, 101: 1, 3000: 1} {
			count := map[check.Severity]int{}
			for _, finding := range run(t, text(faults), check.Request{}).Findings {
				count[finding.Severity]++
			}
			if count[check.Error] != 100 || count[check.Info] != wantNotes {
				t.Errorf("%d %s give %v", faults, name, count)
			}
		}
	}
}

func TestACheckStopsAtAThousandErrors(t *testing.T) {
	for name, text := range map[string]string{
		"alone":    numbered(workload("w%d", "nonsense: 1"), 1300),
		"together": strings.Repeat(workload("w", "replicas: 1"), 1301),
	} {
		report := run(t, text, check.Request{})
		last := report.Findings[len(report.Findings)-1]
		if len(report.Findings) != 1001 || last.Code != "I_TRUNCATED" || !strings.Contains(last.Message, "300 objects still to check") || !report.Failed() {
			t.Errorf("%s: %d findings, ending in %s", name, len(report.Findings), last)
		}
	}
}

func TestAnObjectThatTheAPIServerWouldNotReadIsNotJudged(t *testing.T) {
	expect(t, run(t, workload("w", "args: ["+strings.Repeat("a", 3<<20)+"]"), check.Request{}), "1 E_SCHEMA over the 3 MiB")
}

// BenchmarkFaults reports the time for each fault, which should not grow with their number.
func BenchmarkFaults(b *testing.B) {
	for name, text := range faulty {
		for _, faults := range []int{5000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", name, faults), func(b *testing.B) {
				written := text(faults)
				for b.Loop() {
					if !run(b, written, check.Request{}).Failed() {
						b.Fatal("it passed")
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*faults), "µs/fault")
			})
		}
	}
}
