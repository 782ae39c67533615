package adopt

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// stalled is the undo of an adoption of db, with three replicas, as 0.1.0 stored it.
func stalled(t *testing.T) *Undo {
	t.Helper()
	text, err := os.ReadFile("testdata/record-0.1.0.yaml")
	stored := &corev1.ConfigMap{}
	if err = errors.Join(err, yaml.Unmarshal(text, stored)); err != nil {
		t.Fatal(err)
	}
	u := &Undo{}
	if u.record, err = parseRecord(stored, "db"); err != nil {
		t.Fatal(err)
	}
	if u.originals, err = u.plan.readOriginals(u.manifests); err != nil {
		t.Fatal(err)
	}
	u.workload = u.plan.Workload.DeepCopy()
	return u
}

func TestWhatTheFirstReleaseStoredIsEnoughForAnUndo(t *testing.T) {
	u := stalled(t)
	if u.undoing || !deletesClaims(u.set) || len(u.services) != 3 || len(u.budgets) != 1 || u.budgets[0].Name != u.plan.OldBudget.Name {
		t.Errorf("got %+v", u.originals)
	}
	for _, key := range []string{setKey, servicesKey, budgetKey} {
		u := stalled(t)
		delete(u.manifests, key)
		if _, err := u.plan.readOriginals(u.manifests); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("without %s, got %v", key, err)
		}
	}
}

// podsIn makes db-0 and up. Each state is "none", or "old" or "new" (the Workload's) and what is wrong with the pod.
func podsIn(states string, now time.Time) (pods []corev1.Pod) {
	for i, state := range strings.Split(states, ", ") {
		origin, trouble, _ := strings.Cut(state, " ")
		pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Name: fmt.Sprint("db-", i), Labels: map[string]string{v1alpha1.LabelWorkload: "db"}, OwnerReferences: []metav1.OwnerReference{{UID: "set", Controller: new(true)}},
		}}
		ready, containers, gate, since := corev1.ConditionTrue, corev1.ConditionTrue, corev1.ConditionTrue, now.Add(-time.Hour)
		switch trouble {
		case "broken":
			ready, containers = corev1.ConditionFalse, corev1.ConditionFalse
		case "draining":
			gate = corev1.ConditionFalse
		case "drained":
			ready, gate = corev1.ConditionFalse, corev1.ConditionFalse
		case "young":
			since = now
		case "going":
			pod.DeletionTimestamp = &metav1.Time{Time: now}
		case "foreign":
			pod.OwnerReferences[0].UID = "other"
		}
		pod.Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.NewTime(since)},
			{Type: corev1.ContainersReady, Status: containers}, {Type: v1alpha1.ReadinessGate, Status: gate},
		}
		for _, claim := range []string{"data-" + pod.Name, "shared"} {
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}})
		}
		if origin == "new" {
			pod.Labels[v1alpha1.LabelRevision] = "r"
		}
		if origin != "none" {
			pods = append(pods, pod)
		}
	}
	return pods
}

func TestAnUndoTakesAServingPodOnlyWhileAllOthersAreAvailable(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "db", UID: "set"}, Spec: appsv1.StatefulSetSpec{Replicas: new(int32(3)), MinReadySeconds: 10}}
	for states, want := range map[string]string{
		"old, old, old":                "done",
		"old, new, new":                "drain db-1",
		"new, new, new broken":         "replace db-2",
		"old, new broken, new broken":  "replace db-1",
		"old, new draining, new":       "wait",
		"old, new drained, new":        "replace db-1",
		"old broken, new drained, new": "reopen db-1",
		"old broken, new, new":         "wait",
		"old young, new, new":          "wait",
		"none, new, new":               "wait",
		"old, new going, new":          "wait",
		"old, old, new foreign":        "wait",
	} {
		next := nextMove(set, podsIn(states, now), now)
		got := map[moveKind]string{moveDone: "done", moveWait: "wait", moveReplace: "replace", moveDrain: "drain", moveReopen: "reopen"}[next.kind]
		if next.pod != nil {
			got += " " + next.pod.Name
		}
		if got != want {
			t.Errorf("with %s: %s, want %s", states, got, want)
		}
	}
	set.Generation = 1
	if next := nextMove(set, podsIn("old, old, new broken", now), now); next.kind != moveWait {
		t.Errorf("before any controller has seen the StatefulSet: %s", next.why)
	}
}

func TestAnUndoFindsWhatReplicationMade(t *testing.T) {
	u := stalled(t)
	spec := &u.workload.Spec
	u.workload.UID, spec.Replication = "workload", &v1alpha1.Replication{Leader: &v1alpha1.RoleProbe{}, Switchover: v1alpha1.Command{"move"}}
	spec.Grants = []v1alpha1.Grant{{Name: "g", Secret: "s"}}
	made := fake.NewClientBuilder().WithObjects(render.LeaderBudget(u.workload), render.PreparedSecret(u.workload, render.Templates(spec)[""].Grants()[0]))
	for _, service := range render.Services(u.workload, nil) {
		made.WithObjects(service)
	}
	u.client = made.Build()
	if err := u.findLeftovers(t.Context()); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, left := range slices.Concat(u.leftovers.Services, u.leftovers.Budgets, u.leftovers.Secrets) {
		names = append(names, left.Name)
	}
	if want := []string{"db-followers", "db-leader", "db-leader", "db.main.g.prepared"}; !slices.Equal(names, want) {
		t.Errorf("it would delete %v, want %v", names, want)
	}
}

func TestAnUndoThatCouldLoseDataIsRefused(t *testing.T) {
	type scene struct {
		*Undo
		pods   []corev1.Pod
		claims []corev1.PersistentVolumeClaim
	}
	for _, each := range []struct {
		want       string
		acceptable bool
		spoil      func(*scene)
	}{
		{"", true, func(s *scene) { s.claims[0].DeletionTimestamp = new(metav1.Now()) }},
		{"shared is being deleted", true, func(s *scene) { s.claims[3].DeletionTimestamp = new(metav1.Now()) }},
		{"data-db-2 is being deleted", true, func(s *scene) { s.claims[2].DeletionTimestamp = new(metav1.Now()) }},
		{"data-db-2 is gone", true, func(s *scene) { s.claims = s.claims[:2] }},
		{"image has been changed to db:2", true, func(s *scene) { s.workload.Spec.Image = "db:2" }},
		{"remove spec.backup first", true, func(s *scene) { s.workload.Spec.Backup = &v1alpha1.Backup{} }},
		{"has no pod db-3", false, func(s *scene) { s.pods = podsIn("old, old, new, new", time.Time{}) }},
		{"both a StatefulSet and a Workload", false, func(s *scene) { s.liveSet = s.set }},
	} {
		s := &scene{Undo: stalled(t), pods: podsIn("old, old, new broken", time.Time{})}
		for _, pod := range s.pods {
			s.claims = append(s.claims, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data-" + pod.Name}})
		}
		s.claims = append(s.claims, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "shared"}})
		each.spoil(s)
		if err := errors.Join(s.refusals(s.pods, s.claims)...); (err == nil) != (each.want == "") || err != nil && !strings.Contains(err.Error(), each.want) {
			t.Errorf("got %v, want %q", err, each.want)
		}
		s.acceptLosses = true
		if err := errors.Join(s.refusals(s.pods, s.claims)...); (err == nil) != each.acceptable {
			t.Errorf("with losses accepted, %q gives %v", each.want, err)
		}
	}
}
