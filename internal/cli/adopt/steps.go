package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Step is safe to repeat, and writes nothing if its work is done.
type Step struct {
	Title string
	Run   func(context.Context) error
}

type stepList []Step

func (l *stepList) add(needed bool, run func(context.Context) error, format string, args ...any) {
	if needed {
		*l = append(*l, Step{fmt.Sprintf(format, args...), run})
	}
}

// Steps are what is left to do, in order.
func (a *Adoption) Steps() []Step {
	var steps stepList
	add := steps.add
	name, drained := a.Workload.Name, strings.Join(a.Drained, ", ")
	add(!a.Resumed, a.checkOperator, "Check that an operator acts here, with a Workload of no instances")
	add(!a.Resumed, a.storePlan, "Store the plan and the original objects in ConfigMap %s", name+recordSuffix)
	add(!a.Resumed && deletesClaims(a.set), a.retainClaims, "Have the StatefulSet retain its claims")
	add(!a.handedOver, a.label, "Label %d pods and %d claims for the Workload", len(a.Pods), len(a.Claims))
	add(!a.handedOver, a.orphan, "Delete the StatefulSet alone; its pods keep running")
	add(!a.handedOver && (len(a.Services) > 0 || a.Budget != ""), a.labelRelated, "Label its Services and budget for the Workload")
	add(!a.handedOver && drained != "", a.selectRouted, "Let pods be drained from Service %s", drained)
	add(!a.handedOver, a.createWorkload, "Create the Workload %s", name)
	if a.OldBudget != nil {
		add(true, a.dropOldBudget, "Delete PodDisruptionBudget %s once the Workload's stands", a.OldBudget.Name)
	}
	add(!a.manual(), a.awaitRollout, "Wait while the operator replaces one instance at a time")
	add(a.manual(), a.awaitOwner, "Wait for the operator to take the pods; as under OnDelete, each is replaced when you delete it")
	add(drained != "", a.restoreSelectors, "Restore the selector of Service %s", drained)
	add(true, a.cleanUp, "Delete the StatefulSet's history and the plan")
	return steps
}

func deletesClaims(set *appsv1.StatefulSet) bool {
	const deletes = appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	policy := set.Spec.PersistentVolumeClaimRetentionPolicy
	return policy != nil && (policy.WhenDeleted == deletes || policy.WhenScaled == deletes)
}

// retainClaims does not rely on the orphaning delete alone. A controller that had yet to see that
// would make the StatefulSet the claims' owner again, and they would be collected with it.
func (a *Adoption) retainClaims(ctx context.Context) error {
	err := edit(ctx, a.namespace, a.set.Name, func(set *appsv1.StatefulSet) {
		if set.UID == a.SetUID && deletesClaims(set) {
			set.Spec.PersistentVolumeClaimRetentionPolicy = nil
		}
	})
	if err != nil {
		return err
	}
	return poll(ctx, func(ctx context.Context) (bool, error) {
		set := &appsv1.StatefulSet{}
		err := a.client.Get(ctx, client.ObjectKeyFromObject(a.set), set)
		return err == nil && set.Status.ObservedGeneration == set.Generation, err
	})
}

func (p *Plan) disown(object metav1.Object) {
	object.SetOwnerReferences(slices.DeleteFunc(object.GetOwnerReferences(), func(o metav1.OwnerReference) bool { return o.UID == p.SetUID }))
}

// setLabels leaves alone an object that has the Workload's label, as the operator may have changed the others since.
func (a *Adoption) setLabels(object metav1.Object, with map[string]string) {
	if _, marked := object.GetLabels()[v1alpha1.LabelWorkload]; !marked {
		object.SetLabels(labels.Merge(object.GetLabels(), with))
	}
}

func (a *Adoption) instanceLabels(ordinal int32) map[string]string {
	return instance.New(a.Workload, "", ordinal).Labels(a.Workload.Name)
}

// label comes well before any Service selects by these labels, so that none is ever without endpoints.
func (a *Adoption) label(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(a.Claims)) {
		err := edit(ctx, a.namespace, name, func(claim *corev1.PersistentVolumeClaim) {
			a.setLabels(claim, a.instanceLabels(a.Claims[name]))
			a.disown(claim)
			// Argo CD spares a claim with no owner only while its StatefulSet stands.
			render.ProtectFromPruning(claim)
		})
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.Pods)) {
		err := edit(ctx, a.namespace, name, func(pod *corev1.Pod) {
			a.setLabels(pod, labels.Merge(a.instanceLabels(a.Pods[name]), labels.Set{v1alpha1.LabelRouted: "true", v1alpha1.LabelBudgeted: "true"}))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Adoption) orphan(ctx context.Context) error {
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		set := &appsv1.StatefulSet{}
		switch found, err := a.find(ctx, a.Workload.Name, set); {
		case !found:
			return true, err
		case set.UID == a.SetUID && set.DeletionTimestamp != nil:
			return false, nil
		case set.UID != a.SetUID || !a.asPlanned(set):
			return false, errors.New("something has changed the StatefulSet, or made it again, since the plan was made; stop whatever manages it")
		}
		if err := a.stillWanted(ctx); err != nil {
			return false, err
		}
		unchanged := client.Preconditions{UID: &set.UID, ResourceVersion: &set.ResourceVersion}
		if err := a.client.Delete(ctx, set, unchanged, client.PropagationPolicy(metav1.DeletePropagationOrphan)); !apierrors.IsConflict(err) {
			return false, err
		}
		return false, nil
	})
	if err != nil {
		return err
	}
	// The StatefulSet may have replaced a pod in its last moments.
	return a.label(ctx)
}

