package rollout

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

const unprobed = `{replicas: 4, probes: null, volumes: null, rollout: {drainSeconds: 0}, grants: [{name: g, secret: s, mountPath: /g}]}`

// waits gives the cluster every turn that it can use before the clock moves by a second, until
// every main container is new. It tells of each restart after the first whether it had to wait.
func (w *world) waits() (waited []bool) {
	w.t.Helper()
	main := func(pod *corev1.Pod) string { return pod.Status.ContainerStatuses[0].ContainerID }
	old := map[string]string{}
	for _, pod := range all[corev1.Pod](w) {
		old[pod.Name] = main(pod)
	}
	var last time.Time
	operate := w.watch()
	for deadline := w.now.Add(time.Minute); len(old) > 0; w.now = w.now.Add(time.Second) {
		if w.now.After(deadline) {
			w.t.Fatalf("%v never restart: %s", old, w)
		}
		for range 100 {
			operate()
			w.Sync()
			for name, id := range old {
				if main(w.pod(name)) == id {
					continue
				}
				if delete(old, name); !last.IsZero() {
					waited = append(waited, w.now.After(last))
				}
				last = w.now
			}
		}
	}
	return waited
}

func TestWithoutAProbeOnlyARevisionsFirstInstanceIsWaitedFor(t *testing.T) {
	each := []bool{true, true, true}
	for name, c := range map[string]struct {
		start, edit, content string
		want                 []bool
	}{
		"a new image":                      {`{}`, `{image: "app:2"}`, "old", []bool{true, false, false}},
		"a new image on volumes":           {`{volumes: [{name: data, size: 1Gi, mountPath: /data}]}`, `{image: "app:2"}`, "old", each},
		"a new image with minReadySeconds": {`{}`, `{sidecars: [{name: side, image: "side:2", memory: 1Mi, cpu: 1m}], image: "app:2", rollout: {minReadySeconds: 1}}`, "old", each},
		"a new image with new content":     {`{}`, `{image: "app:2"}`, "new", each},
		"new content":                      {`{}`, `{}`, "new", each},
		"a restart":                        {`{}`, `{restarts: [{at: "2030-01-01T01:00:00Z"}]}`, "old", each},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.setSource("s", "old")
			w.edit(unprobed)
			w.edit(c.start)
			w.settle()
			w.now = time.Date(2030, 1, 1, 2, 0, 0, 0, time.UTC)
			w.setSource("s", c.content)
			w.edit(c.edit)
			if diff := cmp.Diff(c.want, w.waits()); diff != "" {
				t.Errorf("the restarts that waited (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAnInstanceThatCrashesHaltsARevisionThatWorksInAnother(t *testing.T) {
	w := newWorld(t)
	w.setSource("s", "old")
	w.edit(unprobed)
	w.settle()
	old := w.pod("w-2").Status.ContainerStatuses[0].ContainerID
	w.edit(`{image: "app:2"}`)
	for turn := 0; w.pod("w-2").Status.ContainerStatuses[0].ContainerID == old; turn++ {
		if turn > 100 {
			t.Fatalf("w-2 never restarts: %s", w)
		}
		w.run(time.Millisecond)
	}
	w.crash("w-2", "main")
	if w.run(10 * time.Second); w.pod("w-1").Spec.Containers[0].Image != "app:1" {
		t.Errorf("the revision has spread: %s", w)
	}
}
