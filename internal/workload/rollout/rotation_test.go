package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

func worldWithSecret(t testing.TB, fragments ...string) *world {
	t.Helper()
	w := newWorld(t, fragments...)
	w.setSource("s", "first")
	w.edit(`{grants: [{name: g, secret: s, mountPath: /g}]}`)
	w.settle()
	return w
}

func worldWithCertificate(t *testing.T, fields string, fragments ...string) *world {
	t.Helper()
	w := newWorld(t, `{replicas: 0}`)
	signer, err := pki.GenerateSigner("test", 0, 200*365*24*time.Hour, w.now)
	if err != nil {
		t.Fatal(err)
	}
	w.classes = map[string]grant.Class{"c": {Trust: &pki.Trust{Current: signer}, MaxLifetime: 100 * 365 * 24 * time.Hour}}
	w.edit(append([]string{`{replicas: 3, grants: [{name: g, secretClass: c, mountPath: /g, ` + fields + `}]}`}, fragments...)...)
	w.settle()
	return w
}

// mains lists the ID of each pod's main container.
func (w *world) mains() (ids []string) {
	for _, pod := range all[corev1.Pod](w) {
		ids = append(ids, pod.Status.ContainerStatuses[0].ContainerID)
	}
	return ids
}

func (w *world) wantAllValid() {
	w.t.Helper()
	if expires := w.workload.Status.Grants[0].ExpiresAt; !expires.After(w.now) {
		w.t.Errorf("a certificate expired at %s: %s", expires, w)
	}
}

func TestARestartReadsTheNewFileFromANodeThatLags(t *testing.T) {
	w := worldWithSecret(t, `{replicas: 1}`)
	starts := len(w.Started)
	w.setSource("s", "second")
	w.run(2 * time.Second)
	w.setSource("s", "third")
	if w.settle(); w.read("w-0") != "third" || len(w.Started) != starts+1 {
		t.Errorf("it read %q, in %d restarts", w.read("w-0"), len(w.Started)-starts)
	}
}

func TestContentWaitsWithItsRestart(t *testing.T) {
	w := worldWithSecret(t, `{replicas: 1}`)
	w.edit(`{rollout: {manual: true}}`)
	before := w.mains()
	w.setSource("s", "second")
	w.run(time.Minute)
	if got := string(w.Files(w.pod("w-0"), "main")["/g/key"]); got != "first" || w.condition(v1alpha1.ConditionReconciling).Reason != v1alpha1.ReasonWaitingForManualRestart {
		t.Errorf("the file holds %q: %s", got, w)
	}
	w.setSource("s", "first")
	w.edit(`{rollout: {manual: false}}`)
	if w.settle(); !slices.Equal(before, w.mains()) {
		t.Error("a change that was taken back cost a restart")
	}
}

func TestRotationsGoOnUnderAPauseAndBesideAHaltedRevision(t *testing.T) {
	for _, hold := range []string{`{image: "app:2", rollout: {paused: true}}`, `{sidecars: [{image: "side:missing"}]}`} {
		w := worldWithSecret(t)
		w.edit(hold)
		w.run(time.Minute)
		w.setSource("s", "second")
		w.run(2 * time.Minute)
		if pod := w.pod("w-0"); w.read("w-0") != "second" || pod.Spec.Containers[1].Image != "side:1" || pod.Spec.Containers[0].Image == "app:2" {
			t.Errorf("under %s, w-0 read %q: %s", hold, w.read("w-0"), w)
		}
	}
}

