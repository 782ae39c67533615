package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// refused waits for a pod to fail, and checks why.
func refused(t *testing.T, ns *cluster.Namespace, name, reason, detail string) *corev1.Pod {
	t.Helper()
	p := ns.AwaitPod(name, cluster.InPhase(corev1.PodFailed))
	if p.Status.Reason != reason || !strings.Contains(p.Status.Message, detail) {
		t.Errorf("pod %s failed with %s: %s; want %s and %q", name, p.Status.Reason, p.Status.Message, reason, detail)
	}
	return p
}

// filesOf lists the files in a data directory that are named after a pod.
func filesOf(p *corev1.Pod, dataDir string) (files []string) {
	_ = filepath.WalkDir(filepath.Join(dataDir, "node"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.Contains(entry.Name(), string(p.UID)) {
			files = append(files, path)
		}
		return nil
	})
	return files
}

func TestAdmissionOnASmallNode(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--max-pods=2", "--allowed-unsafe-sysctls=net.core.*")
		ns, image := s.Namespace(t), s.Busybox(t, "1")
		var pulls atomic.Int32
		registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			pulls.Add(1)
			http.NotFound(w, r)
		}))
		defer registry.Close()
		watched, made := strings.TrimPrefix(registry.URL, "http://")+"/image", filepath.Join(t.TempDir(), "made")
		place := func(name, image, ofPod, ofContainer string) {
			t.Helper()
			ns.Apply(pod(name)+` {nodeName: %s, containers: [{name: main, image: %q, command: %s, %s}], %s}`,
				cluster.NodeName, image, cluster.Idle, ofContainer, ofPod)
		}
		const takesPort = `ports: [{containerPort: 80, hostPort: 8080}]`
		const unsafeSysctl = `securityContext: {sysctls: [{name: net.core.somaxconn, value: "777"}]}`
		place("first", image, unsafeSysctl, takesPort)
		first := ns.AwaitPod("first", cluster.Ready)
		equal(t, "the allowed sysctl", ns.Exec("first", "main", "cat", "/proc/sys/net/core/somaxconn"), "777")
		if len(filesOf(first, s.DataDir)) == 0 || len(podCgroup(first)) == 0 {
			t.Fatal("the search for what a pod has spent finds nothing of one that runs")
		}

		ns.Apply(`{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: other}, handler: runsc}`)
		const unsupported = v1alpha1.ReasonUnsupportedPodSpec
		for i, c := range []struct{ ofPod, ofContainer, reason, detail string }{
			{`hostUsers: false`, ``, unsupported, "spec.hostUsers"},
			{`runtimeClassName: other`, ``, unsupported, "spec.runtimeClassName"},
			{`securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}`, ``, "SysctlForbidden", "spec.securityContext.sysctls[0].name"},
			{fmt.Sprintf(`volumes: [{name: a, hostPath: {path: %q}}, {name: b, nfs: {server: s, path: /}}]`, made), ``, unsupported, "spec.volumes[1].nfs"},
			{``, `resources: {requests: {memory: 1Mi}, limits: {memory: 10E}}`, unsupported, "spec.containers[0].resources.limits[memory]"},
			{``, `resources: {limits: {memory: "18446744073709551616"}}`, unsupported, "spec.containers[0].resources.limits[memory]"},
			{``, `resources: {limits: {memory: 8Mi, hugepages-2Mi: 2Mi}}`, unsupported, "spec.containers[0].resources.limits[hugepages-2Mi]"},
			{``, `resources: {requests: {cpu: 100k}}`, "OutOfcpu", "requested: 100k"},
			{``, `resources: {requests: {memory: 1Ei}}`, "OutOfmemory", "requested: 1Ei"},
			{`nodeSelector: {disk: ssd}`, ``, "NodeAffinity", "nodeSelector"},
			{``, takesPort, "NodePorts", "8080/TCP"},
		} {
			name := fmt.Sprint("refused-", i)
			place(name, watched, c.ofPod, c.ofContainer)
			p := refused(t, ns, name, c.reason, c.detail)
			equal(t, name+" spent", fmt.Sprint(p.Status.PodIPs, filesOf(p, s.DataDir), podCgroup(p)), "[] [] map[]")
		}
		equal(t, "requests to the registry", pulls.Load(), 0)
		if found, _ := filepath.Glob(made); found != nil {
			t.Error("a refused pod's hostPath was made")
		}

		// The node must notice a label that is newer than its own last look.
		label := []byte(`{"metadata": {"labels": {"disk": "ssd"}}}`)
		if _, err := s.Kube.CoreV1().Nodes().Patch(t.Context(), cluster.NodeName, types.MergePatchType, label, metav1.PatchOptions{}); err != nil {
			t.Fatal(err)
		}
		place("second", image, `nodeSelector: {disk: ssd}`, ``)
		second := ns.AwaitPod("second", cluster.Ready)
		equal(t, "the address after the first pod's", second.Status.PodIP, nextAddress(first.Status.PodIP))
		place("third", image, ``, ``)
		refused(t, ns, "third", "OutOfpods", "used: 2, capacity: 2")

		// Neither pod would be admitted now.
		s.Kill(t)
		s.Up(t, "--max-pods=1", "--node-labels=disk=hdd")
		place("fourth", image, ``, ``)
		refused(t, ns, "fourth", "OutOfpods", "used: 2, capacity: 1")
		for _, name := range []string{"first", "second"} {
			ns.Exec(name, "main", "true")
			ns.AwaitPod(name, runningAfter("main", 0))
			ns.Delete(name, &corev1.Pod{})
		}
		place("fifth", watched, ``, takesPort)
		ns.Eventually("the pull of a pod that is admitted", func(context.Context) error {
			if pulls.Load() == 0 {
				return errors.New("the registry has had no request")
			}
			return nil
		})
	})
}

