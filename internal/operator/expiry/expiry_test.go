package expiry

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func podOf(t *testing.T, text string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(text), pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

// Each step is a pass of a new operator, which knows only what the pod records.
func TestAPodIsAnnotatedOnlyForAChangeSinceItStarted(t *testing.T) {
	pod := podOf(t, `{}`)
	for _, step := range []struct {
		what, key, digest string
		started, marked   bool
	}{
		{"it waits for its Secret", "k", "", false, false},
		{"the Secret is made", "k", "first", false, false},
		{"it starts", "k", "first", true, false},
		{"the Secret changes", "k", "second", true, true},
		{"the change is taken back", "k", "first", true, false},
		{"the Secret is deleted", "k", "", true, false},
		{"it is made again, changed", "k", "third", true, true},
		{"the key of the digests is lost", "other", "fourth", true, false},
	} {
		if step.started {
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{ContainerID: "id"}}
		}
		if err := judge(pod, consumed{Key: step.key, Digests: map[string]string{"Secret/s": step.digest}}, time.Now()); err != nil {
			t.Fatal(err)
		}
		if _, marked := pod.Annotations[sourcesChanged]; marked != step.marked {
			t.Errorf("when %s, marked is %t", step.what, marked)
		}
	}
}

func TestAServingPodWaitsForTheRestOfItsOwnersPods(t *testing.T) {
	const ready = `status: {conditions: [{type: Ready, status: "True"}]}`
	a, b := *podOf(t, `{metadata: {name: a, uid: a}, `+ready+`}`), *podOf(t, `{metadata: {name: b, uid: b}, `+ready+`}`)
	for name, c := range map[string]struct {
		family []corev1.Pod
		last   eviction
		want   string
	}{
		"all are ready":                          {[]corev1.Pod{a, b}, eviction{}, ""},
		"one is starting":                        {[]corev1.Pod{a, *podOf(t, `{metadata: {name: c}}`)}, eviction{}, "pod c"},
		"one has ended":                          {[]corev1.Pod{a, *podOf(t, `{status: {phase: Failed}}`)}, eviction{}, ""},
		"the cache does not show the last going": {[]corev1.Pod{a, b}, eviction{pod: "b", size: 2}, "pod b"},
		"the last has no successor yet":          {[]corev1.Pod{a}, eviction{pod: "b", size: 2}, "its owner"},
	} {
		if got := awaited(c.family, c.last); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: waits for %q, want %q", name, got, c.want)
		}
	}
}

func TestAnOwnerMustReplaceEveryEvictedPod(t *testing.T) {
	const ready = `status: {conditions: [{type: Ready, status: "True"}]}`
	a, b := *podOf(t, `{metadata: {name: a, uid: a}, `+ready+`}`), *podOf(t, `{metadata: {name: b, uid: b}, `+ready+`}`)
	unready, going := *podOf(t, `{metadata: {name: c, uid: c}}`), *podOf(t, `{metadata: {name: d, uid: d, deletionTimestamp: "2030-01-01T00:00:00Z"}}`)

	last := eviction{}.then(&unready, []corev1.Pod{a, b, unready, going}, time.Now())
	if got := awaited([]corev1.Pod{a, b}, last); got == "" {
		t.Error("nothing waits for the successor of a pod that was not ready")
	}
	if got := awaited([]corev1.Pod{a, b, a}, last); got == "" {
		t.Error("a pod that is older than the eviction passes for the successor")
	}
	successor := a
	successor.CreationTimestamp.Time = time.Now().Truncate(time.Second)
	if got := awaited([]corev1.Pod{a, b, successor}, last); got != "" {
		t.Errorf("with three pods again, it waits for %s", got)
	}
	last = last.then(&unready, []corev1.Pod{a, unready}, last.at)
	if got := awaited([]corev1.Pod{a, successor}, last); got == "" {
		t.Error("a second eviction makes it forget the first")
	}
}

func TestOfAStrangersPodLittleIsCached(t *testing.T) {
	kept := podOf(t, `{metadata: {name: p, labels: {a: b}, annotations: {big: text, podstead.dev/expires-at.x: soon}},
		spec: {containers: [{name: c}]}, status: {phase: Running, podIP: 192.0.2.1, conditions: [{type: PodScheduled}, {type: Ready}]}}`)
	KeepEssentials(kept)
	want := podOf(t, `{metadata: {name: p, annotations: {podstead.dev/expires-at.x: soon}}, status: {phase: Running, conditions: [{type: Ready}]}}`)
	if diff := cmp.Diff(want, kept); diff != "" {
		t.Error(diff)
	}
}
