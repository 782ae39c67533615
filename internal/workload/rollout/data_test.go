package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

func (w *world) claim(name string) *corev1.PersistentVolumeClaim {
	return model.Find[corev1.PersistentVolumeClaim](w.Objects, "ns", name)
}

func (w *world) delete(object model.Object) {
	w.t.Helper()
	if err := w.Delete(object, metav1.Preconditions{}, model.Options{}); err != nil {
		w.t.Fatal(err)
	}
}

func TestNoStepEndsTheLastUseOfADeletedClaim(t *testing.T) {
	for name, disturb := range map[string]func(*world){
		"a new pod":     func(w *world) { w.edit(`{args: [new]}`) },
		"a restart":     func(w *world) { w.edit(`{image: "app:2"}`) },
		"scaling down":  func(w *world) { w.edit(`{replicas: 2}`) },
		"going offline": func(w *world) { w.edit(`{offlineInstances: [w-2], volumeRetention: {whenScaled: Delete}}`) },
		"an expiry":     func(w *world) { w.pod("w-2").Annotations[expiry.Key("theirs")] = expiry.Format(w.now) },
		"a failed pod":  func(w *world) { w.Fail(w.pod("w-2")) },
		"a lost history": func(w *world) {
			w.pod("w-2").Labels[v1alpha1.LabelRevision] = "unknown"
		},
	} {
		for _, claim := range []string{"data-w-2", "shared"} {
			t.Run(name+", "+claim, func(t *testing.T) {
				w := newWorld(t, `{replicas: 0, pod: {extraVolumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}]}}`)
				w.Put(&corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "shared"}})
				w.edit(`{replicas: 3}`)
				w.settle()
				before := w.pod("w-2").Status.ContainerStatuses[0].ContainerID
				w.delete(w.claim(claim))
				disturb(w)
				w.run(3 * time.Minute)
				if pod := w.pod("w-2"); pod == nil || pod.Status.ContainerStatuses[0].ContainerID != before {
					t.Fatalf("it was disturbed: %s", w)
				}
				if said := w.condition(v1alpha1.ConditionReady); said.Reason != v1alpha1.ReasonClaimBeingDeleted || !strings.Contains(said.Message, claim+" (w-2)") {
					t.Errorf("it says %v", said)
				}
				if forecast := Preview(w.snapshot(), nil, nil); len(forecast.Warnings) != 1 || slices.ContainsFunc(forecast.Instances, func(i InstanceForecast) bool {
					return i.Name == "w-2" && i.Action != ActionNothing
				}) {
					t.Errorf("the forecast is %+v", forecast)
				}
				if claim != "shared" {
					w.delete(w.pod("w-2"))
					w.Sync()
					w.settle()
				}
			})
		}
	}
}

func TestScalingDownUnderDeleteFinishesOffADeletedClaim(t *testing.T) {
	w := newWorld(t, `{volumeRetention: {whenScaled: Delete}}`)
	w.delete(w.claim("data-w-2"))
	w.edit(`{replicas: 2}`)
	w.settle()
}

func TestWithNoStatusAnInstanceIsNotScaledAwayForHavingAPodThatStops(t *testing.T) {
	w := newWorld(t, `{volumeRetention: {whenScaled: Delete}}`)
	kept := w.claim("data-w-0").UID
	w.evict("w-0")
	w.workload.Status = v1alpha1.WorkloadStatus{}
	w.edit(`{replicas: 2}`)
	if w.settle(); w.claim("data-w-0") == nil || w.claim("data-w-0").UID != kept || w.pod("w-2") != nil {
		t.Errorf("another than the highest went: %s", w)
	}
}

