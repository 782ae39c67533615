package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/model"
)

func (w *world) certificateOf(name string) record.ContentVersion {
	return record.Of(w.pod(name)).Grants["main.g"].Has
}

// runWithOneDown keeps w-0 from ever being ready, and returns the fewest that served.
func (w *world) runWithOneDown(period time.Duration) (fewest int) {
	fewest, operate := len(w.up()), w.watch()
	for end := w.now.Add(period); w.now.Before(end); w.now = w.now.Add(time.Second) {
		if pod := w.pod("w-0"); pod != nil {
			if main := w.Running(pod, "main"); main != nil && main.Image != "app:unready" {
				main.Image = "app:unready"
				w.SyncPod(pod)
				w.SyncBudgets()
			}
		}
		operate()
		fewest = min(fewest, len(w.up()))
		w.Sync()
	}
	return fewest
}

func (w *world) earliest(of func(record.ContentVersion) time.Time) time.Time {
	return slices.MinFunc([]time.Time{of(w.certificateOf("w-1")), of(w.certificateOf("w-2"))}, time.Time.Compare)
}

func expiryOf(v record.ContentVersion) time.Time { return v.ExpiresAt.Time }

func TestOverdueInstancesRenewOneAtATimeWhoeverIsDown(t *testing.T) {
	for _, grant := range []string{``, `rotation: {tolerates: replace}`} {
		w := worldWithCertificate(t, grant, defaultCanary)
		w.now = w.earliest(record.ContentVersion.RenewAt).Add(-time.Second)
		if w.runWithOneDown(time.Minute); w.condition(v1alpha1.ConditionDegraded).Status == metav1.ConditionTrue {
			t.Errorf("a renewal that has just fallen due is no news: %s", w)
		}
		w.now = w.earliest(record.ContentVersion.EvictAt).Add(-2 * time.Minute)
		fewest := w.runWithOneDown(time.Minute)
		if said := w.condition(v1alpha1.ConditionDegraded); fewest != 2 || said.Reason != v1alpha1.ReasonRenewalOverdue || !strings.Contains(said.Message, "w-0") {
			t.Errorf("before the expiry annotation, %d served and it says %v", fewest, said)
		}

		// Both are past their expiry annotations at once.
		w.now = w.now.Add(10 * time.Hour)
		if fewest := w.runWithOneDown(12 * time.Minute); fewest != 1 || !w.earliest(record.ContentVersion.RenewAt).After(w.now) {
			t.Errorf("with %q, %d served: %s", grant, fewest, w)
		}
	}
}

func TestABudgetHoldsARenewalBackOnlyUntilItsExpiry(t *testing.T) {
	for _, grant := range []string{``, `rotation: {tolerates: replace}`} {
		for _, ours := range []bool{true, false} {
			w := worldWithCertificate(t, grant)
			if ours {
				w.edit(`{pod: {disruptionBudget: {maxUnavailable: 1}}}`)
			} else {
				w.Put(&policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "theirs"}, Spec: policyv1.PodDisruptionBudgetSpec{
					MinAvailable: new(intstr.FromInt32(2)), Selector: &metav1.LabelSelector{},
				}})
			}
			w.settle()
			w.now = w.earliest(expiryOf).Add(-15 * time.Minute)
			fewest := w.runWithOneDown(14 * time.Minute)
			if said := w.condition(v1alpha1.ConditionDegraded); fewest != 2 || !strings.Contains(said.Message, "PodDisruptionBudget") {
				t.Errorf("with %q, before the expiry %d served and it says %v", grant, fewest, said)
			}
			if fewest := w.runWithOneDown(2 * time.Minute); fewest != 1 || !w.earliest(expiryOf).After(w.now) {
				t.Errorf("with %q and our own budget %t, %d served: %s", grant, ours, fewest, w)
			}
		}
	}
}

func TestARenewalTakesNoRevisionPastTheBudget(t *testing.T) {
	for _, grant := range []string{``, `rotation: {tolerates: replace}`} {
		w := worldWithCertificate(t, grant, `{pod: {disruptionBudget: {minAvailable: 3}}}`)
		w.edit(`{image: "app:2"}`)
		w.run(time.Second)
		w.now = w.now.Add(25 * time.Hour)
		if w.run(2 * time.Minute); w.workload.Status.UpdatedReplicas > 0 || !w.earliest(expiryOf).After(w.now) {
			t.Errorf("with %q, %d took the revision: %s", grant, w.workload.Status.UpdatedReplicas, w)
		}
	}
}

