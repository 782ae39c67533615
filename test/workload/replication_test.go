package workload

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// replicated leaves the database's part to the test. An instance leads while it has /tmp/leads, and a switchover
// only notes its candidate and exits with 0, as a tool that is refused may.
const replicated = `{replicas: 2, hardening: {user: 1000, writablePaths: [/tmp]}, rollout: {drainSeconds: 0},
	replication: {leader: {httpGet: {path: /tmp/leads, port: http}}, switchover: [sh, -c, 'echo "$0" >/tmp/asked', "$(CANDIDATE)"]}}`

func (f *fixture) runReplicated(leader string, fragments ...string) {
	f.t.Helper()
	f.create(append([]string{replicated}, fragments...)...)
	f.AwaitPod(leader, cluster.Ready)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonNoLeader)
	f.Exec(leader, "main", "touch", "/tmp/leads")
	if got := f.AwaitWorkload("w").Status.Leader; got != leader {
		f.t.Fatalf("status.leader is %q", got)
	}
}

// awaitEndpoints waits until a Service sends to exactly these pods.
func (f *fixture) awaitEndpoints(service string, want ...string) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("Service %s to have %v", service, want), func(ctx context.Context) error {
		var list discoveryv1.EndpointSliceList
		if err := f.Client().List(ctx, &list, client.MatchingLabels{discoveryv1.LabelServiceName: service}); err != nil {
			return err
		}
		var got []string
		for _, slice := range list.Items {
			for _, endpoint := range slice.Endpoints {
				if ptr.Deref(endpoint.Conditions.Ready, true) {
					got = append(got, endpoint.TargetRef.Name)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
			return fmt.Errorf("it has %v", got)
		}
		return nil
	})
}

func TestALeaderKeepsItsPodUntilTheProbeShowsASwitchover(t *testing.T) {
	f := newFixture(t)
	f.runReplicated("w-1", `{pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	f.awaitEndpoints("w-leader", "w-1")
	f.awaitEndpoints("w-followers", "w-0")
	f.AwaitPod("w-1", func(pod *corev1.Pod) error {
		err := f.Cluster.Kube.PolicyV1().Evictions(f.Name).Evict(t.Context(), &policyv1.Eviction{
			ObjectMeta: metav1.ObjectMeta{Name: pod.Name, Namespace: f.Name}, DeleteOptions: &metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}},
		})
		if pod.Labels[v1alpha1.LabelBudgeted] != "leader" || !apierrors.IsTooManyRequests(err) {
			return fmt.Errorf("with the labels %v, an eviction gives %v", pod.Labels, err)
		}
		return nil
	})

	f.edit(`{image: IMAGE2}`)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonCommandFailing, "exited with 0", "w-1 keeps its pod")
	f.wantVersions("2", "1")
	f.awaitEndpoints("w-leader", "w-1")
	if asked := f.Exec("w-1", "main", "cat", "/tmp/asked"); asked != "w-0" {
		t.Errorf("the candidate is %q", asked)
	}

	f.Exec("w-1", "main", "rm", "/tmp/leads")
	f.Exec("w-0", "main", "touch", "/tmp/leads")
	f.awaitEndpoints("w-leader", "w-0")
	f.AwaitWorkload("w")
	f.wantVersions("2", "2")
	f.awaitEndpoints("w-followers", "w-1")
}

func TestOfTwoClaimantsNeitherIsLabelledOrDisturbed(t *testing.T) {
	f := newFixture(t)
	f.runReplicated("w-0")
	f.Exec("w-1", "main", "touch", "/tmp/leads")
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonMultipleLeaders, "w-0 and w-1")
	f.awaitEndpoints("w-leader")

	before := f.containers()
	f.edit(`{image: IMAGE2}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonMultipleLeaders)
	time.Sleep(2 * time.Second)
	f.wantRestarted(before)

	f.Exec("w-0", "main", "rm", "/tmp/leads")
	f.awaitEndpoints("w-leader", "w-1")
}

func TestBrokenSidecarsLeaveTheRolesInTheirServices(t *testing.T) {
	f := newFixture(t)
	f.runReplicated("w-0", fragile, `{hardening: {user: 1000}}`)
	for _, pod := range []string{"w-0", "w-1"} {
		f.Exec(pod, "main", "touch", "/tmp/crash")
		f.awaitManualEndpoint(pod)
	}
	f.awaitEndpoints("w-leader", "w-0")
	f.awaitEndpoints("w-followers", "w-1")

	f.Exec("w-0", "main", "rm", "/tmp/leads")
	f.Exec("w-1", "main", "touch", "/tmp/leads")
	f.awaitEndpoints("w-leader", "w-1")
	f.awaitEndpoints("w-followers", "w-0")
}