func nextAddress(ip string) string { return netip.MustParseAddr(ip).Next().String() }

func TestAdmissionOfAnEphemeralContainerSparesItsPod(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+` {containers: [{name: main, image: %s, command: %s}]}`, image, cluster.Idle)
	p := ns.AwaitPod("p", cluster.Ready)
	patch := fmt.Appendf(nil, `{"spec": {"ephemeralContainers": [{"name": "debug", "image": %q, "securityContext": {"appArmorProfile": {"type": "RuntimeDefault"}}}]}}`, image)
	if err := ns.Client().SubResource("ephemeralcontainers").Patch(t.Context(), p, client.RawPatch(types.StrategicMergePatchType, patch)); err != nil {
		t.Fatal(err)
	}
	ns.AwaitPod("p", func(p *corev1.Pod) error {
		const path = "spec.ephemeralContainers[0].securityContext.appArmorProfile.type"
		if statuses := fmt.Sprint(p.Status.EphemeralContainerStatuses); !strings.Contains(statuses, path) {
			return fmt.Errorf("%s does not name %s", statuses, path)
		}
		return cluster.Ready(p)
	})
}

func TestAdmissionRefusalMakesAWorkloadBackOffAndSayWhy(t *testing.T) {
	ns, image := begin(t)
	pods, err := ns.Cluster.Kube.CoreV1().Pods(ns.Name).Watch(t.Context(), metav1.ListOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer pods.Stop()
	apply := func(volume string) {
		ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: w}
spec: {image: %s, command: %s, memory: 32Mi, cpu: 10m, hardening: {user: 1000}, pod: {extraVolumes: [{name: v, %s}]}}
`, image, cluster.Idle, volume)
	}
	apply(`nfs: {server: s, path: /}`)
	saysWhy := func(ctx context.Context) error {
		var w v1alpha1.Workload
		if err := ns.Get(ctx, "w", &w); err != nil {
			return err
		}
		for _, c := range w.Status.Conditions {
			if c.Reason == v1alpha1.ReasonUnsupportedPodSpec && strings.Contains(c.Message, "].nfs") {
				return nil
			}
		}
		return fmt.Errorf("its conditions are %v", w.Status.Conditions)
	}
	ns.Eventually("the Workload to name the field", saysWhy)

	// Without a back-off, a round takes some tens of milliseconds.
	made := 0
	for end := time.After(4 * time.Second); end != nil; {
		select {
		case event, open := <-pods.ResultChan():
			if !open {
				t.Fatal("the watch ended")
			}
			if event.Type == watch.Added {
				made++
			}
		case <-end:
			end = nil
		}
	}
	if made < 1 || made > 4 {
		t.Errorf("%d pods were made", made)
	}
	ns.Eventually("the Workload to name the field still", saysWhy)
	apply(`emptyDir: {}`)
	ns.AwaitWorkload("w")
}