func TestAnOverdueRenewalBringsNothingThatHasHalted(t *testing.T) {
	for _, grant := range []string{``, `rotation: {tolerates: replace}`} {
		w := worldWithCertificate(t, grant, `{replicas: 0}`)
		w.setSource("s", "first")
		w.edit(`{replicas: 3, grants: [{}, {name: config, secret: s, mountPath: /config}]}`)
		w.settle()
		w.setSource("s", "bad")
		isBad := func(_ *corev1.Pod, running *model.Container) bool {
			return string(running.Files["/config/key"]) == "bad"
		}
		w.runCrashing(time.Minute, "main", 0, isBad)
		w.now = w.now.Add(25 * time.Hour)
		if reached := w.runCrashing(15*time.Minute, "main", 0, isBad); len(reached) != 1 || !w.certificateOf("w-0").ExpiresAt.After(w.now) {
			t.Errorf("with %q, it reached %v: %s", grant, reached, w)
		}
	}
}

func TestAnExpiredCertificateTakesReadyAway(t *testing.T) {
	w := worldWithCertificate(t, ``)
	w.classes = nil
	w.now = w.now.Add(25 * time.Hour)
	if w.run(time.Minute); w.condition(v1alpha1.ConditionReady).Status == metav1.ConditionTrue || !strings.Contains(w.condition(v1alpha1.ConditionReady).Message, "needs SecretClass c") {
		t.Errorf("it says %s", w)
	}
}

func TestAPodIsNotGivenUpForARenewalIfItsSuccessorWouldNotBeStarted(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: replace}`, `{rollout: {startOrder: Ordered}}`)
	w.now = w.now.Add(25 * time.Hour)
	if fewest := w.runWithOneDown(15 * time.Minute); fewest != 2 {
		t.Errorf("%d served: %s", fewest, w)
	}
}

func TestARenewalThatWasCalledOffRestartsAPodThatCannotBeReplaced(t *testing.T) {
	for _, stage := range []record.Stage{record.StageReading, record.StageArrived} {
		w := worldWithCertificate(t, ``, `{rollout: {startOrder: Ordered}}`)
		w.now = w.now.Add(25 * time.Hour)
		failed := false
		w.refuses = func(step plan.Step) bool {
			pod, isPod := step.Object.(*corev1.Pod)
			if failed || !isPod || step.DryRun || pod.Name != "w-2" {
				return false
			}
			delivery := record.Of(pod).Grants["main.g"].Delivery
			failed = delivery != nil && delivery.Stage == stage
			return failed
		}
		if fewest := w.runWithOneDown(15 * time.Minute); !failed || fewest != 1 || !w.earliest(expiryOf).After(w.now) {
			t.Errorf("with a failure at stage %v, %d served: %s", stage, fewest, w)
		}
	}
}

func TestAPodThatReplacesAnExpiredOneIsWaitedFor(t *testing.T) {
	for name, expire := range map[string]func(*world){
		"the user's expiry annotation": func(w *world) {
			for _, pod := range all[corev1.Pod](w) {
				pod.Annotations[expiry.Key("mine")] = expiry.Format(w.now)
			}
		},
		"a command that hangs": func(w *world) { w.now = w.now.Add(21 * time.Hour) },
	} {
		w := worldWithCertificate(t, `rotation: {tolerates: reload, command: [hang]}`)
		old, fewest := w.podUIDs(), 3
		expire(w)
		for range 150 {
			w.operate()
			for _, pod := range all[corev1.Pod](w) {
				if !slices.Contains(old, pod.UID) {
					pod.Spec.Containers[0].Image = "app:unready"
				}
			}
			w.Sync()
			w.now, fewest = w.now.Add(700*time.Millisecond), min(fewest, len(w.up()))
		}
		if fewest != 2 {
			t.Errorf("after %s, %d served: %s", name, fewest, w)
		}
	}
}

func TestAPodThatIsLostInItsRenewalIsWaitedFor(t *testing.T) {
	w := worldWithCertificate(t, ``)
	w.now = w.now.Add(25 * time.Hour)
	for len(w.up()) == 3 {
		w.operate()
	}
	for _, pod := range all[corev1.Pod](w) {
		if !model.Serving(pod) {
			w.evict(pod.Name)
		}
	}
	w.Sync()
	for range 3 {
		if w.operate(); len(w.up()) != 2 {
			t.Fatalf("%v serve: %s", w.up(), w)
		}
	}
}

func TestAnInstanceThatCannotBeMadeHoldsUpNoRenewal(t *testing.T) {
	w := worldWithCertificate(t, ``)
	w.refuses = func(step plan.Step) bool { return step.Verb == plan.Create && refusingKind("Pod")(step) }
	w.evict("w-0")
	w.run(10 * time.Second)
	w.now = w.now.Add(25 * time.Hour)
	if w.run(time.Minute); !w.earliest(expiryOf).After(w.now) {
		t.Errorf("a certificate has expired: %s", w)
	}
}