func TestLifetimesAreSpreadAndRenewedWithAThirdLeft(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: reload}`, `{replicas: 8}`)
	var renewals []time.Time
	for _, secret := range all[corev1.Secret](w) {
		has := record.VersionOf(secret)
		life := has.ExpiresAt.Sub(has.IssuedAt.Time)
		if renewals = append(renewals, has.ExpiresAt.Add(-life/3)); life > 24*time.Hour || life < 24*time.Hour*8/10 {
			t.Errorf("%s lasts %s", secret.Name, life)
		}
	}
	slices.SortFunc(renewals, time.Time.Compare)
	if wake := w.now.Add(w.operate().Recheck); !wake.Equal(renewals[0]) || renewals[7].Sub(renewals[0]) < time.Minute {
		t.Errorf("the operator wakes at %s, for renewals at %v", wake, renewals)
	}
}

func TestCertificatesThatExpiredMeanwhileAreRenewedInPlace(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: reload, command: [reload]}`)
	before := w.mains()
	w.now = w.now.Add(30 * 24 * time.Hour)
	w.settle()
	w.wantAllValid()
	if expiries, _ := expiry.Annotations(w.pod("w-0").Annotations); len(expiries) != 1 || !expiries[0].At.After(w.now) || !slices.Equal(before, w.mains()) {
		t.Errorf("the expiry annotations are %v: %s", expiries, w)
	}
}

func TestUnreadyInstancesDoNotWaitOnEachOtherForCertificates(t *testing.T) {
	w := worldWithCertificate(t, ``, `{pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	before := w.mains()
	w.now = w.now.Add(48 * time.Hour)
	for range 40 {
		// None is ever ready, as when each needs a quorum of the others.
		for _, pod := range all[corev1.Pod](w) {
			pod.Status.ContainerStatuses[0].Ready = false
			w.SetReady(pod, false)
		}
		w.SyncBudgets()
		w.operate()
		w.Sync()
		w.now = w.now.Add(time.Second)
	}
	w.wantAllValid()
	if slices.ContainsFunc(w.mains(), func(id string) bool { return slices.Contains(before, id) }) {
		t.Errorf("one has not restarted: %s", w)
	}
}

func TestABudgetOfZeroIsReportedWithTheExpiry(t *testing.T) {
	w := worldWithCertificate(t, ``, `{replicas: 1, pod: {disruptionBudget: {maxUnavailable: 0}}}`)
	before, expires := w.mains(), w.workload.Status.Grants[0].ExpiresAt.Time
	w.now = expires.Add(-time.Minute)
	w.run(time.Minute)
	if said := w.condition(v1alpha1.ConditionReconciling); said.Reason != v1alpha1.ReasonWaitingForBudget ||
		!strings.Contains(said.Message, expiry.Format(expires)) || !slices.Equal(before, w.mains()) {
		t.Errorf("it says %v", said)
	}
}

func TestUnderManualOnlyExpiryRestarts(t *testing.T) {
	w := worldWithCertificate(t, ``, `{replicas: 1, rollout: {manual: true}}`)
	first := w.pod("w-0").UID
	expiries, _ := expiry.Annotations(w.pod("w-0").Annotations)
	w.now = expiries[0].At.Add(-time.Minute)
	if w.run(50 * time.Second); w.pod("w-0").UID != first || w.workload.Status.Grants[0].Pending != 1 {
		t.Fatalf("it did not wait: %s", w)
	}
	if w.run(time.Minute); w.pod("w-0").UID == first {
		t.Errorf("it was not evicted: %s", w)
	}
}

func TestAFailingCommandIsRetriedAndReported(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: reload, command: ["false"]}`, `{replicas: 1}`)
	expiries, _ := expiry.Annotations(w.pod("w-0").Annotations)
	tries := 0
	w.before = func(step plan.Step) bool {
		if step.Verb == plan.Exec && step.Command.Programs[0].Argv[0] == "false" {
			tries++
		}
		return true
	}
	w.now = expiries[0].At.Add(-10 * time.Minute)
	w.run(2 * time.Minute)
	after, _ := expiry.Annotations(w.pod("w-0").Annotations)
	if tries < 5 || tries > 25 || !slices.Equal(expiries, after) || w.condition(v1alpha1.ConditionDegraded).Reason != v1alpha1.ReasonRotationFailing {
		t.Errorf("it tried %d times: %s", tries, w)
	}
}

func TestACertificateForDecadesIsLeftAlone(t *testing.T) {
	w := worldWithCertificate(t, `lifetime: 999999h`)
	writes := w.writes
	w.now = w.now.Add(20 * 365 * 24 * time.Hour)
	if w.run(time.Minute); w.writes != writes || w.condition(v1alpha1.ConditionReady).Status != metav1.ConditionTrue {
		t.Errorf("it wrote %d times: %s", w.writes-writes, w)
	}
}

