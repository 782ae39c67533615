package rollout

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/objects"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

func TestAnOrderedStartTakesTheCureForItsFirstInstance(t *testing.T) {
	w := newWorld(t, `{replicas: 1, rollout: {startOrder: Ordered, canarySeconds: 30}}`)
	w.edit(`{image: "app:unready"}`)
	w.run(time.Minute)
	w.edit(`{replicas: 3}`)
	w.run(time.Minute)
	// A sidecar that works is restarted only after the canary, and w-2 cannot be that while w-0 is down.
	w.edit(`{image: "app:2", sidecars: [{name: side, image: "side:2", memory: 1Mi, cpu: 1m}]}`)
	if w.run(time.Minute); len(w.up()) != 3 {
		t.Errorf("%v serve: %s", w.up(), w)
	}
}

func TestAnOrderedStartGivesAnInstanceThatFailsLaterItsDeadline(t *testing.T) {
	w := newWorld(t, `{replicas: 2, rollout: {startOrder: Ordered, canarySeconds: 30, inPlace: false, progressDeadlineSeconds: 120}}`)
	w.edit(`{image: "app:2"}`)
	for i := 0; w.pod("w-1") != nil; i++ {
		if w.run(time.Millisecond); i > 100 {
			t.Fatalf("it never begins: %s", w)
		}
	}
	first := w.pod("w-0").UID
	failFirst := func() {
		if pod := w.pod("w-0"); pod != nil && pod.UID == first {
			w.crash("w-0", "main")
		}
	}
	if w.runWith(100*time.Second, failFirst); w.pod("w-0").UID != first {
		t.Fatalf("w-0 had no time to recover as it was: %s", w)
	}
	if w.runWith(time.Minute, failFirst); len(w.up()) != 2 {
		t.Errorf("%v serve: %s", w.up(), w)
	}
}

func TestAnOrderedStartTakesTheCureForAnInstanceThatFlaps(t *testing.T) {
	isBad := func(_ *corev1.Pod, running *model.Container) bool { return running.Image == "app:bad" }
	w := newWorld(t, `{replicas: 1, rollout: {startOrder: Ordered, minReadySeconds: 10, progressDeadlineSeconds: 120}}`)
	w.edit(`{image: "app:bad"}`)
	w.runCrashing(time.Minute, "main", 3*time.Second, isBad)
	for !model.Serving(w.pod("w-0")) {
		w.run(time.Millisecond)
	}
	w.edit(`{replicas: 2, image: "app:2"}`)
	if w.runCrashing(4*time.Minute, "main", 3*time.Second, isBad); w.workload.Status.UpdatedReplicas != 2 {
		t.Errorf("the rollout has not finished: %s", w)
	}
}

// The copy is made again with the new content, which its container has yet to start with.
func TestARotationReplacesEachPodOnceAfterACopyWasDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		tolerates, rollout string
		held               bool
		want               []string
	}{
		"by tolerates":             {"replace", ``, false, []string{"w-1", "w-2", "w-0"}},
		"with inPlace off":         {"restart", `inPlace: false`, false, []string{"w-1", "w-2", "w-0"}},
		"while that pod must stay": {"replace", ``, true, []string{"w-2", "w-0"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := grantedWorld(t, c.tolerates, `{rollout: {manual: true, canarySeconds: 5, `+c.rollout+`}}`)
			w.setSource("a", "2")
			if w.Purge(w.Get("Secret", "ns", "w-1.main.g")); c.held {
				_ = w.Delete(w.Get("PersistentVolumeClaim", "ns", "data-w-1"), metav1.Preconditions{}, model.Options{})
			}
			w.run(10 * time.Second)

			var made []string
			changed := w.Changed
			w.Changed = func(change model.Change) {
				if changed(change); change.Before == nil && model.KindOf(change.After) == "Pod" {
					made = append(made, change.After.GetName())
				}
			}
			w.edit(`{rollout: {manual: false}}`)
			if w.run(time.Minute); !slices.Equal(made, c.want) {
				t.Fatalf("the new pods are %v, want %v", made, c.want)
			}
			for _, name := range made {
				if got := w.read(name); got != "2" {
					t.Errorf("%s started with %q", name, got)
				}
			}
		})
	}
}

