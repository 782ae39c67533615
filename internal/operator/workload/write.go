package workload

import (
	"context"
	"fmt"
	"reflect"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/workload/plan"
)

// write sends one step, and returns the object as it now stands, if it still does.
func (r *Reconciler) write(ctx context.Context, step plan.Step) (client.Object, error) {
	writer := r.client
	switch {
	case step.DryRun:
		writer = client.NewDryRunClient(writer)
	case step.Issue != nil:
		var err error
		if step, err = r.issue(ctx, step); err != nil {
			return nil, err
		}
	}
	// The client decodes its answer into the object, which may be the cache's.
	object := step.Object.DeepCopyObject().(client.Object)
	uid, version := object.GetUID(), object.GetResourceVersion()

	switch step.Verb {
	case plan.Create:
		return object, writer.Create(ctx, object)
	case plan.Delete:
		// A Job would otherwise leave its pod running.
		return nil, writer.Delete(ctx, object, client.Preconditions{UID: &uid, ResourceVersion: &version}, client.PropagationPolicy(metav1.DeletePropagationBackground))
	case plan.Evict:
		return nil, r.pods.Evict(ctx, object, step.DryRun)
	}

	patch, err := patchFor(step)
	if err != nil {
		return nil, err
	}
	switch step.Verb {
	case plan.Patch:
		return object, writer.Patch(ctx, object, patch)
	case plan.PatchStatus:
		return object, writer.Status().Patch(ctx, object, patch)
	case plan.Resize:
		return object, writer.SubResource("resize").Patch(ctx, object, patch)
	default:
		return nil, fmt.Errorf("unknown verb %q", step.Verb)
	}
}

// withoutFSGroup is for OpenShift, which allows only the namespace's own group, and fills that in.
func withoutFSGroup(step plan.Step) plan.Step {
	step.Object = step.Object.DeepCopyObject().(plan.Object)
	switch object := step.Object.(type) {
	case *corev1.Pod:
		object.Spec.SecurityContext.FSGroup = nil
	case *batchv1.Job:
		object.Spec.Template.Spec.SecurityContext.FSGroup = nil
	}
	return step
}

// patchFor holds only the difference, so that fields from a newer Kubernetes survive, and the
// version that was seen, so that it fails if anything has changed since.
func patchFor(step plan.Step) (client.Patch, error) {
	pod, isPod := step.Object.(*corev1.Pod)
	if !isPod {
		data, err := client.MergeFromWithOptions(step.Base, client.MergeFromWithOptimisticLock{}).Data(step.Object)
		return client.RawPatch(types.MergePatchType, data), err
	}
	from, to := changeable(step.Base.(*corev1.Pod)), changeable(pod)
	// Working out a strategic patch is slow, and most steps change only one of these.
	clearIfSame(&from.Labels, &to.Labels)
	clearIfSame(&from.Annotations, &to.Annotations)
	clearIfSame(&from.OwnerReferences, &to.OwnerReferences)
	clearIfSame(&from.Spec, &to.Spec)
	clearIfSame(&from.Status.Conditions, &to.Status.Conditions)
	data, err := client.StrategicMergeFrom(from, client.MergeFromWithOptimisticLock{}).Data(to)
	return client.RawPatch(types.StrategicMergePatchType, data), err
}

func clearIfSame[T any](a, b *T) {
	if reflect.DeepEqual(a, b) {
		var zero T
		*a, *b = zero, zero
	}
}

// changeable is the part of a pod that plans change. The rest may hold lists that a strategic
// patch cannot express, such as two variables of one name.
func changeable(pod *corev1.Pod) *corev1.Pod {
	part := &corev1.Pod{ObjectMeta: pod.ObjectMeta, Status: corev1.PodStatus{Conditions: pod.Status.Conditions}}
	part.Spec.Tolerations = pod.Spec.Tolerations
	for _, c := range pod.Spec.Containers {
		part.Spec.Containers = append(part.Spec.Containers, corev1.Container{Name: c.Name, Image: c.Image, Resources: c.Resources})
	}
	for _, c := range pod.Spec.InitContainers {
		part.Spec.InitContainers = append(part.Spec.InitContainers, corev1.Container{Name: c.Name, Image: c.Image, Resources: c.Resources})
	}
	return part
}
