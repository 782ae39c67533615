package plan

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (w *world) delete(grace int64) {
	w.Pod.DeletionTimestamp, w.Pod.DeletionGracePeriodSeconds = new(metav1.NewTime(w.now)), &grace
}

func TestInitContainersAndSidecarsStartInOrder(t *testing.T) {
	w := newWorld(t, `{initContainers: [{name: a}, {name: s, restartPolicy: Always, startupProbe: {}}, {name: b}], containers: [{name: x}, {name: z}]}`)
	w.Prepared = false
	w.expect("Prepare")
	w.finish(WholePod)
	w.expect("Start a")
	w.exit("a", 0)
	w.expect("Start s")
	w.mark("s", func(p *Progress) { p.Started = true })
	w.expect("Start b")
	w.shows("Pending a=exit0 s=running b=running x=PodInitializing z=PodInitializing")
	w.exit("b", 0)
	w.expect("Start x, Start z")
	w.shows("Running Ready a=exit0 s=running b=exit0 x=running z=running")

	// A sidecar that has not started again holds nothing up.
	w.exit("s", 0)
	w.exit("x", 1)
	w.expect("Start s, Start x")
	w.shows("Running a=exit0 s=running b=exit0 x=running z=running")
}

func TestRestartPolicies(t *testing.T) {
	const rule = `{restartPolicy: Always, containers: [{name: x, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}]}`
	for name, c := range map[string]struct {
		spec        string
		code        int32
		does, shows string
	}{
		"Always after success":    {`{containers: [{name: x}]}`, 0, "Start x", "Running Ready x=running"},
		"OnFailure after success": {`{restartPolicy: OnFailure, containers: [{name: x}]}`, 0, "Release", "Succeeded x=exit0"},
		"OnFailure after failure": {`{restartPolicy: OnFailure, containers: [{name: x}]}`, 1, "Start x", "Running Ready x=running"},
		"Never after failure":     {`{restartPolicy: Never, containers: [{name: x}]}`, 1, "Release", "Failed x=exit1"},
		"a rule that matches":     {rule, 42, "Start x", "Running Ready x=running"},
		"a rule that does not":    {rule, 1, "Release", "Failed x=exit1"},
		"init under Never":        {`{restartPolicy: Never, initContainers: [{name: x}], containers: [{name: z}]}`, 1, "Release", "Failed x=exit1 z=PodInitializing"},
		"init under Always":       {`{initContainers: [{name: x}], containers: [{name: z}]}`, 1, "Start x", "Pending x=running z=PodInitializing"},
		"a sidecar under Never":   {`{restartPolicy: Never, initContainers: [{name: x, restartPolicy: Always, startupProbe: {}}], containers: [{name: z}]}`, 1, "Start x", "Pending x=running z=PodInitializing"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.spec)
			w.expect("Start x")
			w.exit("x", c.code)
			w.expect(c.does)
			w.shows(c.shows)
		})
	}
}

func TestCrashBackOffDoublesAndResets(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x}]}`)
	w.expect("Start x")
	w.exit("x", 1)
	w.expect("Start x")
	for _, seconds := range []time.Duration{10, 20, 40, 80, 160, 300, 300} {
		w.exit("x", 1)
		w.expect("")
		w.shows("Running x=CrashLoopBackOff")
		w.expectWake(seconds * time.Second)
		w.pass(seconds * time.Second)
		w.expect("Start x")
	}
	w.pass(11 * time.Minute)
	w.exit("x", 1)
	w.expect("Start x")
	w.exit("x", 1)
	w.expectWake(10 * time.Second)

	w.Pod.Spec.Containers[0].Image = "fixed"
	w.expect("Start x")
}

func TestNewImageRestartsThatContainerAloneAndAtOnce(t *testing.T) {
	w := newWorld(t, `{restartPolicy: Never, containers: [{name: x}, {name: z}]}`)
	w.expect("Start x, Start z")
	for _, image := range []string{"b", "c", "d"} {
		w.Pod.Spec.Containers[0].Image = image
		w.expect("Stop x 30s")
		stopping := Decide(&w.Snapshot, w.now).BetweenImages
		w.exit("x", 143)
		w.shows("Running x=ContainerCreating z=running")
		stopped := Decide(&w.Snapshot, w.now).BetweenImages
		w.expect("Start x")
		if started := Decide(&w.Snapshot, w.now).BetweenImages; stopping || !stopped || started {
			t.Errorf("between images: %t while stopping, %t once stopped, %t once started", stopping, stopped, started)
		}
	}
	if got := w.status().ContainerStatuses; got[0].RestartCount != 3 || got[1].RestartCount != 0 {
		t.Errorf("restart counts are %d and %d, want 3 and 0", got[0].RestartCount, got[1].RestartCount)
	}
}

func TestFailedPullBacksOffUntilTheImageChanges(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x, image: bad}, {name: z}]}`)
	start := Action{Verb: Start, Origin: Origin{Image: "bad"}}
	w.StepFailures["x"] = StepFailure{}.After(start, ReasonErrImagePull, "", w.now).After(start, ReasonErrImagePull, "", w.now)
	w.expect("Start z")
	w.shows("Pending x=ErrImagePull z=running")
	w.expectWake(pullErrorShown)
	w.pass(pullErrorShown)
	w.shows("Pending x=ImagePullBackOff z=running")
	w.expectWake(20*time.Second - pullErrorShown)

	w.Steps["x"] = start
	w.expect("")
	w.Pod.Spec.Containers[0].Image = "good"
	w.expect("Cancel x, Start x")
}

