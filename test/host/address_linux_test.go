package host

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/podstead/podstead/internal/standalone/restart"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestUpFollowsTheHostsAddress(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		const moved = "10.98.0.7"
		file := filepath.Join(t.TempDir(), "menu.yaml")
		check(t, os.WriteFile(file, []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: menu}}"), 0o600))
		// Nothing listens there, so the API server must know not to use it for the new address either.
		check(t, os.Setenv("HTTPS_PROXY", "http://127.0.0.1:1"))
		began := time.Now()
		s.Up(t, "--api-port=0", "-f", file)
		expectLoopbackCertificateToOutlastARun(t, s, began)
		ns := s.Namespace(t)
		ns.ApplyStore("store", 1)
		before := ns.AwaitPod("store-0", cluster.Ready)
		s.Run(t, cluster.Binary(t), "kubectl", "-n", ns.Name, "patch", "workload/store", "--type=merge", "-p", `{"spec": {"service": {"type": "LoadBalancer"}}}`)
		ns.Store("store-0", "kept")
		awaitLoadBalancer(ns, "store", isolate.Address)
		menus := s.Kube.CoreV1().ConfigMaps("default")
		check(t, menus.Delete(t.Context(), "menu", metav1.DeleteOptions{}))

		s.Run(t, "ip", "address", "add", "10.244.0.200/28", "dev", "uplink")
		s.Run(t, "ip", "address", "flush", "dev", "uplink", "to", isolate.Address)
		s.Run(t, "ip", "route", "replace", "default", "via", "10.244.0.201", "dev", "uplink")
		ns.Eventually("up to say that the new network is in the pods' range", func(context.Context) error {
			if log := s.Process.Log(); !strings.Contains(log, "cannot restart yet: --pod-cidr") {
				return errors.New(log)
			}
			return nil
		})

		s.Run(t, "ip", "address", "flush", "dev", "uplink")
		s.Run(t, "ip", "address", "add", moved+"/24", "dev", "uplink")
		s.Run(t, "ip", "route", "add", "default", "via", "10.98.0.254")

		after := ns.AwaitPod("store-0", func(pod *corev1.Pod) error {
			if pod.Status.HostIP != moved {
				return fmt.Errorf("its host is %s", pod.Status.HostIP)
			}
			return cluster.Ready(pod)
		})
		awaitLoadBalancer(ns, "store", moved)
		ns.Eventually("kubectl top", func(ctx context.Context) error {
			_, err := cluster.Output(s.Command(ctx, cluster.Binary(t), "kubectl", "top", "pod", "store-0", "-n", ns.Name))
			return err
		})
		ns.Eventually("logs and exec", func(ctx context.Context) error {
			_, logsErr := ns.TryLogs(ctx, "store-0", corev1.PodLogOptions{})
			_, execErr := ns.TryExec(ctx, "store-0", "main", "true")
			return errors.Join(logsErr, execErr)
		})
		if was, is := cluster.ContainerStatus(before, "main"), cluster.ContainerStatus(after, "main"); was.ContainerID != is.ContainerID {
			t.Errorf("the container was %s, and is %s", was.ContainerID, is.ContainerID)
		}
		ns.Eventually("up to say that it has restarted", func(context.Context) error {
			if log := s.Process.Log(); !strings.Contains(log, "from "+isolate.Address+" to "+moved) || !strings.Contains(log, "has restarted") {
				return errors.New(log)
			}
			return nil
		})
		if _, err := menus.Get(t.Context(), "menu", metav1.GetOptions{}); err == nil {
			t.Error("the file was applied again")
		}
		s.Stop(t)

		output, err := cluster.Output(s.Command(t.Context(), cluster.Binary(t), "up", "--no-node", "--data-dir", s.DataDir))
		if err == nil || !strings.Contains(output+err.Error(), "has the node "+isolate.Hostname) {
			t.Errorf("--no-node on a directory with a node: %s (%v)", output, err)
		}
	})
}

// expectLoopbackCertificateToOutlastARun holds the times of a restart to the certificate that Kubernetes really makes.
func expectLoopbackCertificateToOutlastARun(t *testing.T, s *cluster.Standalone, began time.Time) {
	config, err := clientcmd.BuildConfigFromFlags("", s.Kubeconfig)
	check(t, err)
	dialer := tls.Dialer{Config: &tls.Config{ServerName: "apiserver-loopback-client", InsecureSkipVerify: true}}
	connection, err := dialer.DialContext(t.Context(), "tcp", strings.TrimPrefix(config.Host, "https://"))
	check(t, err)
	defer func() { check(t, connection.Close()) }()
	certificate := connection.(*tls.Conn).ConnectionState().PeerCertificates[0]
	if certificate.NotBefore.After(began.Add(-restart.ClockSlack)) || certificate.NotAfter.Before(time.Now().Add(restart.RenewAfter)) {
		t.Errorf("%s is valid from %s to %s", certificate.Subject, certificate.NotBefore, certificate.NotAfter)
	}
}

// awaitLoadBalancer waits until the Service of an ApplyStore has the address, and answers there.
func awaitLoadBalancer(ns *cluster.Namespace, name, address string) {
	ns.Eventually("the Service to answer at "+address, func(ctx context.Context) error {
		var service corev1.Service
		if err := ns.Get(ctx, name, &service); err != nil {
			return err
		}
		if ingress := service.Status.LoadBalancer.Ingress; len(ingress) != 1 || ingress[0].IP != address {
			return fmt.Errorf("its status is %v", service.Status)
		}
		_, err := cluster.Fetch(ctx, address, 8080, "/value")
		return err
	})
}
