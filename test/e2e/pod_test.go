package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/exec"

	"github.com/podstead/podstead/internal/testenv/cluster"
	"github.com/podstead/podstead/internal/testenv/images"
)

func TestInitContainersRunInOrderAndVolumesAreFilled(t *testing.T) {
	ns, busybox := begin(t)
	ns.Apply(`
apiVersion: v1
kind: Secret
metadata: {name: source}
stringData: {key: from a Secret}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: source}
data: {key: from a ConfigMap}
---
apiVersion: v1
kind: Pod
metadata: {name: reader, labels: {colour: green}}
spec:
  restartPolicy: Never
  initContainers:
    - {name: first, image: %[1]s, command: [sh, -c, "sleep 0.5; echo first >>/work/order"], volumeMounts: [{name: work, mountPath: /work}]}
    - {name: second, image: %[1]s, command: [sh, -c, "echo second >>/work/order"], volumeMounts: [{name: work, mountPath: /work}]}
  containers:
    - name: main
      image: %[1]s
      command: [awk, "1", /work/order, /secret/key, /config/key, /downward/colour, /projected/a, /projected/b]
      volumeMounts:
        - {name: work, mountPath: /work}
        - {name: secret, mountPath: /secret}
        - {name: config, mountPath: /config}
        - {name: downward, mountPath: /downward}
        - {name: projected, mountPath: /projected}
  volumes:
    - {name: work, emptyDir: {}}
    - {name: secret, secret: {secretName: source}}
    - {name: config, configMap: {name: source}}
    - name: downward
      downwardAPI: {items: [{path: colour, fieldRef: {fieldPath: "metadata.labels['colour']"}}]}
    - name: projected
      projected:
        sources:
          - configMap: {name: source, items: [{key: key, path: a}]}
          - downwardAPI: {items: [{path: b, fieldRef: {fieldPath: metadata.name}}]}
`, busybox)
	ns.AwaitPod("reader", cluster.InPhase(corev1.PodSucceeded))
	expect(t, "what it read", ns.Logs("reader", "main"), "first\nsecond\nfrom a Secret\nfrom a ConfigMap\ngreen\nfrom a ConfigMap\nreader\n")
}

func TestACrashedContainerRestartsAndKeepsItsLastExit(t *testing.T) {
	ns, busybox := begin(t)
	ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: flaky}
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: main
      image: %s
      command: [sh, -c, "test -e /work/crash && echo recovered && exec sleep inf; until test -e /work/crash; do sleep 0.1; done; sleep 1; echo crashing; exit 7"]
      volumeMounts: [{name: work, mountPath: /work}]
  volumes: [{name: work, emptyDir: {}}]
`, busybox)
	// A stock kubelet can lose the record of a container that ends before it was seen running.
	ns.AwaitPod("flaky", cluster.Ready)
	ns.Exec("flaky", "main", "touch", "/work/crash")
	pod := ns.AwaitPod("flaky", func(pod *corev1.Pod) error {
		if status := cluster.ContainerStatus(pod, "main"); status.LastTerminationState.Terminated == nil || status.State.Running == nil {
			return errors.New("it has not restarted")
		}
		return nil
	})
	status := cluster.ContainerStatus(pod, "main")
	expect(t, "restarts", status.RestartCount, 1)
	expect(t, "the last exit code", status.LastTerminationState.Terminated.ExitCode, 7)
	ns.AwaitLog("flaky", "main", "recovered")
	expect(t, "the previous log", kubectl(t, ns, "logs", "flaky", "--previous"), "crashing")

	_, err := ns.TryExec(t.Context(), "flaky", "main", "sh", "-c", "exit 3")
	if exit, ok := errors.AsType[exec.CodeExitError](err); !ok || exit.Code != 3 {
		t.Errorf("exec of a command that exits with 3: %v", err)
	}
}

func TestAContainerPastItsMemoryLimitIsKilled(t *testing.T) {
	ns, busybox := begin(t)
	ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: greedy}
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: %s
      command: [sh, -c, "sleep 1; exec dd if=/dev/zero of=/dev/null bs=200M count=1"]
      resources: {limits: {memory: 32Mi, cpu: 500m}}
`, busybox)
	end := cluster.ContainerStatus(ns.AwaitPod("greedy", cluster.InPhase(corev1.PodFailed)), "main").State.Terminated
	expect(t, "the reason", end.Reason, "OOMKilled")
	expect(t, "the exit code", end.ExitCode, 137)
}

func TestReadinessFollowsTheProbe(t *testing.T) {
	ns, busybox := begin(t)
	ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: main
      image: %s
      command: [httpd, -f, -p, "8080", -h, /tmp]
      readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 1, timeoutSeconds: 10, failureThreshold: 1}
`, busybox)
	unready := func(pod *corev1.Pod) error {
		if cluster.Ready(pod) == nil {
			return errors.New("it is ready")
		}
		return cluster.InPhase(corev1.PodRunning)(pod)
	}
	pod := ns.AwaitPod("web", unready)
	ns.Cluster.Consistently(t, "being unready while the probe fails", 2*time.Second, func(ctx context.Context) error {
		return errors.Join(ns.Get(ctx, "web", pod), unready(pod))
	})
	ns.Exec("web", "main", "touch", "/tmp/ready")
	ns.AwaitPod("web", cluster.Ready)
	ns.Exec("web", "main", "rm", "/tmp/ready")
	ns.AwaitPod("web", unready)
}

func TestPodsHaveTheirOwnAddressesAndReachEachOther(t *testing.T) {
	ns, _ := begin(t)
	ns.ApplyStore("store", 2)
	ns.Store("store-0", "zero")
	ns.Store("store-1", "one")
	address := ns.AwaitPod("store-1", cluster.Ready).Status.PodIP
	expect(t, "the neighbour's answer", ns.Exec("store-0", "main", "wget", "-qO-", "http://"+address+":8080/value"), "one")
	expect(t, "the answer on loopback", ns.Exec("store-0", "main", "wget", "-qO-", "http://127.0.0.1:8080/value"), "zero")
}

func TestAPrivateImageNeedsItsPullSecret(t *testing.T) {
	ns, _ := begin(t)
	registry := images.NewPrivateRegistry(t, "reader", "let-me-in")
	image := registry.Push(t, "private:1", images.Busybox(t, images.Layer(t, images.File{Path: "/note", Content: ns.Name})))
	const pod = `
apiVersion: v1
kind: Pod
metadata: {name: %s}
spec:
  restartPolicy: Never
  imagePullSecrets: %s
  containers: [{name: main, image: %q, command: [cat, /note]}]
`
	ns.Apply(pod, "without", "[]", image)
	ns.AwaitPod("without", func(pod *corev1.Pod) error {
		waiting := cluster.ContainerStatus(pod, "main").State.Waiting
		if waiting == nil || !strings.Contains(waiting.Reason, "ImagePull") {
			return fmt.Errorf("its pull has not failed: waiting is %v", waiting)
		}
		return nil
	})

	kubectl(t, ns, "create", "secret", "docker-registry", "login",
		"--docker-server", registry.Host, "--docker-username", "reader", "--docker-password", "let-me-in")
	ns.Apply(pod, "with", "[{name: login}]", image)
	ns.AwaitPod("with", cluster.InPhase(corev1.PodSucceeded))
	expect(t, "the image's file", strings.TrimSpace(ns.Logs("with", "main")), ns.Name)
}