func TestFailedProbeKillsWithItsOwnGraceAndCountsAsFailure(t *testing.T) {
	for policy, then := range map[string]string{"OnFailure": "Start x", "Never": "Release"} {
		w := newWorld(t, `{restartPolicy: `+policy+`, containers: [{name: x}]}`)
		w.expect("Start x")
		w.mark("x", func(p *Progress) { p.KillReason = &KillReason{GraceSeconds: new(int64(5))} })
		w.expect("Stop x 5s")
		w.exit("x", 0)
		w.expect(then)
	}
}

func TestDeletionStopsSidecarsLastWithinOneGracePeriod(t *testing.T) {
	w := newWorld(t, `{initContainers: [{name: s1, restartPolicy: Always, lifecycle: {preStop: {}}}, {name: s2, restartPolicy: Always}],
containers: [{name: x, lifecycle: {preStop: {}}}, {name: z}]}`)
	w.expect("Start s1, Start s2, Start x, Start z")
	w.delete(30)
	w.expect("Stop z 30s, PreStop x, PreStop s1")
	w.pass(10 * time.Second)
	w.finish("x")
	w.finish("s1")
	w.exit("z", 0)
	w.expect("Stop x 20s")
	w.exit("x", 0)
	w.expect("Stop s2 20s")
	w.shows("Running s1=running s2=running x=exit0 z=exit0")
	w.pass(20 * time.Second)
	w.expect("Stop s1 2s")
	w.exit("s2", 137)
	w.exit("s1", 137)
	w.expect("Release")
	w.shows("Succeeded s1=exit137 s2=exit137 x=exit0 z=exit0")
	w.Gone = true
	w.expect("Remove")
}

func TestGraceCanShrinkAndCutsAHookShort(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x, lifecycle: {preStop: {}}}, {name: z}]}`)
	w.expect("Start x, Start z")
	w.delete(math.MaxInt64)
	w.expect("Stop z " + (math.MaxInt32 * time.Second).String() + ", PreStop x")
	w.delete(5)
	w.expect("Cancel z, Stop z 5s")
	w.expectWake(5 * time.Second)
	w.pass(5 * time.Second)
	w.expect("Cancel x, Stop x 2s")
}

func TestDeletionInterruptsWhatHasNotStarted(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x}]}`)
	w.Steps[WholePod], w.Steps["x"] = Action{Verb: Prepare}, Action{Verb: Start}
	w.StepFailures[WholePod] = StepFailure{}.After(w.Steps[WholePod], "FailedMount", "", w.now)
	w.delete(30)
	w.expect("Cancel, Cancel x, Release")
	w.shows("Failed x=exit137")

	// The next agent says the same, before it has released anything.
	w.Pod.Status, w.Released = w.status(), false
	w.shows("Failed x=exit137")
}

func TestPostStartHoldsBackOnlyItsContainer(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x, lifecycle: {postStart: {}}}, {name: z}]}`)
	w.expect("Start x, Start z, PostStart x")
	w.shows("Pending x=ContainerCreating z=running")
	w.finish("x")
	w.shows("Running Ready x=running z=running")
}

func TestDeadlineFailsThePodEvenIfItExitsCleanly(t *testing.T) {
	w := newWorld(t, `{restartPolicy: Never, activeDeadlineSeconds: 60, containers: [{name: x}]}`)
	w.expect("Start x")
	w.expectWake(time.Minute)
	w.pass(time.Minute)
	w.expect("Fail, Stop x 30s")
	w.exit("x", 0)
	w.expect("Release")
	if got := w.status(); got.Phase != corev1.PodFailed || got.Reason != "DeadlineExceeded" {
		t.Errorf("the pod is %s for %q", got.Phase, got.Reason)
	}
}

func TestNewSandboxRerunsInitButNotWhatCompleted(t *testing.T) {
	w := newWorld(t, `{restartPolicy: OnFailure, initContainers: [{name: a}], containers: [{name: x}, {name: z}]}`)
	w.expect("Start a")
	w.exit("a", 0)
	w.expect("Start x, Start z")
	w.exit("z", 0)
	w.exit("x", 1)
	w.expect("Start x")

	w.Pod.Status = w.status()
	w.exit("x", 255)
	w.Sandbox.Ready = false
	w.expect("Prepare")
	w.Checkpoint.Epoch++
	w.finish(WholePod)
	w.expect("Start a")
	w.shows("Running a=exit0 x=exit255 z=exit0")
	w.exit("a", 0)
	w.expect("Start x")
}

func TestRestartAllContainersRule(t *testing.T) {
	w := newWorld(t, `{restartPolicy: Never, initContainers: [{name: a}], containers: [{name: z},
{name: x, restartPolicy: Never, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [42]}}]}]}`)
	w.expect("Start a")
	w.exit("a", 0)
	w.expect("Start z, Start x")
	w.exit("x", 42)
	w.expect("Stop z 2s")
	w.exit("z", 143)
	w.expect("Reinitialize, Start a")
	w.exit("a", 0)
	w.expect("Start z, Start x")
}

func TestANewImageDoesNotSetOffARestartRule(t *testing.T) {
	w := newWorld(t, `{containers: [{name: z},
{name: x, restartPolicy: Always, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: NotIn, values: [0]}}]}]}`)
	w.expect("Start z, Start x")
	w.Pod.Spec.Containers[1].Image = "new"
	w.expect("Stop x 30s")
	w.exit("x", 143)
	w.expect("Start x")
}

func TestTheFirstCrashOfANewImageIsRestartedAtOnce(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x}]}`)
	w.expect("Start x")
	w.Pod.Spec.Containers[0].Image = "new"
	w.expect("Stop x 30s")
	w.exit("x", 0)
	w.expect("Start x")
	w.exit("x", 1)
	w.expect("Start x")
	w.exit("x", 1)
	w.expect("")
}

