package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

func title(object model.Object) string {
	return model.KindOf(object) + "/" + object.GetName()
}

func (w *world) narrate(change model.Change) {
	if !w.tracing {
		return
	}
	switch object := change.Object(); {
	case change.After == nil:
		w.say("- %s", title(object))
	case change.Before == nil:
		w.say("+ %s %s", title(object), describe(object))
	case object.GetDeletionTimestamp() != nil:
		w.say("~ %s is being deleted", title(object))
	default:
		w.say("~ %s %s", title(object), describe(object))
	}
}

// describe leaves out whatever comes from a key, as that differs from run to run.
func describe(object model.Object) string {
	switch object := object.(type) {
	case *corev1.Pod:
		return describePod(object)
	case *batchv1.Job:
		text := fmt.Sprintf("%s suspend=%t owners=%d", object.UID, *object.Spec.Suspend, len(object.OwnerReferences))
		for _, condition := range object.Status.Conditions {
			text += fmt.Sprintf(" %s(%s)", condition.Type, condition.Reason)
		}
		return text
	case *corev1.PersistentVolumeClaim:
		return fmt.Sprintf("%v owners=%d", object.Annotations, len(object.OwnerReferences))
	case *corev1.Secret:
		if object.Namespace != operatorNamespace {
			return string(object.Data[sourceKey])
		}
	case *corev1.Node:
		return fmt.Sprint("taints=", len(object.Spec.Taints), " cordoned=", object.Spec.Unschedulable)
	case *corev1.ConfigMap:
		return object.Data[sourceKey]
	case *discoveryv1.EndpointSlice:
		return fmt.Sprint("endpoints=", len(object.Endpoints))
	case *policyv1.PodDisruptionBudget:
		status := object.Status
		return fmt.Sprintf("healthy=%d/%d allowed=%d disrupted=%v", status.CurrentHealthy, status.DesiredHealthy, status.DisruptionsAllowed, slices.Sorted(maps.Keys(status.DisruptedPods)))
	case *v1alpha1.Workload:
		text := fmt.Sprintf("generation=%d/%d", object.Status.ObservedGeneration, object.Generation)
		for _, member := range object.Status.Members {
			text += fmt.Sprintf(" %s:%s", member.Name, member.Phase)
		}
		for _, kind := range jobKinds {
			if jobs := object.Status.Backup.Of(kind); jobs.Phase != "" || jobs.Blocked != "" {
				text += fmt.Sprintf(" [%s]", strings.TrimSpace(fmt.Sprintln(kind, jobs.Number, jobs.Phase, jobs.Message, jobs.Blocked)))
			}
		}
		for _, kind := range []string{v1alpha1.ConditionStalled, v1alpha1.ConditionReconciling, v1alpha1.ConditionReady} {
			if meta.IsStatusConditionTrue(object.Status.Conditions, kind) {
				return fmt.Sprintf("%s %s: %s", text, kind, meta.FindStatusCondition(object.Status.Conditions, kind).Message)
			}
		}
		return text
	}
	return ""
}

func describePod(pod *corev1.Pod) string {
	words := []string{pod.Spec.NodeName, string(pod.Status.Phase), fmt.Sprintf("serving=%t revision=%.4s", model.Serving(pod), pod.Labels[v1alpha1.LabelRevision])}
	for _, condition := range pod.Status.Conditions {
		words = append(words, strings.Replace(string(condition.Type), string(v1alpha1.ReadinessGate), "Gate", 1)+"="+string(condition.Status))
	}
	for _, label := range []string{v1alpha1.LabelRouted, v1alpha1.LabelBudgeted} {
		if pod.Labels[label] == "false" {
			words = append(words, "un"+strings.TrimPrefix(label, v1alpha1.Prefix))
		}
	}
	if role := pod.Labels[v1alpha1.LabelRole]; role != "" {
		words = append(words, role, "caught-up="+pod.Labels[v1alpha1.LabelCaughtUp])
	}
	if pod.Labels[v1alpha1.LabelBudgeted] == "leader" {
		words = append(words, "leader's-budget")
	}
	for _, container := range model.Containers(pod) {
		status, state := model.StatusOf(pod, container.Name), "down"
		if status.Ready {
			state = "ready"
		} else if status.State.Running != nil {
			state = "running"
		}
		image, _, _ := strings.Cut(container.Image, "@")
		words = append(words, fmt.Sprintf("%s(%s %s)", container.Name, strings.TrimPrefix(image, "repository:"), state))
	}
	return strings.Join(words, " ")
}
