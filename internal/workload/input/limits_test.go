package input_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/workload/input"
)

func TestEachLimitIsWhereItIsStated(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nx: "
	nested := func(levels int, inner string) string {
		return strings.Repeat("[", levels) + inner + strings.Repeat("]", levels)
	}
	for want, c := range map[string]struct {
		limit int
		text  func(int) string
	}{
		"<stdin>:3: this is nested past the limit of 100 levels": {100, func(n int) string { return pod + nested(n, "") }},
		"nested past the limit of 100 levels":                    {100, func(n int) string { return pod + "&a " + nested(50, "") + "\nz: " + nested(n-50, "*a") }},
		"<stdin>:3: a key here is over the limit of 1024 bytes":  {1024, func(n int) string { return pod + "{? " + strings.Repeat("k", n) + " : 1}" }},
		"limit of 2000000 fields and list items":                 {2_000_000, func(n int) string { return `{"kind":"A","apiVersion":"v1","x":"` + strings.Repeat(",", n-3) + `"}` }},
		"limit of 100000 documents":                              {100_000, func(n int) string { return strings.Repeat("null ", n) }},
		"limit of 100000 documents or objects": {100_000, func(n int) string {
			return `{"apiVersion":"v1","kind":"PodList","items":[{}` + strings.Repeat(",{}", n-2) + "]}" + aInline
		}},
		"limit of 150000 instances": {150_000, func(n int) string {
			const workload = `{"apiVersion": "podstead.dev/v1alpha1", "kind": "Workload", "spec": {"replicas": %d}}`
			return strings.Repeat(fmt.Sprintf(workload, 10_000), 15) + fmt.Sprintf(workload, n-150_000)
		}},
	} {
		if _, err := read(c.text(c.limit)); err != nil {
			t.Errorf("at the limit: %v", err)
		}
		if _, err := read(c.text(c.limit + 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestWhatIsFarPastALimitIsRefusedUnparsed(t *testing.T) {
	// Each also has a fault that a parser would have named.
	for text, want := range map[string]string{
		"]" + strings.Repeat("1,", 2_000_001):                                                  "fields and list items",
		"]" + strings.Repeat("\n---", 1_000_000):                                               "documents",
		"a: &a [" + strings.Repeat("1,", 2000) + "]\nb: [" + strings.Repeat("*a,", 1000) + "]": "aliases written out, the input is over the limit of 2000000 fields",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestWorkloadsListsOnlyTheFirstProblems(t *testing.T) {
	documents, err := read(strings.Repeat(`{"apiVersion": "podstead.dev/v1alpha1", "kind": "Workload", "metadata": {"name": "w"}}`, 1000))
	if err != nil {
		t.Fatal(err)
	}
	_, err = input.Workloads(documents, "default")
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != 101 || lines[100] != "Only the first 100 problems are listed" {
		t.Errorf("got %d lines, ending in %q", len(lines), lines[len(lines)-1])
	}
}
