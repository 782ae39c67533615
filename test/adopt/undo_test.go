package adopt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/adopt"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/test/framework/cluster"
)

// objects describes the whole namespace, but for what differs in an object that has been made again.
func (f fixture) objects(ctx context.Context) (map[string]string, error) {
	described := map[string]string{}
	for _, list := range []client.ObjectList{
		&appsv1.StatefulSetList{}, &appsv1.ControllerRevisionList{}, &v1alpha1.WorkloadList{}, &policyv1.PodDisruptionBudgetList{},
		&corev1.PodList{}, &corev1.PersistentVolumeClaimList{}, &corev1.ServiceList{}, &corev1.ConfigMapList{}, &corev1.SecretList{},
	} {
		err := errors.Join(f.Client().List(ctx, list), meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			facts := []any{object.GetLabels(), object.GetAnnotations(), object.GetDeletionTimestamp()}
			for _, owner := range object.GetOwnerReferences() {
				facts = append(facts, owner.Kind, owner.Name)
			}
			switch object := object.(type) {
			case *appsv1.StatefulSet:
				facts = append(facts, object.Spec, object.Status.UpdatedReplicas, object.Status.AvailableReplicas)
			case *corev1.Service:
				facts = append(facts, object.Spec)
			case *policyv1.PodDisruptionBudget:
				facts = append(facts, object.Spec)
			case *corev1.PersistentVolumeClaim:
				// An undo leaves what guards a claim from being pruned.
				render.ProtectFromPruning(object)
				facts[1] = object.Annotations
			}
			text, err := yaml.Marshal(facts)
			described[fmt.Sprintf("%T %s", object, object.GetName())] = string(text)
			return err
		}))
		if err != nil {
			return nil, err
		}
	}
	return described, nil
}

// remember returns a function that waits until the namespace is as it is now, and checks the data.
func (f fixture) remember() (wantAsBefore func()) {
	f.t.Helper()
	identity := f.identity()
	f.Eventually("the StatefulSet to be at rest", func(ctx context.Context) error {
		set := &appsv1.StatefulSet{}
		if err := f.Get(ctx, "db", set); err != nil || set.Status.AvailableReplicas == int32(len(pods)) {
			return err
		}
		return fmt.Errorf("its status is %+v", set.Status)
	})
	before, err := f.objects(f.t.Context())
	f.check(err)
	return func() {
		f.t.Helper()
		f.Eventually("the namespace to be as it was", func(ctx context.Context) error {
			after, err := f.objects(ctx)
			if diff := cmp.Diff(before, after); err == nil && diff != "" {
				return fmt.Errorf("(-before +after)\n%s", diff)
			}
			return err
		})
		if diff := cmp.Diff(identity, f.identity()); diff != "" {
			f.t.Errorf("(-before +after)\n%s", diff)
		}
	}
}

// stallAt begins an adoption under which one pod never serves, and returns once that has been made.
func (f fixture) stallAt(pod string) {
	f.t.Helper()
	adoption, err := adopt.Prepare(f.t.Context(), f.Cluster.Client, f.key(), false)
	f.check(err)
	skipCanary(adoption)
	adoption.Workload.Spec.Command = []string{"sh", "-c", "trap exit TERM; if [ $HOSTNAME = " + pod + " ]; then sleep 3600; else httpd -f -p 8080 -h /; fi & wait"}
	steps := adoption.Steps()
	f.check(run(f.t.Context(), steps[:slices.IndexFunc(steps, func(step adopt.Step) bool { return strings.HasPrefix(step.Title, "Wait") })]))
	f.AwaitPod(pod, func(pod *corev1.Pod) error {
		if pod.Spec.Containers[0].Name != v1alpha1.MainContainer {
			return errors.New("it has not been replaced")
		}
		return cluster.InPhase(corev1.PodRunning)(pod)
	})
}

// undoUnderTraffic checks all that must hold of an undo, however it is run.
func (f fixture) undoUnderTraffic(stalled string, undo func()) {
	f.t.Helper()
	wantAsBefore, first := f.remember(), f.AwaitPod("db-0", cluster.Ready)
	main, public, stopWatching := f.Traffic("db", 80, "/version"), f.Traffic("public", 80, "/version"), f.watchReady()
	f.stallAt(stalled)
	undo()
	stopWatching()
	f.WantNoFailure(main)
	f.WantNoFailure(public)
	wantAsBefore()
	if stalled != first.Name && f.AwaitPod(first.Name, cluster.Ready).UID != first.UID {
		f.t.Errorf("%s was replaced, though the adoption never reached it", first.Name)
	}
}

func TestAnAdoptionIsUndoneFromAStallAtEveryPod(t *testing.T) {
	t.Parallel()
	for pod, policy := range map[string]string{"db-2": "OrderedReady", "db-1": "OrderedReady", "db-0": "Parallel"} {
		t.Run(pod, func(t *testing.T) {
			f := start(t, "db", "maxUnavailable: 1", "Parallel", policy)
			f.undoUnderTraffic(pod, func() {
				out, err := f.podstead("adopt", "statefulset/db", "--undo", "--dry-run")
				if f.check(err); out != "" || metav1.GetControllerOf(f.AwaitPod(pod, cluster.InPhase(corev1.PodRunning))).Kind != v1alpha1.WorkloadKind.Kind {
					t.Errorf("the dry run changed a pod, or says that it did: %s", out)
				}
				for range 2 {
					_, err := f.podstead("adopt", "statefulset/db", "--undo")
					f.check(err)
				}
			})
		})
	}
}

