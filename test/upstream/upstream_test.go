// Package upstream runs Kubernetes' own conformance suite on `podstead up`.
// That takes over half an hour, so it runs only for `make test-upstream`.
package upstream

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

var (
	// suiteDir holds what hack/build-upstream built, and gets the reports.
	suiteDir = os.Getenv("PODSTEAD_UPSTREAM")
	focus    = os.Getenv("PODSTEAD_UPSTREAM_FOCUS")
)

func TestMain(m *testing.M) {
	if suiteDir == "" {
		fmt.Println("These tests run with `make test-upstream`.")
		return
	}
	cluster.Main(m)
}

// The groups have a cluster each, so that those which mostly wait run beside the others.
func TestConformance(t *testing.T) {
	for _, group := range []struct {
		name, labels string
		processes    int
	}{
		{"parallel", "!Serial && !Slow", 12},
		{"slow", "!Serial && Slow", 16},
		{"serial", "Serial", 1},
	} {
		t.Run(group.name, func(t *testing.T) {
			t.Parallel()
			cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
				s.Up(t)
				judge(t, runSuite(t, s, group.name, "(Conformance || NodeConformance) && "+group.labels, group.processes))
			})
		})
	}
}

func runSuite(t *testing.T, s *cluster.Standalone, name, labels string, processes int) []spec {
	out := filepath.Join(suiteDir, "reports", name)
	check(t, os.RemoveAll(out))
	check(t, os.MkdirAll(out, 0o755))
	log, err := os.Create(filepath.Join(out, "suite.log"))
	check(t, err)
	defer log.Close()

	const report = "report.json"
	args := []string{"--no-color", "--timeout=2h", "--output-dir=" + out, "--json-report=" + report, "--label-filter=" + labels, "--procs=" + strconv.Itoa(processes)}
	if focus != "" {
		args = append(args, "--focus="+focus)
	}
	args = append(args, filepath.Join(suiteDir, "e2e.test"), "--", "--kubeconfig="+s.Kubeconfig, "--provider=skeleton", "--disable-log-dump",
		"--kubectl-path="+cluster.Stock(t, "kubectl"))
	cmd := s.Command(t.Context(), filepath.Join(suiteDir, "ginkgo"), args...)
	cmd.Env = append(cmd.Env, "KUBE_TEST_REPO_LIST="+pushImages(t, s.Registry))
	cmd.Stdout, cmd.Stderr = log, log
	// It also exits with an error for a failure that is expected, so the report decides.
	if err := cmd.Run(); err != nil {
		t.Logf("ginkgo: %v; see %s", err, log.Name())
	}
	check(t, exec.Command("cp", "--recursive", "--no-preserve=mode", filepath.Join(s.DataDir, "logs"), out).Run())
	if code, ended := s.Process.Ended(); ended {
		t.Errorf("podstead up ended with %d", code)
	}
	return readReport(t, filepath.Join(out, report))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