func TestRestartRulesSeeTheRealCodeAfterAFailedProbe(t *testing.T) {
	for code, then := range map[int32]string{137: "Start x", 0: "Release"} {
		w := newWorld(t, `{containers: [{name: x, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [137]}}]}]}`)
		w.expect("Start x")
		w.mark("x", func(p *Progress) { p.KillReason = &KillReason{} })
		w.expect("Stop x 30s")
		w.exit("x", code)
		w.expect(then)
	}
}

func TestProbesWaitForStartupAndOnlyReadinessOutlastsTheStop(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x, startupProbe: {}, livenessProbe: {}, readinessProbe: {}}]}`)
	expectProbes := func(want ...ProbeKind) {
		t.Helper()
		var got []ProbeKind
		for _, p := range Decide(&w.Snapshot, w.now).Probes {
			got = append(got, p.Kind)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	}
	expectProbes()
	w.expect("Start x")
	expectProbes(Startup)
	w.mark("x", func(p *Progress) { p.Started = true })
	expectProbes(Readiness, Liveness)
	w.delete(30)
	w.expect("Stop x 30s")
	expectProbes(Readiness)
}

func TestTakeOverChangesNothing(t *testing.T) {
	w := newWorld(t, `{containers: [{name: x, startupProbe: {}, readinessProbe: {}, lifecycle: {postStart: {}}}, {name: z, readinessProbe: {}}]}`)
	w.expect("Start x, Start z, PostStart x")
	w.finish("x")
	w.mark("x", func(p *Progress) { p.Started, p.Ready = true, true })
	w.Pod.Status = Merge(w.Pod.Status, w.status(), w.now)

	w.pass(time.Hour)
	w.Prepared, w.Progress = false, Adopt(w.Pod, w.Sandbox)
	w.expect("Prepare")
	if diff := cmp.Diff(w.Pod.Status, Merge(w.Pod.Status, w.status(), w.now)); diff != "" {
		t.Error(diff)
	}
}

func TestLostRecordsDoNotRepeatARunOnceContainer(t *testing.T) {
	for policy, then := range map[string]string{"Never": "Release", "Always": "Start x"} {
		w := newWorld(t, `{restartPolicy: `+policy+`, containers: [{name: x}]}`)
		w.expect("Start x")
		w.Pod.Status = w.status()
		w.Sandbox.Containers = nil
		w.expect(then)
	}
}

func TestOrphanStopsInOrderWithItsGrace(t *testing.T) {
	w := newWorld(t, `{initContainers: [{name: s, restartPolicy: Always}, {name: t, restartPolicy: Always}], containers: [{name: x}]}`)
	w.expect("Start s, Start t, Start x")
	w.exit("s", 1)
	w.expect("Start s")
	w.Pod, w.Gone = Orphan(w.Sandbox, Checkpoint{GraceSeconds: new(int64(90))}), true
	w.expect("Stop x 1m30s")
	w.exit("x", 0)
	w.expect("Stop t 1m30s")
	w.exit("t", 0)
	w.expect("Stop s 1m30s")
	w.exit("s", 0)
	w.expect("Release, Remove")
}

func TestReadinessGateAndOthersConditionsAreKept(t *testing.T) {
	w := newWorld(t, `{readinessGates: [{conditionType: example.com/gate}], containers: [{name: x}]}`)
	w.expect("Start x")
	w.shows("Running x=running")
	gate := corev1.PodCondition{Type: "example.com/gate", Status: corev1.ConditionTrue, Reason: "Open"}
	w.Pod.Status.Conditions = []corev1.PodCondition{gate}
	w.shows("Running Ready x=running")
	if diff := cmp.Diff(gate, Merge(w.Pod.Status, w.status(), w.now).Conditions[0]); diff != "" {
		t.Error(diff)
	}
}