func TestAnUndoGoesOnAfterACrashAtEveryWrite(t *testing.T) {
	f := start(t, "quorum", "minAvailable: 2")
	f.undoUnderTraffic("db-1", func() {
		f.crashAtEveryWrite(adopt.ErrUndone, func(ctx context.Context, crashing client.Client) error {
			undo, err := adopt.PrepareUndo(ctx, crashing, f.key(), false)
			if err != nil {
				return err
			}
			err = run(ctx, undo.Steps())
			if _, onward := adopt.Prepare(ctx, f.Cluster.Client, f.key(), false); f.Get(ctx, "db.podstead-adoption", &corev1.ConfigMap{}) == nil && onward == nil {
				t.Errorf("after %v, the adoption could go on", err)
			}
			return err
		})
	})
}

func TestAnAdoptionIsUndoneFromEveryStepBeforeTheRollout(t *testing.T) {
	f := start(t, "db", "maxUnavailable: 1")
	wantAsBefore := f.remember()
	for done, last := 1, ""; !strings.HasPrefix(last, "Create the Workload"); done++ {
		adoption, err := adopt.Prepare(t.Context(), f.Cluster.Client, f.key(), false)
		f.check(err)
		steps := adoption.Steps()[:done]
		f.check(run(t.Context(), steps))
		last = steps[done-1].Title
		t.Log("Undoing after:", last)
		claim := &corev1.PersistentVolumeClaim{}
		if f.check(f.Get(t.Context(), "data-db-0", claim)); strings.HasPrefix(last, "Label") && !strings.Contains(claim.Annotations["argocd.argoproj.io/sync-options"], "Prune=false") {
			t.Errorf("a claim could be pruned once the StatefulSet has gone: %v", claim.Annotations)
		}
		if strings.HasPrefix(last, "Let pods be drained") {
			// An operator that stops at the wrong moment leaves one like this.
			f.Apply(`---
{apiVersion: v1, kind: Pod, metadata: {name: db-2-stay, labels: {%s: db}}, spec: {nodeSelector: {site: nowhere}, containers: [{name: placeholder, image: none}]}}`, observe.LabelPlaceholderFor)
		}
		_, err = f.podstead("adopt", "statefulset/db", "--undo")
		f.check(err)
		wantAsBefore()
	}
}

// Kubernetes' own roles "edit" and "admin" may not write a pod's status, and so cannot close its readiness gate.
func TestAnUndoNeedsNoAnswerFromTheOperatorAndNoRightToPodStatus(t *testing.T) {
	f := start(t, "db", "maxUnavailable: 1")
	f.Apply(`---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: editor}, rules: [{apiGroups: ["", apps, policy, podstead.dev], verbs: [get, list, create, patch, delete],
  resources: [workloads, statefulsets, controllerrevisions, pods, persistentvolumeclaims, services, configmaps, poddisruptionbudgets]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: editor},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: editor}, subjects: [{kind: User, name: editor}]}`)
	wantAsBefore := f.remember()
	f.watchReady()
	f.stallAt("db-1")
	f.deny("workloads/status")
	_, err := f.podstead("adopt", "statefulset/db", "--undo", "--as", "editor")
	f.check(err)
	wantAsBefore()
}

func TestAnUndoKeepsAPodWhoseClaimIsDeletedMeanwhile(t *testing.T) {
	f := start(t, "db", "maxUnavailable: 1")
	f.stallAt("db-1")
	holder := f.AwaitPod("db-2", cluster.Ready)
	undo, err := adopt.PrepareUndo(t.Context(), f.Cluster.Client, f.key(), false)
	f.check(err)
	f.check(f.Client().Delete(t.Context(), &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data-db-2"}}))

	ctx, cancel := context.WithTimeout(t.Context(), cluster.Timeout)
	defer cancel()
	_, again := f.podstead("adopt", "statefulset/db", "--undo", "--dry-run")
	for _, err := range []error{run(ctx, undo.Steps()), again} {
		if err == nil || !strings.Contains(err.Error(), "claim data-db-2 is being deleted") {
			t.Errorf("got %v", err)
		}
	}
	if f.AwaitPod("db-2", cluster.Ready).UID != holder.UID {
		t.Error("db-2 was replaced")
	}
}

func TestAFinishedAdoptionIsUndoneFromItsSavedConfigMap(t *testing.T) {
	f := start(t, "db", "maxUnavailable: 1")
	wantAsBefore := f.remember()
	f.watchReady()
	adoption, err := adopt.Prepare(t.Context(), f.Cluster.Client, f.key(), false)
	f.check(err)
	skipCanary(adoption)
	steps := adoption.Steps()
	f.check(run(t.Context(), steps[:len(steps)-1]))
	saved, err := f.podstead("kubectl", "get", "configmap", "db.podstead-adoption", "-o", "yaml")
	f.check(errors.Join(err, run(t.Context(), steps[len(steps)-1:])))

	file := filepath.Join(t.TempDir(), "adoption.yaml")
	f.check(os.WriteFile(file, []byte(saved), 0o600))
	for _, args := range [][]string{{"kubectl", "create", "-f", file}, {"adopt", "statefulset/db", "--undo"}} {
		_, err := f.podstead(args...)
		f.check(err)
	}
	wantAsBefore()
}