func TestACanaryCountsForAllTemplatesIfTheStatusIsLate(t *testing.T) {
	w := newWorld(t, `{instances: [{name: big, cpu: 2}], rollout: {canarySeconds: 30}}`)
	before := *w.workload.Status.DeepCopy()
	w.edit(`{sidecars: [{name: side, image: "side:2", memory: 1Mi, cpu: 1m}]}`)
	updated := func() (names []string) {
		for _, pod := range all[corev1.Pod](w) {
			if pod.Spec.Containers[1].Image == "side:2" {
				names = append(names, pod.Name)
			}
		}
		return names
	}
	// The operator crashes before each write of the status.
	for i := 0; len(updated()) == 0 && i < 10; i++ {
		w.operate()
		w.workload.Status = *before.DeepCopy()
	}
	w.now = w.now.Add(2 * time.Second)
	if w.run(20 * time.Second); len(updated()) != 1 {
		t.Errorf("within the canary's time, the revision has reached %v", updated())
	}
}

func TestARevisionThatFollowsARenewalDrainsOnce(t *testing.T) {
	w := worldWithCertificate(t, ``, `{replicas: 1, rollout: {paused: true, drainSeconds: 2}}`)
	w.edit(`{image: "app:2"}`)
	w.run(time.Second)
	w.now = w.now.Add(time.Second)
	// It has just become available again.
	renewed := w.pod("w-0").DeepCopy()
	record.StartRenewal(renewed, w.now)
	w.Put(renewed)
	w.edit(`{rollout: {paused: false}}`)
	if w.run(15 * time.Second); w.pod("w-0").Spec.Containers[0].Image != "app:2" {
		t.Errorf("the pod is not updated: %s", w)
	}
}