// backUp empties the cluster, and returns its objects as Velero would make them again.
func (w *world) backUp() map[string][]model.Object {
	saved := map[string][]model.Object{}
	for _, object := range w.Every() {
		copied := object.DeepCopyObject().(model.Object)
		copied.SetOwnerReferences(nil)
		labels := map[string]string{"velero.io/restore-name": "r"}
		for key, value := range copied.GetLabels() {
			labels[key] = value
		}
		copied.SetLabels(labels)
		if pod, isPod := copied.(*corev1.Pod); isPod {
			// The model's init containers finish at once, unless their image is missing.
			pod.Spec.NodeName, pod.Spec.InitContainers = "", []corev1.Container{{Name: "restore-wait", Image: "missing"}}
			pod.Annotations[expiry.Key("old")] = expiry.Format(w.now)
		}
		saved[model.KindOf(copied)] = append(saved[model.KindOf(copied)], copied)
	}
	w.Cluster = model.New(func() time.Time { return w.now })
	w.now = w.now.Add(24 * time.Hour)
	return saved
}

func TestARestoreComesBackWholeInAnyOrder(t *testing.T) {
	const claims, pods, history, workload = "PersistentVolumeClaim", "Pod", "ControllerRevision", "Workload"
	for _, order := range [][]string{
		{claims, pods, history, workload}, {workload, claims, pods, history}, {workload, pods, history, claims},
		{pods, workload, claims, history}, {claims, workload, history, pods}, {history, workload, pods, claims},
	} {
		// The instances are not the lowest ordinals, and one is on an older revision.
		w := newWorld(t, `{replicas: 2, offlineInstances: [w-0], volumeRetention: {whenScaled: Delete}}`)
		w.edit(`{offlineInstances: [], rollout: {partition: 1}, args: [new]}`)
		w.workload.Status.Assignments = slices.DeleteFunc(w.workload.Status.Assignments, func(a v1alpha1.Assignment) bool { return a.Offline })
		w.settle()
		older, saved := w.revisionOf("w-1"), w.backUp()
		w.workload = nil
		for _, kind := range order {
			for _, object := range saved[kind] {
				if _, err := w.Create(object, model.Options{}); err != nil && kind != history {
					t.Fatalf("in the order %v, the restore is turned down: %v", order, err)
				}
				if kind == workload {
					w.workload = object.DeepCopyObject().(*v1alpha1.Workload)
				}
				if w.workload != nil {
					w.run(10 * time.Second)
				}
			}
		}
		restored := w.podUIDs()
		if w.run(5 * time.Minute); !slices.Equal(w.podUIDs(), restored) || len(all[corev1.PersistentVolumeClaim](w)) != 2 {
			t.Fatalf("in the order %v, the restore was cut short: %s", order, w)
		}
		for _, pod := range all[corev1.Pod](w) {
			pod.Spec.InitContainers[0].Image = "done"
		}
		if w.settle(); !slices.Equal(w.up(), []string{"w-1", "w-2"}) || w.revisionOf("w-1") != older {
			t.Errorf("in the order %v: %s", order, w)
		}
	}
}

func TestEveryObjectOfARestoreProlongsTheWaitForItsClaims(t *testing.T) {
	for _, kind := range []string{"Secret", "Service", "ControllerRevision", "PodDisruptionBudget"} {
		w := worldWithSecret(t)
		w.edit(`{pod: {disruptionBudget: {maxUnavailable: 1}}}`)
		w.settle()
		saved := w.backUp()
		w.workload = saved["Workload"][0].(*v1alpha1.Workload)
		w.Put(w.workload)
		w.workload.CreationTimestamp = metav1.NewTime(w.now)
		w.now = w.now.Add(40 * time.Second)
		if _, err := w.Create(saved[kind][0], model.Options{}); err != nil {
			t.Fatal(err)
		}
		if w.run(40 * time.Second); len(all[corev1.PersistentVolumeClaim](w)) > 0 {
			t.Errorf("claims were made 40 s after a %s came from the backup", kind)
		}
		if w.run(30 * time.Second); len(all[corev1.PersistentVolumeClaim](w)) == 0 {
			t.Errorf("after a %s, the wait does not end: %s", kind, w)
		}
	}
}

