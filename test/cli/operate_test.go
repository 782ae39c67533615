package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/test/framework/cluster"
)

// wantDone waits as a script would, and checks what has been done to the pods by then.
func (f *fixture) wantDone(before map[string]corev1.Pod, want map[string]string) {
	f.t.Helper()
	f.want(0, "rollout status pw/w", "instances are serving")
	if diff := cmp.Diff(want, f.since(before)); diff != "" {
		f.t.Fatal(diff)
	}
}

// storedSpec is w's spec as it is written.
func (f *fixture) storedSpec() any {
	f.t.Helper()
	var stored unstructured.Unstructured
	stored.SetGroupVersionKind(v1alpha1.WorkloadKind)
	f.check(f.Get(f.t.Context(), "w", &stored))
	return stored.Object["spec"]
}

func TestRestartTouchesOnlyWhatItNames(t *testing.T) {
	f := newFixture(t)
	f.start(sidecar("IMAGE1"))
	before := f.pods()
	f.want(0, "restart pw/w --instance w-1 --container side")
	f.wantDone(before, map[string]string{"w-0": "nothing", "w-1": "restart side"})

	before = f.pods()
	f.want(0, "restart w -c main")
	f.wantDone(before, map[string]string{"w-0": "restart main", "w-1": "restart main"})
	if requests := f.AwaitWorkload("w").Spec.Restarts; len(requests) != 1 {
		t.Errorf("a request that was met has stayed: %v", requests)
	}

	f.want(1, "restart v", `no Workload "v"; it has w`)
	f.want(1, "restart w --instance=", "--instance is empty")
	f.want(1, "restart pod/w-0", "write NAME or pw/NAME")
}

func TestScaleOfflineAndOnlineLeaveTheSpecAsItWasWritten(t *testing.T) {
	f := newFixture(t)
	f.start(`{instances: [{name: big, memory: 65536Ki}]}`)
	written := f.storedSpec()
	for _, step := range []struct {
		line, says string
		pods       []string
	}{
		{"offline w w-big-0", "from 2 to 1; stopping w-big-0", []string{"w-0"}},
		{"online w w-big-0", "from 1 to 2; starting w-big-0", []string{"w-0", "w-big-0"}},
		{"offline w w-0 --replace", "stays 2; starting w-1; stopping w-0", []string{"w-1", "w-big-0"}},
		{"online w w-0 --replace", "stays 2; starting w-0; stopping w-1", []string{"w-0", "w-big-0"}},
		{"scale w --template big --replicas 0", "stopping w-big-0", []string{"w-0"}},
		{"scale w --template big --replicas 1", "starting w-big-0", []string{"w-0", "w-big-0"}},
	} {
		f.want(0, step.line, step.says)
		f.AwaitPods(step.pods...)
	}
	if diff := cmp.Diff(written, f.storedSpec()); diff != "" {
		t.Error(diff)
	}
}

