package adopt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// holdTimeout is how long an operator is given to see that the Workload is held. There may be none.
const holdTimeout = 15 * time.Second

// Steps are what is left to do, in order.
func (u *Undo) Steps() []Step {
	var steps stepList
	add := steps.add
	if u.plan == nil {
		add(true, func(ctx context.Context) error { return u.removeProbe(ctx, u.liveSet.UID) }, "Delete the Workload that checked for an operator")
		return steps
	}
	name := u.plan.Workload.Name
	add(!u.undoing, u.storeLeftovers, "Note in ConfigMap %s that the adoption is being undone", name+recordSuffix)
	add(u.workload != nil, u.hold, "Have the Workload replace no more pods, and retain its claims")
	add(u.workload != nil, u.orphan, "Delete the Workload alone; its pods keep running")
	add(!u.untouched(), u.removePlaceholders, "Delete any pods that hold room for the Workload's")
	add(!u.untouched(), u.createSet, "Create the StatefulSet %s, which takes the pods", name)
	add(!u.untouched(), u.restoreRelated, "Restore the Services and the budget")
	add(!u.untouched(), u.replacePods, "Replace the pods that the Workload made, one at a time")
	add(true, u.unlabel, "Take the Workload's labels off the pods and claims")
	add(true, u.restorePolicies, "Restore the StatefulSet's update strategy and retention policy")
	add(true, u.cleanUp, "Delete what else the Workload made, and the plan")
	return steps
}

func (u *Undo) storeLeftovers(ctx context.Context) error {
	text, err := json.Marshal(u.leftovers)
	if err != nil {
		return err
	}
	return edit(ctx, u.namespace, u.plan.Workload.Name+recordSuffix, func(stored *corev1.ConfigMap) { stored.Data[undoKey] = string(text) })
}

// hold does not rely on the orphaning delete alone. An operator that had yet to see that would make
// the Workload the claims' owner again, and they would be collected with it.
func (u *Undo) hold(ctx context.Context) error {
	err := edit(ctx, u.namespace, u.workload.Name, func(workload *v1alpha1.Workload) {
		if workload.UID == u.workload.UID {
			workload.Spec.VolumeRetention, workload.Spec.Rollout = nil, new(ptr.Deref(workload.Spec.Rollout, v1alpha1.Rollout{}))
			workload.Spec.Rollout.Manual = true
		}
	})
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, holdTimeout, true, func(ctx context.Context) (bool, error) {
		workload := &v1alpha1.Workload{}
		found, err := u.find(ctx, u.workload.Name, workload)
		return !found || workload.DeletionTimestamp != nil || workload.Status.ObservedGeneration == workload.Generation, err
	})
	if err != nil && (ctx.Err() != nil || !wait.Interrupted(err)) {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(u.plan.Claims)) {
		if err := edit(ctx, u.namespace, name, func(claim *corev1.PersistentVolumeClaim) { u.disown(claim) }); err != nil {
			return err
		}
	}
	return nil
}

// disown also covers a Workload that somebody else has deleted.
func (u *Undo) disown(object metav1.Object) {
	object.SetOwnerReferences(slices.DeleteFunc(object.GetOwnerReferences(), func(o metav1.OwnerReference) bool {
		return o.APIVersion == v1alpha1.GroupVersion.String() && o.Kind == v1alpha1.WorkloadKind.Kind && o.Name == u.plan.Workload.Name
	}))
}

func (u *Undo) orphan(ctx context.Context) error {
	if err := u.findLeftovers(ctx); err != nil {
		return err
	}
	if err := u.storeLeftovers(ctx); err != nil {
		return err
	}
	err := u.remove(ctx, Reference{u.workload.Name, u.workload.UID}, &v1alpha1.Workload{}, client.PropagationPolicy(metav1.DeletePropagationOrphan))
	if err != nil {
		return err
	}
	return poll(ctx, func(ctx context.Context) (bool, error) {
		workload := &v1alpha1.Workload{}
		found, err := u.find(ctx, u.workload.Name, workload)
		if found && workload.UID != u.workload.UID {
			return false, errors.New("something has made the Workload again; stop whatever manages it")
		}
		return !found, err
	})
}

// findLeftovers adds to those of an earlier run, whose owner may have been taken off them since.
func (u *Undo) findLeftovers(ctx context.Context) error {
	find := func(list client.ObjectList, into *[]Reference, kept ...string) error {
		if err := u.client.List(ctx, list, client.MatchingLabels(render.Selector(u.workload))); err != nil {
			return err
		}
		return meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			if made := (Reference{object.GetName(), object.GetUID()}); metav1.IsControlledBy(object, u.workload) && !slices.Contains(kept, made.Name) && !slices.Contains(*into, made) {
				*into = append(*into, made)
			}
			return nil
		})
	}
	left := &u.leftovers
	err := errors.Join(
		find(&corev1.ServiceList{}, &left.Services, u.plan.Services...),
		find(&policyv1.PodDisruptionBudgetList{}, &left.Budgets, u.plan.Budget),
		find(&appsv1.ControllerRevisionList{}, &left.Revisions),
	)
	// The status lists a grant only once a pod has it, and one with rotation.prepare has a Secret before that.
	if err != nil || len(u.workload.Status.Grants)+len(render.Templates(&u.workload.Spec)[""].Grants())+len(render.BackupGrants(u.workload)) == 0 {
		return err
	}
	return find(&corev1.SecretList{}, &left.Secrets)
}

