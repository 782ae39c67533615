package simulation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	// timeout is how long the operator gets once the faults have stopped, and maxPasses how many passes.
	timeout   = 20 * time.Minute
	maxPasses = 2000
	// silence is longer than any of the operator's timers.
	silence = 130 * time.Second
)

// awaitRest runs until the operator has long tried no write, and one that remembers nothing has none to make either.
// Then unmet says what is still amiss, if anything.
func (w *world) awaitRest(unmet func() string) (problem string) {
	o := w.operator
	began := later(w.now, o.back)
	for deadline, passes := began.Add(timeout), o.passes+maxPasses; w.now.Before(deadline) && o.passes < passes; {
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
func (c *checker) unmet() string {
	spec, pods := c.spec(), c.pods()
	var names []string
	for _, pod := range pods {
		if problem := c.unmetIn(pod); problem != "" {
			return pod.Name + " " + problem
		}
		names = append(names, pod.Name)
	}
	if len(pods) != int(*spec.Replicas) || !slices.Equal(names, c.InService()) {
		return fmt.Sprintf("for %d replicas there are %v, and %v are in the Service", *spec.Replicas, names, c.InService())
	}
	if status := c.workload().Status; !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) ||
		meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReconciling) || status.ObservedGeneration != c.workload().Generation {
		return "the status says " + describe(c.workload())
	}
	if (c.Get("PodDisruptionBudget", namespace, name) != nil) != (spec.Pod.DisruptionBudget != nil) {
		return "the disruption budget is not as the spec has it"
	}

	for _, object := range c.Every() {
		var amiss bool
		switch object := object.(type) {
		case *policyv1.PodDisruptionBudget:
			followers := slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return underLeaderBudget(pod) })
			if amiss = int(object.Status.CurrentHealthy) != len(followers); object.Name == name+"-leader" {
				amiss = object.Status.DisruptionsAllowed > 0
			}
		case *corev1.Secret, *corev1.Service:
			instance := object.GetLabels()[v1alpha1.LabelInstance]
			amiss = instance != "" && len(object.GetOwnerReferences()) > 0 && !slices.Contains(names, instance)
		case *discoveryv1.EndpointSlice:
			amiss = len(object.OwnerReferences) == 0 || object.OwnerReferences[0].Kind == "Pod"
		case *corev1.PersistentVolumeClaim:
			amiss = strings.HasPrefix(object.Name, "data-") && slices.Contains(names, instanceOf(object)) && !object.Spec.Resources.Requests.Storage().Equal(spec.Volumes[0].Size)
		}
		if amiss || object.GetDeletionTimestamp() != nil && !ofJob(model.Change{After: object}) {
			return fmt.Sprintf("%s should be gone or otherwise: %s", title(object), describe(object))
		}
	}
	return cmp.Or(c.unmetExpiry(), c.unmetTrust(), c.unmetReplication())
}

func (c *checker) unmetIn(pod *corev1.Pod) string {
	spec, main := c.spec(), &pod.Spec.Containers[0]
	switch {
	case !model.Serving(pod) || !model.Ready(pod):
		return "does not serve"
	case slices.Contains(spec.OfflineInstances, pod.Name):
		return "should be offline"
	case !slices.Equal(main.Args, spec.Args) || !main.Resources.Limits.Memory().Equal(spec.Memory) || pod.Labels["tier"] != spec.Pod.Labels["tier"]:
		return "has an old spec"
	}
	return cmp.Or(c.unmetInContainer(pod, v1alpha1.MainContainer, &spec.Container), c.unmetInContainer(pod, "side", &spec.Sidecars[0].Container))
}

func (c *checker) unmetInContainer(pod *corev1.Pod, container string, wanted *v1alpha1.Container) string {
	running := c.Running(pod, container)
	if running.Image != string(wanted.Image) {
		return "runs " + running.Image
	}
	for _, request := range c.spec().Restarts {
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
		if latest := cmp.Or(c.latest[source+pod.Name], c.latest[source]); has.text != latest || has.text == "" && has.expires.Before(c.now) {
			return fmt.Sprintf("has an old grant in %s: %q, not %q", container, has.text, latest)
		}
		if has.boundTo != "" && !slices.ContainsFunc(c.Objects["Secret"], func(secret model.Object) bool { return secret.GetUID() == has.boundTo }) {
			return "has a token in " + container + " that died with its Secret"
		}
	}
	return ""
}
