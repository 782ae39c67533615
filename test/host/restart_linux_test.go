package host

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestTheKubernetesServiceFollowsTheAPIsPort(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		s.Stop(t)
		s.Up(t, "--api-port=6444")
		slice, err := s.Kube.DiscoveryV1().EndpointSlices("default").Get(t.Context(), "kubernetes", metav1.GetOptions{})
		check(t, err)
		if len(slice.Ports) != 1 || *slice.Ports[0].Port != 6444 {
			t.Errorf("the Service leads to %v", slice)
		}
		service, err := s.Kube.CoreV1().Services("default").Get(t.Context(), "kubernetes", metav1.GetOptions{})
		check(t, err)
		connection, err := (&net.Dialer{Timeout: cluster.Timeout}).DialContext(t.Context(), "tcp", service.Spec.ClusterIP+":443")
		if err == nil {
			err = connection.Close()
		}
		if err != nil {
			t.Error(err)
		}
		log, err := os.ReadFile(filepath.Join(s.DataDir, "logs", "podstead.log"))
		check(t, err)
		for line := range strings.Lines(string(log)) {
			if strings.HasPrefix(line, "E") && strings.Contains(line, "endpoints") && strings.Contains(line, "kubernetes service") {
				t.Errorf("the log has %s", line)
			}
		}
	})
}

// Pods start before the controllers do, so EndpointSlices and DNS still have the addresses from before.
func TestPodsRestoredFromAKillAmidABurstGetNoAddressOfAnother(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		const settled, burst = 3, 8
		f := newFixture(t, s)
		name := func(i int) string { return fmt.Sprint("pod-", i) }
		former := map[string]string{}
		for i := range settled {
			f.create(name(i), corev1.RestartPolicyAlways)
			former[f.ns.AwaitPod(name(i), cluster.Ready).Status.PodIP] = name(i)
		}
		acknowledged := writeWhile(t, f.ns, func() {
			for i := range burst {
				f.create(name(settled+i), corev1.RestartPolicyAlways)
			}
			s.Kill(t)
		})

		file := filepath.Join(t.TempDir(), "snapshot")
		s.Run(t, cluster.Binary(t), "snapshot", "save", file, "--data-dir", s.DataDir)
		s.Down(t)
		s.DataDir += "-restored"
		s.Run(t, cluster.Binary(t), "snapshot", "restore", file, "--data-dir", s.DataDir)
		check(t, os.RemoveAll(f.journal))
		check(t, os.Mkdir(f.journal, 0o755))
		s.Up(t)

		for i := range acknowledged {
			check(t, f.ns.Get(t.Context(), fmt.Sprint("write-", i), &corev1.ConfigMap{}))
		}
		for i := range settled + burst {
			// Until the node has reported, a pod's status is the snapshot's.
			f.ns.Eventually(name(i)+" to serve", func(ctx context.Context) error {
				_, err := f.ns.TryExec(ctx, name(i), "main", "true")
				return err
			})
			address := strings.TrimSpace(f.ns.Exec(name(i), "main", "hostname", "-i"))
			f.ns.AwaitPod(name(i), func(pod *corev1.Pod) error {
				if pod.Status.PodIP != address {
					return fmt.Errorf("it shows %s, and has %s", pod.Status.PodIP, address)
				}
				return cluster.Ready(pod)
			})
			f.expectRuns(name(i), "init main")
			if owner, taken := former[address]; taken {
				t.Errorf("%s has %s, where clients expect the old %s", name(i), address, owner)
			}
		}
	})
}
