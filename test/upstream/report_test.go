package upstream

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// spec is what matters here of an entry in Ginkgo's JSON report.
type spec struct {
	ContainerHierarchyTexts []string
	LeafNodeType            string
	LeafNodeText            string
	State                   string
	Failure                 struct{ Message string }
}

func (s spec) name() string {
	return strings.Join(append(slices.Clone(s.ContainerHierarchyTexts), s.LeafNodeText), " ")
}

func readReport(t *testing.T, path string) []spec {
	text, err := os.ReadFile(path)
	check(t, err)
	var suites []struct {
		SpecialSuiteFailureReasons []string
		SpecReports                []spec
	}
	check(t, json.Unmarshal(text, &suites))
	if len(suites) != 1 || len(suites[0].SpecReports) == 0 {
		t.Fatalf("%s reports no tests", path)
	}
	// A run that was cut short lists the rest as skipped.
	for _, reason := range suites[0].SpecialSuiteFailureReasons {
		t.Error(reason)
	}
	return suites[0].SpecReports
}

// judge fails for each test that was chosen and did not pass, unless it is an exception.
func judge(t *testing.T, specs []spec) {
	counts := map[string]int{}
	for _, s := range specs {
		label := "NodeConformance"
		if strings.Contains(s.name(), "[Conformance]") {
			label = "Conformance"
		}
		switch why := excuse(s); {
		// A test that skips itself gives a message, and one that was not chosen does not.
		case s.State == "skipped" && s.Failure.Message == "", s.State == "passed" && s.LeafNodeType != "It":
		case s.State == "passed":
			counts[label+" passed"]++
		case why != "":
			counts[label+" "+why]++
			t.Logf("%s: %s", why, s.name())
		default:
			counts[label+" failed"]++
			t.Errorf("%s: %s\n%s", s.State, s.name(), s.Failure.Message)
		}
	}
	if len(counts) == 0 && focus == "" {
		t.Error("no test has the labels of this group")
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d %s", counts[outcome], outcome)
	}
}