func TestAManualEndpointThatComesBackWithoutItsPodIsDeleted(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	w.crash("w-0", "side")
	w.operate()
	slice := w.Get("EndpointSlice", "ns", "w-0.pinned").DeepCopyObject().(model.Object)
	w.settle()
	slice.SetOwnerReferences(nil)
	w.Put(slice)
	if w.operate(); w.Current(slice) != nil {
		t.Error("it stays")
	}
}

func TestAGrowthThatWasRefusedIsTakenBack(t *testing.T) {
	for name, refuse := range map[string]func(*world){
		"by the API server": func(w *world) {
			w.refuses = func(step plan.Step) bool { return model.KindOf(step.Object) == "PersistentVolumeClaim" }
		},
		"for one claim": func(w *world) {
			w.refuses = func(step plan.Step) bool { return step.Object.GetName() == "data-w-1" }
		},
		"by the driver": func(w *world) {
			for _, claim := range all[corev1.PersistentVolumeClaim](w) {
				claim.Status.Capacity = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1500Mi")}
				claim.Status.Conditions = []corev1.PersistentVolumeClaimCondition{{Type: corev1.PersistentVolumeClaimControllerResizeError, Message: "the pool is full"}}
			}
		},
	} {
		w := newWorld(t)
		before := w.mains()
		refuse(w)
		w.edit(`{volumes: [{size: 2Gi}]}`)
		if w.run(time.Minute); w.refuses == nil && !strings.Contains(w.condition(v1alpha1.ConditionDegraded).Message, "the pool is full") {
			t.Errorf("refused %s, it says %s", name, w)
		}
		w.edit(`{volumes: [{size: 1Gi}]}`)
		if w.settle(); !slices.Equal(before, w.mains()) || w.condition(v1alpha1.ConditionDegraded).Status == metav1.ConditionTrue {
			t.Errorf("refused %s: %s", name, w)
		}
	}
}

func TestAVolumeThatHasGrownCannotShrink(t *testing.T) {
	w := newWorld(t, `{volumes: [{size: 2Gi}]}`)
	w.edit(`{volumes: [{size: 1Gi}]}`)
	if w.run(time.Second); !strings.Contains(w.condition(v1alpha1.ConditionStalled).Message, "cannot shrink") {
		t.Errorf("it says %s", w)
	}
}

func TestOnlyAClaimOfOursThatGotNoVolumeIsMadeAgainSmaller(t *testing.T) {
	for name, c := range map[string]struct {
		edit     func(*corev1.PersistentVolumeClaim)
		replaced bool
	}{
		"one that got none":       {func(*corev1.PersistentVolumeClaim) {}, true},
		"one that names a volume": {func(c *corev1.PersistentVolumeClaim) { c.Spec.VolumeName = "pv" }, false},
		"one from a snapshot":     {func(c *corev1.PersistentVolumeClaim) { c.Spec.DataSource = &corev1.TypedLocalObjectReference{} }, false},
		"one of another size": {func(c *corev1.PersistentVolumeClaim) {
			c.Spec.Resources.Requests["storage"] = resource.MustParse("5Ti")
		}, false},
	} {
		w := newWorld(t, `{replicas: 0}`)
		w.edit(`{replicas: 1, volumes: [{size: 9Ti}]}`)
		w.operate()
		old := w.claim("data-w-0")
		old.Status.Phase = corev1.ClaimPending
		c.edit(old)
		w.edit(`{volumes: [{size: 9Gi}]}`)
		for range 5 {
			w.operate()
		}
		if now := w.claim("data-w-0"); (now.UID != old.UID) != c.replaced || c.replaced && now.Spec.Resources.Requests.Storage().String() != "9Gi" {
			t.Errorf("%s is now %+v", name, now)
		}
	}
}
