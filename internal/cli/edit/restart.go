package edit

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// maxRestarts is the schema's bound on spec.restarts.
const maxRestarts = 256

// Containers are those that can be restarted.
func Containers(spec *v1alpha1.WorkloadSpec) []string {
	names := []string{v1alpha1.MainContainer}
	for _, sidecar := range spec.Sidecars {
		names = append(names, sidecar.Name)
	}
	return names
}

// Restart asks for whatever matches and runs now to restart, and returns the request's time. An empty
// name matches all. It drops the requests that this one supersedes, and those that the pods show to be met.
func Restart(workload *v1alpha1.Workload, pods []corev1.Pod, instanceName, container string, now time.Time) (time.Time, error) {
	spec := &workload.Spec
	if container != "" && !slices.Contains(Containers(spec), container) {
		return time.Time{}, unknown(workload, "long-running container", container, Containers(spec))
	}
	if instanceName != "" {
		if err := running(workload, instanceName); err != nil {
			return time.Time{}, err
		}
	}

	request := v1alpha1.Restart{Instance: instanceName, Container: container}
	request.At = after(append(starts(request, pods), now)...)

	spec.Restarts = slices.DeleteFunc(spec.Restarts, func(old v1alpha1.Restart) bool {
		superseded := !old.At.After(request.At.Time) && matches(instanceName, old.Instance) && matches(container, old.Container)
		return superseded || !old.At.After(now) && !slices.ContainsFunc(starts(old, pods), old.At.After)
	})
	if len(spec.Restarts) >= maxRestarts {
		return time.Time{}, fmt.Errorf("spec.restarts already has %d requests that are not yet met; wait for those, or restart every instance", len(spec.Restarts))
	}
	spec.Restarts = append(spec.Restarts, request)
	return request.At.Time, nil
}

func matches(asked, name string) bool {
	return asked == "" || asked == name
}

// starts are the times since when the containers that a request matches have run.
func starts(request v1alpha1.Restart, pods []corev1.Pod) (times []time.Time) {
	for i := range pods {
		if !matches(request.Instance, pods[i].Name) {
			continue
		}
		for _, status := range slices.Concat(pods[i].Status.InitContainerStatuses, pods[i].Status.ContainerStatuses) {
			if running := status.State.Running; running != nil && matches(request.Container, status.Name) {
				times = append(times, running.StartedAt.Time)
			}
		}
	}
	return times
}