func TestEditsAtTheSameMomentAllHold(t *testing.T) {
	f := newFixture(t)
	// No node has this label, so nothing runs.
	f.check(f.TryApply(t.Context(), f.manifest(`{replicas: 5, placement: {site: nowhere}}`)))
	// Only an instance that the operator has recorded is listed as offline.
	f.awaitStatus("Unschedulable:")
	results := make(chan error)
	names := []string{"w-0", "w-1", "w-2", "w-3"}
	for _, name := range names {
		go func() {
			_, err := cluster.Output(f.Cluster.Command(t.Context(), cluster.Binary(t), "offline", "w", name, "-n", f.Name))
			results <- err
		}()
	}
	for range names {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
	f.AwaitPods("w-4")
	f.want(0, "status", "w-0 Offline", "w-4 Pending", "is not scheduled")
	f.want(1, "rollout status w --timeout 1ms", "not ready after 1ms")
}

func TestUndoFixesAStalledRollout(t *testing.T) {
	f := newFixture(t)
	f.start(`{replicas: 1}`)
	f.want(1, "rollout undo w", "no earlier revision")
	f.check(f.TryApply(t.Context(), f.manifest(`{replicas: 1, image: IMAGE1-missing, rollout: {progressDeadlineSeconds: 1}}`)))
	f.want(1, "rollout status w", "is stalled: ProgressDeadlineExceeded")
	f.Eventually("status to blame the image", func(context.Context) error {
		if out, _ := f.try("", "status", "w"); !strings.Contains(out, "Failing") || !strings.Contains(out, "cannot start") {
			return errors.New(out)
		}
		return nil
	})
	f.want(0, "rollout history w", "2 (current)", "-missing image")
	f.want(0, "rollout history w --revision 2", "-missing")

	f.want(0, "rollout pause w", "paused")
	f.want(0, "rollout undo w", "returning to revision 1; spec.rollout holds instances back")
	f.want(0, "rollout resume w", "resumed")
	f.AwaitWorkload("w")
	if got := f.Exec("w-0", "main", "cat", "/version"); got != "1" {
		t.Errorf("it runs version %q", got)
	}
}

func TestStatusFollowsAWorkloadAndItsGrants(t *testing.T) {
	f := newFixture(t)
	f.check(f.TryApply(t.Context(), f.manifest(`{replicas: 1, grants: [{name: api, serviceAccount: app, mountPath: /api, lifetime: 2h}]}`)))
	ctx, cancel := context.WithTimeout(t.Context(), cluster.Timeout)
	watch := f.Cluster.Command(ctx, cluster.Binary(t), "status", "w", "-n", f.Name, "--watch", "-o", "json")
	out, err := watch.StdoutPipe()
	f.check(err)
	f.check(watch.Start())
	defer func() { cancel(); _ = watch.Wait() }()
	reports := json.NewDecoder(out)
	await := func(reason string) overview.Workload {
		for {
			var report overview.Report
			f.check(reports.Decode(&report))
			if report.Workloads[0].Reason == reason {
				return report.Workloads[0]
			}
		}
	}

	if waiting := await(v1alpha1.ReasonWaitingForGrant); !strings.Contains(waiting.Message, "ServiceAccount app") {
		t.Errorf("it says %q", waiting.Message)
	}
	f.Apply("---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}")
	grant := await(v1alpha1.ReasonServing).Instances[0].Containers[0].Grants[0]
	if left := time.Until(grant.ExpiresAt); left < time.Hour || left > 2*time.Hour {
		t.Errorf("a token of two hours expires in %s", left)
	}
	if tree := f.want(0, "status", "pw/w Ready 1 of 1 serving", "w-0 Serving", "grant api Valid expires in 1"); strings.Contains(tree, "\x1b") {
		t.Error("there is colour in a pipe")
	}
}

func TestItIsAKubectlPluginThatCompletesNames(t *testing.T) {
	f := newFixture(t)
	f.check(f.TryApply(t.Context(), f.manifest(sidecar("IMAGE1"), `{placement: {site: nowhere}, offlineInstances: [w-0]}`)))
	dir := t.TempDir()
	for _, name := range []string{"kubectl-podstead", "kubectl_complete-podstead"} {
		f.check(os.Symlink(cluster.Binary(t), filepath.Join(dir, name)))
	}
	kubectl := func(args ...string) string {
		cmd := f.Cluster.Command(t.Context(), cluster.Binary(t), append([]string{"kubectl"}, args...)...)
		cmd.Env = append(cmd.Env, "PATH="+dir)
		out, err := cluster.Output(cmd)
		f.check(err)
		return out
	}
	if help := kubectl("podstead", "scale", "--help"); !strings.Contains(help, "kubectl podstead scale NAME") {
		t.Errorf("its help is:\n%s", help)
	}
	for line, want := range map[string]string{
		"status pw/":              "pw/w",
		"restart w --container ":  "main side",
		"restart w --instance w-": "w-1 w-2",
		"offline pw/w w-1 ":       "w-2",
		"online w ":               "w-0",
	} {
		words := strings.Split(line, " ")
		out := kubectl(append([]string{"__complete", "podstead", words[0], "-n", f.Name}, words[1:]...)...)
		if got := strings.Join(strings.Fields(out), " "); got != want+" :4" {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}
