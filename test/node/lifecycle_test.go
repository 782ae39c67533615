package node

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
)

func setImage(t *testing.T, ns *cluster.Namespace, p *corev1.Pod, container, image string) {
	t.Helper()
	patch := fmt.Appendf(nil, `{"spec": {"containers": [{"name": %q, "image": %q}]}}`, container, image)
	if err := ns.Client().Patch(t.Context(), p, client.RawPatch(types.StrategicMergePatchType, patch)); err != nil {
		t.Fatal(err)
	}
}

func readJournal(t *testing.T, dir string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "journal"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(text)), " ")
}

func TestRetaggingRestartsOneContainer(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  restartPolicy: Never
  containers: [{name: a, image: %[1]q, command: %[2]s}, {name: b, image: %[1]q, command: %[2]s}]
`, image, `[sh, -c, "trap exit TERM; echo up; sleep inf & wait"]`)
	p := ns.AwaitPod("p", cluster.Ready)
	repository, digest, _ := strings.Cut(cluster.ContainerStatus(p, "a").ImageID, "@")
	for i := int32(1); i <= 3; i++ {
		ns.AwaitLog("p", "a", "up")
		setImage(t, ns, p, "a", fmt.Sprintf("%s:restart-%d@%s", repository, i, digest))
		p = ns.AwaitPod("p", runningAfter("a", i))
	}
	ns.AwaitPod("p", runningAfter("b", 0))
	equal(t, "the observed generation", p.Status.ObservedGeneration, p.Generation)
}

func TestAnUnsupportedVolumeIsRefused(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  volumes: [{name: v, nfs: {server: 127.0.0.1, path: /}}]
  containers: [{name: main, image: %q, volumeMounts: [{name: v, mountPath: /v}]}]
`, image)
	status := ns.AwaitPod("p", cluster.InPhase(corev1.PodFailed)).Status
	if status.Reason != "UnsupportedPodSpec" || !strings.Contains(status.Message, "spec.volumes[0]") || status.PodIP != "" {
		t.Errorf("refused for %q: %q, with address %q", status.Reason, status.Message, status.PodIP)
	}
}

func TestAHookOrAPullHoldsUpOnlyItsContainer(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  containers:
  - {name: unpullable, image: %[1]s-absent, command: %[2]s}
  - {name: hooked, image: %[1]q, command: %[2]s, lifecycle: {postStart: {exec: {command: [sleep, inf]}}}}
  - {name: crashing, image: %[1]q, command: ["false"]}
  - {name: fine, image: %[1]q, command: %[2]s}
`, image, cluster.Idle)
	ns.AwaitPod("p", runningAfter("fine", 0))
	for container, reason := range map[string]string{"unpullable": "ImagePullBackOff", "hooked": "ContainerCreating", "crashing": "CrashLoopBackOff"} {
		ns.AwaitPod("p", waiting(container, reason))
	}
	ns.Delete("p", &corev1.Pod{})
}

func TestAVariableComesFromAnInitContainersFile(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  restartPolicy: Never
  volumes: [{name: v, emptyDir: {}}]
  initContainers: [{name: init, image: %[1]q, command: [sh, -c, "echo \"WORD='bye'\" >/v/env"], volumeMounts: [{name: v, mountPath: /v}]}]
  containers:
  - {name: main, image: %[1]q, command: [echo, $(WORD)], env: [{name: WORD, valueFrom: {fileKeyRef: {volumeName: v, path: env, key: WORD}}}]}
`, image)
	ns.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	equal(t, "the output", ns.Logs("p", "main"), "bye\n")
}

func TestAFullEmptyDirEvictsThePod(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  volumes: [{name: v, emptyDir: {sizeLimit: 64Ki}}]
  containers: [{name: main, image: %q, command: [sh, -c, "head -c 200000 /dev/zero >/v/f; sleep inf"], volumeMounts: [{name: v, mountPath: /v}]}]
`, image)
	equal(t, "the reason", ns.AwaitPod("p", cluster.InPhase(corev1.PodFailed)).Status.Reason, "Evicted")
}

func TestARuleRestartsAllContainers(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  restartPolicy: Never
  volumes: [{name: v, emptyDir: {}}]
  initContainers: [{name: init, image: %[1]q, command: [sh, -c, "echo >>/v/runs"], volumeMounts: [{name: v, mountPath: /v}]}]
  containers:
  - name: main
    image: %[1]q
    command: [sh, -c, "test $(wc -l </v/runs) = 2 || exit 42"]
    volumeMounts: [{name: v, mountPath: /v}]
    restartPolicy: Never
    restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [42]}}]
`, image)
	ns.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
}

func TestAPodWaitsForAForceDeletedPodOfTheSameName(t *testing.T) {
	ns, image := begin(t)
	dir := t.TempDir()
	manifest := pod("p") + `
  volumes: [{name: j, hostPath: {path: %q}}]
  containers:
  - name: main
    image: %s
    command: [sh, -c, "trap 'sleep 1; echo stop >>/j/journal; exit' TERM; echo start >>/j/journal; echo up; sleep inf & wait"]
    volumeMounts: [{name: j, mountPath: /j}]
`
	ns.Apply(manifest, dir, image)
	ns.AwaitLog("p", "main", "up")
	if err := ns.Client().Delete(t.Context(), ns.AwaitPod("p", cluster.Ready), client.GracePeriodSeconds(0)); err != nil {
		t.Fatal(err)
	}
	ns.Apply(manifest, dir, image)
	ns.AwaitPod("p", cluster.Ready)
	ns.AwaitLog("p", "main", "up")
	equal(t, "the order", readJournal(t, dir), "start stop start")
	ns.Delete("p", &corev1.Pod{})
}
