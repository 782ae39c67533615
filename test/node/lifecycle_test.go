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

	"github.com/podstead/podstead/internal/testenv/cluster"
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

func TestHooksAndSidecarsKeepTheirOrder(t *testing.T) {
	ns, image := begin(t)
	dir := t.TempDir()
	ns.Apply(pod("p")+`
  volumes: [{name: j, hostPath: {path: %[2]q}}]
  initContainers:
  - name: sidecar
    image: %[1]s
    restartPolicy: Always
    command: [sh, -c, "trap 'echo sidecar-stop >>/j/journal; exit' TERM; sleep 0.3; echo sidecar >>/j/journal; sleep inf & wait"]
    startupProbe: {exec: {command: [test, -s, /j/journal]}, periodSeconds: 600, timeoutSeconds: 30}
    volumeMounts: [{name: j, mountPath: /j}]
  containers:
  - name: main
    image: %[1]s
    command: [sh, -c, "trap 'sleep 0.3; echo main-stop >>/j/journal; exit' TERM; echo main >>/j/journal; sleep inf & wait"]
    lifecycle:
      postStart: {exec: {command: [sh, -c, "until grep -q main /j/journal; do sleep 0.1; done; echo postStart >>/j/journal"]}}
      preStop: {exec: {command: [sh, -c, "sleep 0.3; echo preStop >>/j/journal"]}}
    volumeMounts: [{name: j, mountPath: /j}]
`, image, dir)
	ns.AwaitPod("p", cluster.Ready)
	ns.Delete("p", &corev1.Pod{})
	equal(t, "the order", readJournal(t, dir), "sidecar main postStart preStop main-stop sidecar-stop")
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

func TestEachContainerWaitsForItsOwnReason(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  containers:
  - {name: unpullable, image: %[1]s-absent, command: %[2]s}
  - {name: never, image: %[1]s-absent, imagePullPolicy: Never}
  - {name: misnamed, image: "Not:A:Name"}
  - {name: root, image: %[1]q, securityContext: {runAsNonRoot: true}}
  - {name: secretless, image: %[1]q, command: %[2]s, envFrom: [{secretRef: {name: late}}]}
  - {name: hooked, image: %[1]q, command: %[2]s, lifecycle: {postStart: {exec: {command: [sleep, inf]}}}}
  - {name: crashing, image: %[1]q, command: ["false"]}
  - {name: fine, image: %[1]q, command: %[2]s}
`, image, cluster.Idle)
	ns.AwaitPod("p", runningAfter("fine", 0))
	for container, reason := range map[string]string{
		"unpullable": "ImagePullBackOff", "never": "ErrImageNeverPull", "misnamed": "InvalidImageName", "hooked": "ContainerCreating",
		"root": "CreateContainerConfigError", "secretless": "CreateContainerConfigError", "crashing": "CrashLoopBackOff",
	} {
		ns.AwaitPod("p", waiting(container, reason))
	}
	p := ns.AwaitPod("p", waiting("root", "CreateContainerConfigError"))
	if message := cluster.ContainerStatus(p, "root").State.Waiting.Message; !strings.HasPrefix(message, "container has runAsNonRoot and image will run as root") {
		t.Errorf("the root container's message is %q", message)
	}

	ns.Apply("{apiVersion: v1, kind: Secret, metadata: {name: late}}")
	setImage(t, ns, p, "unpullable", image)
	ns.AwaitPod("p", runningAfter("unpullable", 0))
	ns.AwaitPod("p", runningAfter("secretless", 0))
	ns.Delete("p", &corev1.Pod{})
}

func TestAFailedLivenessProbeRestartsTheContainer(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  containers:
  - name: main
    image: %s
    command: [sh, -c, "trap exit TERM; echo ok >/tmp/alive; httpd -f -p 80 -h /tmp & wait"]
    startupProbe: {tcpSocket: {port: 80}, periodSeconds: 600}
    livenessProbe: {httpGet: {port: 80, path: /alive}, periodSeconds: 1, failureThreshold: 1, timeoutSeconds: 30}
`, image)
	ns.AwaitPod("p", cluster.Ready)
	ns.AwaitPod("p", runningAfter("main", 0))
	// The restart may cut the command short.
	_, _ = ns.TryExec(t.Context(), "p", "main", "rm", "/tmp/alive")
	ns.AwaitPod("p", runningAfter("main", 1))
}

func TestAFinishedPodKeepsItsLastWords(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  restartPolicy: Never
  hostname: h
  subdomain: s
  volumes: [{name: v, emptyDir: {}}]
  initContainers:
  - {name: init, image: %[1]q, command: [sh, -c, "echo \"WORD='bye'\" >/v/env"], volumeMounts: [{name: v, mountPath: /v}]}
  - {name: sidecar, image: %[1]q, restartPolicy: Always, command: [sh, -c, "trap exit TERM; touch /v/up; sleep inf & wait"], volumeMounts: [{name: v, mountPath: /v}], startupProbe: {exec: {command: [test, -e, /v/up]}, timeoutSeconds: 30}}
  containers:
  - name: file
    image: %[1]q
    securityContext: {runAsUser: 1000, readOnlyRootFilesystem: true}
    env:
    - {name: WORD, valueFrom: {fileKeyRef: {volumeName: v, path: env, key: WORD}}}
    - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    command: [sh, -c, "echo -n $(WORD) $(IP) $(hostname -f) >/dev/termination-log"]
  - {name: log, image: %[1]q, terminationMessagePolicy: FallbackToLogsOnError, command: [sh, -c, "echo broken; exit 3"]}
  - {name: absent, image: %[1]q, command: [no-such-program]}
`, image)
	p := ns.AwaitPod("p", cluster.InPhase(corev1.PodFailed))
	ended := func(name string) corev1.ContainerStateTerminated {
		return *cluster.ContainerStatus(p, name).State.Terminated
	}
	equal(t, "the message from a file", ended("file").Message, fmt.Sprintf("bye %s h.s.%s.svc.cluster.local", p.Status.PodIP, ns.Name))
	equal(t, "the message from a log", ended("log").Message, "broken\n")
	equal(t, "the exit code", ended("log").ExitCode, 3)
	equal(t, "the missing program", ended("absent").Reason, "StartError")
	ns.AwaitLog("p", "log", "broken")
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

func TestAPodWaitsForTheNamesakeThatWasForcedOut(t *testing.T) {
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