// removePlaceholders is needed because each would last as long as the old pod that owns it.
func (u *Undo) removePlaceholders(ctx context.Context) error {
	var pods corev1.PodList
	if err := u.client.List(ctx, &pods, client.MatchingLabels{observe.LabelPlaceholderFor: u.set.Name}); err != nil {
		return err
	}
	var placeholders []Reference
	for i := range pods.Items {
		if pod := &pods.Items[i]; observe.IsPlaceholder(pod) {
			placeholders = append(placeholders, Reference{pod.Name, pod.UID})
		}
	}
	return removeAll[corev1.Pod](ctx, u.namespace, placeholders)
}

// createSet leaves it to replacePods to choose which pod goes when. A rolling update would take a
// serving pod while another is down or, under OrderedReady, wait for ever for the one that has stalled.
func (u *Undo) createSet(ctx context.Context) error {
	return poll(ctx, func(ctx context.Context) (bool, error) {
		set := &appsv1.StatefulSet{}
		if found, err := u.find(ctx, u.set.Name, set); found || err != nil {
			return set.DeletionTimestamp == nil, err
		}
		set = u.set.DeepCopy()
		metav1.SetMetaDataLabel(&set.ObjectMeta, labelUndoing, "true")
		set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
		set.Spec.PersistentVolumeClaimRetentionPolicy = nil
		return true, u.client.Create(ctx, set)
	})
}

// restorePolicies leaves alone a StatefulSet that somebody else has made.
func (u *Undo) restorePolicies(ctx context.Context) error {
	return edit(ctx, u.namespace, u.set.Name, func(set *appsv1.StatefulSet) {
		if metav1.HasLabel(set.ObjectMeta, labelUndoing) {
			delete(set.Labels, labelUndoing)
			set.Spec.UpdateStrategy = u.set.Spec.UpdateStrategy
		} else if set.UID != u.plan.SetUID || deletesClaims(set) {
			return
		}
		set.Spec.PersistentVolumeClaimRetentionPolicy = u.set.Spec.PersistentVolumeClaimRetentionPolicy
	})
}

// release takes off an object the Workload's reference, labels and notes.
func (u *Undo) release(object metav1.Object) {
	if object.GetLabels()[v1alpha1.LabelWorkload] != u.plan.Workload.Name {
		return
	}
	u.disown(object)
	// These are a user's own words to the expiry controller, which serves any pod.
	ours := func(key, _ string) bool {
		return strings.HasPrefix(key, v1alpha1.Prefix) && key != v1alpha1.LabelRestartOnChange && !strings.HasPrefix(key, v1alpha1.AnnotationExpiresAtPrefix)
	}
	maps.DeleteFunc(object.GetLabels(), ours)
	maps.DeleteFunc(object.GetAnnotations(), ours)
}

func (u *Undo) restoreRelated(ctx context.Context) error {
	for i := range u.services {
		original := &u.services[i]
		var err error
		if slices.Contains(u.plan.Services, original.Name) {
			err = restore(ctx, u, original, func(service *corev1.Service) {
				spec, was := &service.Spec, &original.Spec
				spec.Selector, spec.Ports, spec.Type = was.Selector, was.Ports, was.Type
				spec.PublishNotReadyAddresses, spec.ExternalTrafficPolicy = was.PublishNotReadyAddresses, was.ExternalTrafficPolicy
			})
		} else {
			err = edit(ctx, u.namespace, original.Name, func(service *corev1.Service) { delete(service.Spec.Selector, v1alpha1.LabelRouted) })
		}
		if err != nil {
			return fmt.Errorf("restoring Service %s: %w", original.Name, err)
		}
	}
	for i := range u.budgets {
		original := &u.budgets[i]
		if err := restore(ctx, u, original, func(budget *policyv1.PodDisruptionBudget) { budget.Spec = original.Spec }); err != nil {
			return fmt.Errorf("restoring PodDisruptionBudget %s: %w", original.Name, err)
		}
	}
	// While two budgets select a pod, Kubernetes does not evict it.
	return removeAll[policyv1.PodDisruptionBudget](ctx, u.namespace, u.leftovers.Budgets)
}

// restore makes an object again if it has gone, and changes it back only while it has the Workload's label.
func restore[T any, P interface {
	*T
	client.Object
}](ctx context.Context, u *Undo, original P, changeBack func(P)) error {
	if found, err := u.find(ctx, original.GetName(), P(new(T))); err != nil {
		return err
	} else if !found {
		return u.client.Create(ctx, original.DeepCopyObject().(P))
	}
	return edit(ctx, u.namespace, original.GetName(), func(object P) {
		if object.GetLabels()[v1alpha1.LabelWorkload] == u.plan.Workload.Name {
			changeBack(object)
			u.release(object)
		}
	})
}

func (u *Undo) unlabel(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(u.plan.Pods)) {
		if err := edit(ctx, u.namespace, name, func(pod *corev1.Pod) { u.release(pod) }); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.plan.Claims)) {
		if err := edit(ctx, u.namespace, name, func(claim *corev1.PersistentVolumeClaim) { u.release(claim) }); err != nil {
			return err
		}
	}
	return nil
}

func (u *Undo) cleanUp(ctx context.Context) error {
	err := errors.Join(
		removeAll[corev1.Service](ctx, u.namespace, u.leftovers.Services),
		removeAll[policyv1.PodDisruptionBudget](ctx, u.namespace, u.leftovers.Budgets),
		removeAll[corev1.Secret](ctx, u.namespace, u.leftovers.Secrets),
		removeAll[appsv1.ControllerRevision](ctx, u.namespace, u.leftovers.Revisions),
		u.removeProbe(ctx, u.plan.SetUID),
	)
	if err != nil {
		return err
	}
	return u.removeRecord(ctx, u.plan.Workload.Name)
}

func removeAll[T any, P interface {
	*T
	client.Object
}](ctx context.Context, n namespace, targets []Reference) error {
	for _, target := range targets {
		if err := n.remove(ctx, target, P(new(T))); err != nil {
			return err
		}
	}
	return nil
}
