package workload

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// generation identifies one run of a container.
type generation struct {
	pod       types.UID
	container string
}

// containers maps "pod/container" to what runs there now.
func (f *fixture) containers() map[string]generation {
	f.t.Helper()
	var pods corev1.PodList
	f.check(f.Client().List(f.t.Context(), &pods))
	all := map[string]generation{}
	for _, pod := range pods.Items {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			all[pod.Name+"/"+status.Name] = generation{pod.UID, status.ContainerID}
		}
	}
	return all
}

// wantRestarted checks all that was disturbed since before: "pod/container" for a restart in place, "pod" for a new pod.
func (f *fixture) wantRestarted(before map[string]generation, want ...string) {
	f.t.Helper()
	var got []string
	now := f.containers()
	for name, old := range before {
		if now[name].pod != old.pod {
			got = append(got, path.Dir(name))
		} else if now[name].container != old.container {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		f.t.Errorf("disturbed %q, want %q", got, want)
	}
}
