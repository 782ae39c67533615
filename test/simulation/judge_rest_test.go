package simulation

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	// patience is how long the operator gets once the faults have stopped, and maxPasses how many passes.
	patience  = 20 * time.Minute
	maxPasses = 2000
	// silence is longer than any of the operator's timers.
	silence = 130 * time.Second
)

// awaitRest runs until the operator has long tried no write, and one that remembers nothing has none to make either.
// Then unmet says what is still amiss, if anything.
func (w *world) awaitRest(unmet func() string) (problem string) {
	o := w.operator
	began := later(w.now, o.back)
	for deadline, passes := began.Add(patience), o.passes+maxPasses; w.now.Before(deadline) && o.passes < passes; {
		if quiet := later(o.lastWrite, began).Add(silence); w.now.Before(quiet) {
			w.step(quiet)
			continue
		}
		if problem, began = unmet(), w.now; problem == "" {
			o.crash(0)
			if w.run(5 * time.Second); o.lastWrite.Before(began) {
				return ""
			}
		}
	}
	return cmp.Or(unmet(), "the operator goes on writing")
}

func later(a, b time.Time) time.Time {
	return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare)
}

// unmet says how the cluster differs from what the spec asks for, or is empty.
func (j *judge) unmet() string {
	spec, pods := j.spec(), j.pods()
	var names []string
	for _, pod := range pods {
		if problem := j.unmetIn(pod); problem != "" {
			return pod.Name + " " + problem
		}
		names = append(names, pod.Name)
	}
	if len(pods) != int(*spec.Replicas) || !slices.Equal(names, j.InService()) {
		return fmt.Sprintf("for %d replicas there are %v, and %v are in the Service", *spec.Replicas, names, j.InService())
	}
	if status := j.workload().Status; !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) ||
		meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReconciling) || status.ObservedGeneration != j.workload().Generation {
		return "the status says " + describe(j.workload())
	}
	if (j.Get("PodDisruptionBudget", namespace, name) != nil) != (spec.Pod.DisruptionBudget != nil) {
		return "the disruption budget is not as the spec has it"
	}

	for _, object := range j.Every() {
		var amiss bool
		switch object := object.(type) {
		case *policyv1.PodDisruptionBudget:
			amiss = int(object.Status.CurrentHealthy) != len(pods)
		case *corev1.Secret, *corev1.Service:
			instance := object.GetLabels()[v1alpha1.LabelInstance]
			amiss = instance != "" && len(object.GetOwnerReferences()) > 0 && !slices.Contains(names, instance)
		case *discoveryv1.EndpointSlice:
			amiss = len(object.OwnerReferences) == 0 || object.OwnerReferences[0].Kind == "Pod"
		case *corev1.PersistentVolumeClaim:
			amiss = slices.Contains(names, instanceOf(object)) && !object.Spec.Resources.Requests.Storage().Equal(spec.Volumes[0].Size)
		}
		if amiss || object.GetDeletionTimestamp() != nil {
			return fmt.Sprintf("%s should be gone or otherwise: %s", title(object), describe(object))
		}
	}
	return cmp.Or(j.unmetExpiry(), j.unmetTrust())
}

func (j *judge) unmetIn(pod *corev1.Pod) string {
	spec, main := j.spec(), &pod.Spec.Containers[0]
	switch {
	case !model.Serving(pod) || !model.Ready(pod):
		return "does not serve"
	case slices.Contains(spec.OfflineInstances, pod.Name):
		return "should be offline"
	case !slices.Equal(main.Args, spec.Args) || !main.Resources.Limits.Memory().Equal(spec.Memory) || pod.Labels["tier"] != spec.Pod.Labels["tier"]:
		return "has an old spec"
	}
	return cmp.Or(j.unmetInContainer(pod, v1alpha1.MainContainer, &spec.Container), j.unmetInContainer(pod, "side", &spec.Sidecars[0].Container))
}

func (j *judge) unmetInContainer(pod *corev1.Pod, container string, wanted *v1alpha1.Container) string {
	running := j.Running(pod, container)
	if running.Image != string(wanted.Image) {
		return "runs " + running.Image
	}
	for _, request := range j.spec().Restarts {
		if cmp.Or(request.Instance, pod.Name) == pod.Name && cmp.Or(request.Container, container) == container &&
			model.StatusOf(pod, container).State.Running.StartedAt.Time.Before(request.At.Time) {
			return "has not restarted " + container
		}
	}
	held := credentialsIn(running.Files, running.Env)
	if len(held) != len(wanted.Grants) {
		return fmt.Sprintf("has %d grants in %s", len(held), container)
	}
	for i, has := range held {
		source := cmp.Or(string(wanted.Grants[i].ConfigMap), container)
		if latest := cmp.Or(j.latest[source+pod.Name], j.latest[source]); has.text != latest || has.text == "" && has.expires.Before(j.now) {
			return fmt.Sprintf("has an old grant in %s: %q, not %q", container, has.text, latest)
		}
		if has.boundTo != "" && !slices.ContainsFunc(j.Objects["Secret"], func(secret model.Object) bool { return secret.GetUID() == has.boundTo }) {
			return "has a token in " + container + " that died with its Secret"
		}
	}
	return ""
}