func (a *Adoption) asPlanned(set *appsv1.StatefulSet) bool {
	if a.set == nil || deletesClaims(set) {
		return false
	}
	spec := set.Spec
	spec.PersistentVolumeClaimRetentionPolicy = a.set.Spec.PersistentVolumeClaimRetentionPolicy
	return equality.Semantic.DeepEqual(spec, a.set.Spec)
}

func (a *Adoption) labelRelated(ctx context.Context) error {
	for _, name := range a.Services {
		if err := edit(ctx, a.namespace, name, func(service *corev1.Service) { a.setLabels(service, render.Selector(a.Workload)) }); err != nil {
			return err
		}
	}
	if a.Budget == "" {
		return nil
	}
	return edit(ctx, a.namespace, a.Budget, func(budget *policyv1.PodDisruptionBudget) { a.setLabels(budget, render.Selector(a.Workload)) })
}

// selectRouted is needed because the old pods have no readiness gate: only a label takes one out of a Service.
func (a *Adoption) selectRouted(ctx context.Context) error {
	return a.editSelectors(ctx, func(selector map[string]string) { selector[v1alpha1.LabelRouted] = "true" })
}

func (a *Adoption) restoreSelectors(ctx context.Context) error {
	return a.editSelectors(ctx, func(selector map[string]string) { delete(selector, v1alpha1.LabelRouted) })
}

func (a *Adoption) editSelectors(ctx context.Context, change func(map[string]string)) error {
	for _, name := range a.Drained {
		err := edit(ctx, a.namespace, name, func(service *corev1.Service) {
			if len(service.Spec.Selector) > 0 {
				change(service.Spec.Selector)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Adoption) createWorkload(ctx context.Context) error {
	if found, err := a.find(ctx, a.Workload.Name, &v1alpha1.Workload{}); found || err != nil {
		return err
	}
	if err := a.stillWanted(ctx); err != nil {
		return err
	}
	return a.client.Create(ctx, a.Workload.DeepCopy())
}

// dropOldBudget leaves no moment unprotected: while two budgets select a pod, Kubernetes does not evict it.
func (a *Adoption) dropOldBudget(ctx context.Context) error {
	err := a.await(ctx, func(ctx context.Context, _ *v1alpha1.Workload) (bool, error) {
		return a.find(ctx, a.Workload.Name, &policyv1.PodDisruptionBudget{})
	})
	if err != nil {
		return err
	}
	return a.remove(ctx, *a.OldBudget, &policyv1.PodDisruptionBudget{})
}

func (a *Adoption) awaitRollout(ctx context.Context) error {
	return a.await(ctx, func(_ context.Context, workload *v1alpha1.Workload) (bool, error) {
		return workload.Status.ObservedGeneration == workload.Generation && meta.IsStatusConditionTrue(workload.Status.Conditions, v1alpha1.ConditionReady), nil
	})
}

func (a *Adoption) awaitOwner(ctx context.Context) error {
	return a.await(ctx, func(ctx context.Context, workload *v1alpha1.Workload) (bool, error) {
		var pods corev1.PodList
		err := a.client.List(ctx, &pods, client.MatchingLabels(render.Selector(workload)))
		return !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return !metav1.IsControlledBy(&pod, workload) }), err
	})
}

// await reports the operator's progress, and gives up when the operator does.
func (a *Adoption) await(ctx context.Context, done func(context.Context, *v1alpha1.Workload) (bool, error)) error {
	said := ""
	return poll(ctx, func(ctx context.Context) (bool, error) {
		workload := &v1alpha1.Workload{}
		if err := a.client.Get(ctx, client.ObjectKey{Name: a.Workload.Name}, workload); err != nil {
			return false, err
		}
		if finished, err := done(ctx, workload); finished || err != nil {
			return finished, err
		}
		message := "The operator has yet to see the Workload"
		if ready := meta.FindStatusCondition(workload.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
			message = ready.Message
		}
		if message != said {
			said = message
			a.Progress(message)
		}
		stalled := meta.FindStatusCondition(workload.Status.Conditions, v1alpha1.ConditionStalled)
		if stalled != nil && stalled.ObservedGeneration == workload.Generation && stalled.Reason == v1alpha1.ReasonProgressDeadlineExceeded {
			return false, fmt.Errorf("the Workload needs mending: %s", stalled.Message)
		}
		return false, nil
	})
}

func (a *Adoption) cleanUp(ctx context.Context) error {
	if err := a.stillWanted(ctx); err != nil {
		return err
	}
	for _, revision := range a.Revisions {
		if err := a.remove(ctx, revision, &appsv1.ControllerRevision{}); err != nil {
			return err
		}
	}
	return a.removeRecord(ctx, a.Workload.Name)
}