func TestARenewalOutlastsASuccessorThatNeverServed(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: replace}`, `{replicas: 1}`)
	w.now = w.certificateOf("w-0").EvictAt().Add(time.Second)
	for range 2 {
		old := w.pod("w-0").UID
		for i := 0; w.pod("w-0") == nil || w.pod("w-0").UID == old; i++ {
			if w.run(time.Millisecond); i > 100 {
				t.Fatalf("there is no new pod: %s", w)
			}
		}
		if w.operate(); record.Of(w.pod("w-0")).RenewingSince.Time.IsZero() {
			t.Fatalf("the next renewal would not wait for this pod: %s", w)
		}
		w.evict("w-0")
	}
	if w.run(time.Minute); len(w.workload.Status.Renewals) > 0 {
		t.Errorf("%v are still listed", w.workload.Status.Renewals)
	}
}

func TestTheLeadersBudgetKeepsAPlaceWhileNoneLeads(t *testing.T) {
	s := f.State(t, f.Replicated, f.Given{f.Label("w-2", v1alpha1.LabelBudgeted, render.BudgetedAsLeader)})
	if s.Replication.Leading != nil {
		t.Fatalf("%s leads", s.Replication.Leading.Name)
	}
	made := objects.LeaderBudget(s).Tasks[0].Steps[0].Object.(*policyv1.PodDisruptionBudget)
	if needed := made.Spec.MinAvailable; needed.IntValue() != 2 {
		t.Errorf("with the old leader in it, it needs %s pods", needed)
	}
}

func TestARevisionThatIsTakenBackDatesFromThen(t *testing.T) {
	w := newWorld(t, `{rollout: {drainSeconds: 30}}`)
	w.run(time.Minute)
	w.edit(`{args: [new]}`)
	w.run(5 * time.Second)
	w.edit(`{args: null}`)
	if w.operate(); w.now.Sub(w.workload.Status.RevisionTime.Time) > time.Second {
		t.Errorf("at %s, it dates from %s", w.now, w.workload.Status.RevisionTime)
	}
}

// replacedForSidecar has a sidecar whose content takes a new pod, and returns the pods that are made from then on.
func replacedForSidecar(t *testing.T, tolerates string) (w *world, made *[]string) {
	w, made = newWorld(t), new([]string)
	w.setSource("a", "1")
	w.edit(`{sidecars: [{name: side, image: "side:1", memory: 1Mi, cpu: 1m, grants: [{name: g, secret: a, mountPath: /g, rotation: {tolerates: ` + tolerates + `}}]}]}`)
	w.settle()
	w.edit(`{rollout: {canarySeconds: 30, maxUnavailable: 2}}`)
	changed := w.Changed
	w.Changed = func(change model.Change) {
		if changed(change); change.Before == nil && model.KindOf(change.After) == "Pod" {
			*made = append(*made, change.After.GetName())
		}
	}
	return w, made
}

func TestAPodThatIsLostBesideACanaryIsNotReplacedAgainAndAgain(t *testing.T) {
	w, made := replacedForSidecar(t, "replace")
	w.setSource("a", "2")
	w.run(15 * time.Second)
	w.evict("w-0")
	if w.run(15 * time.Second); !slices.Equal(*made, []string{"w-2", "w-0"}) || len(w.up()) != 3 {
		t.Errorf("the new pods are %v, and %v serve", *made, w.up())
	}
}

func TestASidecarThatCannotStartIsNoCanaryForItsContent(t *testing.T) {
	w, made := replacedForSidecar(t, "replace")
	w.Admit = func(object model.Object) error {
		if pod, isPod := object.(*corev1.Pod); isPod && pod.Name == "w-2" && pod.UID == "" {
			pod.Spec.Containers[1].Image = "side:missing"
		}
		return nil
	}
	w.setSource("a", "2")
	if w.run(3 * time.Minute); !slices.Equal(*made, []string{"w-2", "w-1", "w-0"}) {
		t.Fatalf("the new pods are %v", *made)
	}
	if got := string(w.Running(w.pod("w-0"), "side").Files["/g/key"]); got != "2" {
		t.Errorf("w-0 started with %q", got)
	}
}

func TestNorIsAPodReplacedAgainAndAgainIfItsNodeReportsNoDigests(t *testing.T) {
	w, made := replacedForSidecar(t, "restart")
	run := func(period time.Duration) {
		for end := w.now.Add(period); w.now.Before(end); w.now = w.now.Add(time.Second) {
			s := w.list()
			for i := range s.Pods {
				s.Pods[i] = s.Pods[i].DeepCopy()
				for j := range s.Pods[i].Status.ContainerStatuses {
					s.Pods[i].Status.ContainerStatuses[j].ImageID = "sha256:abc"
				}
			}
			s.Catalog = observe.NewCatalog(s)
			w.carryOut(Decide(s))
			w.Sync()
		}
	}
	w.setSource("a", "2")
	run(15 * time.Second)
	w.evict("w-0")
	if run(15 * time.Second); !slices.Equal(*made, []string{"w-2", "w-0"}) || len(w.up()) != 3 {
		t.Errorf("the new pods are %v, and %v serve", *made, w.up())
	}
}

// Under Ordered, the canary gets no pod until the first instance serves.
func TestAPodThatCannotRunOnItsOldCopyGetsTheNewContent(t *testing.T) {
	for _, c := range []struct{ tolerates, inPlace string }{{"restart", "true"}, {"restart", "false"}, {"replace", "true"}} {
		w := newWorld(t)
		w.setSource("s", "old")
		w.edit(`{grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: `+c.tolerates+`}}]}`, `{rollout: {inPlace: `+c.inPlace+`}}`)
		w.settle()
		w.edit(`{rollout: {canarySeconds: 30, startOrder: Ordered, progressDeadlineSeconds: 60}}`)
		w.run(time.Minute)
		w.setSource("s", "new")
		w.run(20 * time.Second)
		w.Purge(w.pod("w-0"))
		w.Purge(w.pod("w-2"))
		operate := w.operator()
		for end := w.now.Add(5 * time.Minute); w.now.Before(end); w.now = w.now.Add(2 * time.Second) {
			operate()
			if w.Sync(); w.pod("w-0") != nil && w.pod("w-0").DeletionTimestamp == nil {
				if main := w.Running(w.pod("w-0"), "main"); main != nil && string(main.Files["/g/key"]) == "old" {
					w.crash("w-0", "main")
				}
			}
		}
		if len(w.up()) != 3 || w.read("w-0") != "new" {
			t.Errorf("with %+v, %v serve", c, w.up())
		}
	}
}
