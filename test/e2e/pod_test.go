package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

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