func TestNoInstanceGetsAPasswordBeforeItIsPreparedFor(t *testing.T) {
	f := newFixture(t)
	f.setSecret(`{key: first}`)
	f.runReplicated("w-1", `{grants: [{name: g, secret: s, mountPath: /g,
		rotation: {tolerates: reload, prepare: {key: key, command: [sh, -c, "test -e /tmp/accept || { cat; exit 3; }; cat >>/tmp/prepared"]}}}]}`)
	f.setSecret(`{key: "se'cond $(x)"}`)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonRotationFailing, "in w-1", "exit code 3")

	f.Delete("w-0", &corev1.Pod{})
	f.AwaitPod("w-0", cluster.Ready)
	for _, pod := range []string{"w-0", "w-1"} {
		if got := f.Exec(pod, "main", "cat", "/g/key"); got != "first" {
			t.Errorf("%s has %q", pod, got)
		}
	}

	f.Exec("w-1", "main", "touch", "/tmp/accept")
	f.awaitOutput("w-0", "main", "cat /g/key", "se'cond $(x)")
	if got := f.Exec("w-1", "main", "cat", "/tmp/prepared"); got != "se'cond $(x)" {
		t.Errorf("the command got %q", got)
	}
}

func TestARolloutWaitsForItsWindow(t *testing.T) {
	f := newFixture(t)
	window := func(from time.Duration) string {
		opens := time.Now().UTC().Add(from)
		return fmt.Sprintf(`{rollout: {drainSeconds: 0, windows: [{from: "%s", to: "%s"}]}}`, opens.Format("15:04"), opens.Add(2*time.Hour).Format("15:04"))
	}
	f.run(window(time.Hour))
	f.edit(`{image: IMAGE2}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForWindow, "opens at")
	f.wantVersions("1")
	f.change(window(-time.Hour), "w-0/main")
}

func TestARolloutWaitsForAFollowerThatLagsAndSaysSo(t *testing.T) {
	f := newFixture(t)
	f.create(replicated, `{replication: {leader: {httpGet: {path: /tmp/leads, port: http}}, caughtUp: {exec: {command: [test, -e, /tmp/follows]}}, switchover: [touch, /tmp/asked]}}`)
	f.AwaitPod("w-1", cluster.Ready)
	f.Exec("w-1", "main", "touch", "/tmp/leads")
	f.awaitEndpoints("w-leader", "w-1")

	f.edit(`{image: IMAGE2}`)
	succeeds := func(pod string, command ...string) {
		f.Eventually(fmt.Sprintf("%q to succeed in %s", command, pod), func(ctx context.Context) error {
			_, err := f.TryExec(ctx, pod, "main", command...)
			return err
		})
	}
	succeeds("w-0", "grep", "2", "/version")
	f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonRollingOut, "w-0 is not caught up with w-1")
	f.awaitEndpoints("w-followers")
	if files := f.Exec("w-1", "main", "ls", "/tmp"); files != "leads" {
		t.Errorf("the leader has %q", files)
	}
	f.Exec("w-0", "main", "touch", "/tmp/follows")
	succeeds("w-1", "ls", "/tmp/asked")
}

func TestAMemberKeepsItsPodWhileLeaveFailsOrHangs(t *testing.T) {
	f := newFixture(t)
	f.run(`{replicas: 2, hardening: {user: 1000, writablePaths: [/tmp]}, rollout: {drainSeconds: 0}, replication: {timeoutSeconds: 2,
		leave: [sh, -c, 'echo hush; while [ -e /tmp/hang ]; do sleep 0.2; done; test -e /tmp/accept || exit 7', "$(MEMBER)"]}}`)
	before := f.containers()
	f.edit(`{replicas: 1}`)
	if status := f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonCommandFailing, "exit code 7", "w-1 is not removed").Status; strings.Contains(fmt.Sprint(status), "hush") {
		t.Errorf("the status has the output: %v", status)
	}
	f.Exec("w-0", "main", "touch", "/tmp/hang")
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonCommandFailing, "has not ended within 2s")
	f.wantRestarted(before)
	f.awaitEndpoints("w", "w-0", "w-1")

	f.Exec("w-0", "main", "mv", "/tmp/hang", "/tmp/accept")
	f.AwaitPods("w-0")
}