func TestAContainerThatUsesOnlyTheRootsNeverExpires(t *testing.T) {
	w := worldWithCertificate(t, `keys: [ca.crt]`, `{replicas: 1}`)
	expiries, _ := expiry.Annotations(w.pod("w-0").Annotations)
	if holders := record.Holders(w.pod("w-0"))["c"]; len(expiries) > 0 || len(holders) != 1 || holders[0].Bundle != w.classes["c"].Trust.BundleID() {
		t.Errorf("it has expiry annotations %v, and holds %v", expiries, holders)
	}
}

// runPastExpiry lets a day and a half go by, and looks in each hour.
func (w *world) runPastExpiry() {
	for range 36 {
		w.now = w.now.Add(time.Hour)
		w.run(20 * time.Second)
	}
}

func TestAHaltedRevisionNeitherStopsAReplacementForExpiryNorSpreadsThroughIt(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: replace}`, `{replicas: 2}`)
	w.edit(`{sidecars: [{image: "side:missing"}]}`)
	w.runPastExpiry()
	if w.wantAllValid(); w.pod("w-0").Spec.Containers[1].Image != "side:1" {
		t.Errorf("the revision spread: %s", w)
	}
}

func TestASidecarsCertificateDoesNotWaitWithMain(t *testing.T) {
	w := worldWithCertificate(t, ``, `{replicas: 1, grants: null, pod: {disruptionBudget: {maxUnavailable: 0}},
		sidecars: [{grants: [{name: g, secretClass: c, mountPath: /g}]}]}`)
	before := w.mains()
	w.edit(`{image: "app:2"}`)
	w.runPastExpiry()
	if w.wantAllValid(); !slices.Equal(before, w.mains()) {
		t.Errorf("main restarted: %s", w)
	}
}

func TestARefusedEvictionStopsNoReload(t *testing.T) {
	w := worldWithCertificate(t, `rotation: {tolerates: reload}`, `{replicas: 2}`)
	w.refuses = func(step plan.Step) bool { return step.Verb == plan.Evict }
	w.pod("w-0").Annotations[expiry.Key("theirs")] = expiry.Format(w.now)
	w.edit(`{replicas: 1}`)
	w.runPastExpiry()
	for _, pod := range all[corev1.Pod](w) {
		if has := record.Of(pod).Grants["main.g"].Has; !has.ExpiresAt.After(w.now) {
			t.Errorf("the certificate of %s expired at %s", pod.Name, has.ExpiresAt)
		}
	}
}

func TestARestartThatAdmissionTakesBackEndsInAReplacement(t *testing.T) {
	w := worldWithSecret(t, `{replicas: 1}`)
	w.before = func(step plan.Step) bool {
		if pod, ok := step.Object.(*corev1.Pod); ok && step.Verb == plan.Patch {
			pod.Spec.Containers[0].Image = "app:1"
		}
		return true
	}
	w.setSource("s", "second")
	if w.settle(); w.read("w-0") != "second" {
		t.Errorf("it counts as done, but main read %q", w.read("w-0"))
	}
}

func TestAKeyIsNotGivenWithoutItsCertificate(t *testing.T) {
	w := worldWithCertificate(t, ``, `{replicas: 0}`)
	w.edit(`{replicas: 1, grants: [{subPath: tls.key}]}`)
	if w.run(3 * time.Second); !strings.Contains(w.condition(v1alpha1.ConditionReady).Message, "list both in one grant") {
		t.Errorf("it says %s", w)
	}
}

func TestTheStatusShowsAChangedSourceBeforeTheEvictionIsDue(t *testing.T) {
	w := newWorld(t)
	annotate(w, "w-1", observe.SourcesChanged, expiry.Format(w.now.Add(3*time.Second)))
	if decided := w.operate(); len(decided.Tasks) > 0 || w.condition(v1alpha1.ConditionReconciling).Reason != v1alpha1.ReasonRotating {
		t.Errorf("with %d tasks, the status is %s", len(decided.Tasks), w)
	}
}
