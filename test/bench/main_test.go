// Package bench compares Podstead with stock Kubernetes. See docs/internals/performance.md.
package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

var (
	measuresFlag = flag.String("measures", "", "the measures to take, with commas between; by default all, which also rewrites the docs")
	stacksFlag   = flag.String("stacks", "", "the stacks to run, with commas between; by default all")
	restFlag     = flag.Duration("rest", 20*time.Second, "how long a stack is left alone before its memory is read")
	idleFlag     = flag.Duration("idle", 5*time.Minute, "how long an idle stack's CPU time and writes are counted")
)

// These are set for the run of one stack, in its private host.
const (
	stackVar   = "PODSTEAD_BENCH_STACK"
	resultsVar = "PODSTEAD_BENCH_RESULTS"
	// restVar is set if the stack is only to rest.
	restVar = "PODSTEAD_BENCH_REST"
)

var nodeProgram = cluster.Artifact{
	Variable: "PODSTEAD_NODE_BIN",
	File:     "bin/podstead-node",
	Go:       []string{"build", "-tags", "grpcnotrace", "-o", "bin/podstead-node", "./cmd/podstead-node"},
}

func TestMain(m *testing.M) {
	if os.Getenv(stackVar) != "" {
		cluster.Main(m, nodeProgram)
	}
	os.Exit(m.Run())
}

// BenchmarkAgainstStock starts this program again for each stack in turn, and reports on them all.
func BenchmarkAgainstStock(b *testing.B) {
	rows := chosenRows(b)
	if name := stack(os.Getenv(stackVar)); name != "" {
		text, err := json.Marshal(measureHere(b, name, rows))
		check(b, err)
		check(b, os.WriteFile(os.Getenv(resultsVar), text, 0o600))
		return
	}
	if err := isolate.Available(); err != nil {
		isolate.Skip(b, err.Error())
	}
	all, chosen := results{}, choose(b, "-stacks", *stacksFlag, stacks)
	for _, name := range chosen {
		if all[name] = (findings{}); len(measuresOf(name, rows)) > 0 {
			check(b, measureApart(b, name, all[name]))
		}
	}
	// Stacks at rest leave each other nearly all of the machine, so they rest side by side.
	var resting errgroup.Group
	for _, name := range chosen {
		if slices.ContainsFunc(rows, func(r row) bool { return slices.Contains(restMeasures, r.measure) && r.needs(name) }) {
			resting.Go(func() error { return measureApart(b, name, all[name], restVar+"=1") })
		}
	}
	check(b, resting.Wait())
	report := compare(rows, all)
	report.Machine = describeMachine(b)
	fmt.Print("\n", report.markdown())
	if *measuresFlag == "" && *stacksFlag == "" {
		check(b, report.publish(filepath.Join(cluster.SourceDir(b), "docs/internals")))
	}
}

// measureApart adds to found.
func measureApart(b *testing.B, name stack, found findings, env ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	file := filepath.Join(b.TempDir(), "results.json")
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env = slices.Concat(os.Environ(), env, []string{stackVar + "=" + string(name), resultsVar + "=" + file, "PODSTEAD_CLUSTER=" + name.cluster()})
	cmd.Stderr = os.Stderr
	if out, err := cmd.Output(); err != nil {
		return fmt.Errorf("measuring %s: %w\n%s", name, err, out)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &found)
}

func chosenRows(b *testing.B) []row {
	names := slices.Clone(restMeasures)
	for _, m := range measures {
		names = append(names, m.name)
	}
	names = choose(b, "-measures", *measuresFlag, names)
	return slices.DeleteFunc(slices.Clone(table), func(r row) bool { return !slices.Contains(names, r.measure) })
}

// choose returns those of all that a flag lists, or all of them if it lists none.
func choose[Name ~string](b *testing.B, flag, list string, all []Name) (chosen []Name) {
	if list == "" {
		return all
	}
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(all, Name(name)) {
			b.Fatalf("%s: %q is not one of %v", flag, name, all)
		}
		chosen = append(chosen, Name(name))
	}
	return chosen
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
