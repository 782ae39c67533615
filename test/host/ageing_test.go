package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestUpOutlivesItsCertificatesAndItsHistory(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--certificate-lifetime=20s", "--etcd-compaction-interval=1s")
		s.UseOwnCertificate(t)
		first := exportedClient(t, s)
		ns := s.Namespace(t)
		ns.ApplyStore("store", 1)
		before := ns.AwaitPod("store-0", cluster.Ready)

		expectHistoryToBeDropped(t, s, ns)

		ns.Eventually("the first kubeconfig to expire", func(context.Context) error {
			if _, err := first.Discovery().ServerVersion(); !apierrors.IsUnauthorized(err) {
				return fmt.Errorf("using it gives %v", err)
			}
			return nil
		})
		_, err := exportedClient(t, s).Discovery().ServerVersion()
		check(t, err)
		// These need the controller manager, operator, provisioner, scheduler and node, and the API server's way to the node.
		later := s.Namespace(t)
		later.ApplyStore("store", 1)
		later.Eventually("logs and exec", func(ctx context.Context) error {
			_, logsErr := later.TryLogs(ctx, "store-0", corev1.PodLogOptions{})
			_, execErr := later.TryExec(ctx, "store-0", "main", "true")
			return errors.Join(logsErr, execErr) // A renewal may end either.
		})
		if after := ns.AwaitPod("store-0", cluster.Ready); after.ResourceVersion != before.ResourceVersion {
			t.Errorf("the pod changed (-before +after):\n%s", cmp.Diff(before.Status, after.Status))
		}
	})
}

// exportedClient uses the data directory's kubeconfig as it is now.
func exportedClient(t *testing.T, s *cluster.Standalone) kubernetes.Interface {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(s.DataDir, "kubeconfig"))
	check(t, err)
	clientset, err := kubernetes.NewForConfig(config)
	check(t, err)
	return clientset
}

func expectHistoryToBeDropped(t *testing.T, s *cluster.Standalone, ns *cluster.Namespace) {
	const bursts, writesPerBurst, size = 10, 5, 512 << 10
	// The data directory's name does not fit in a URL.
	run, err := os.Open(filepath.Join(s.DataDir, "run"))
	check(t, err)
	defer func() { check(t, run.Close()) }()
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{fmt.Sprintf("unix:///proc/self/fd/%d/etcd.sock", run.Fd())}, Logger: zap.NewNop()})
	check(t, err)
	defer func() { check(t, etcd.Close()) }()
	status := func() *clientv3.StatusResponse {
		status, err := etcd.Status(t.Context(), etcd.Endpoints()[0])
		check(t, err)
		return status
	}

	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "churn"}}
	check(t, ns.Client().Create(t.Context(), object))
	initial := status().DbSize
	for burst := range bursts {
		for write := range writesPerBurst {
			object.Data = map[string]string{"filler": strings.Repeat("x", size), "turn": fmt.Sprint(burst, write)}
			check(t, ns.Client().Update(t.Context(), object))
		}
		revision := status().Header.Revision
		s.Eventually(t, "history to be dropped", func(ctx context.Context) error {
			if _, err := etcd.Get(ctx, "any", clientv3.WithRev(revision-1)); !errors.Is(err, rpctypes.ErrCompacted) {
				return fmt.Errorf("reading revision %d gives %v", revision-1, err)
			}
			return nil
		})
	}
	grown, written := status().DbSize-initial, int64(bursts*writesPerBurst*size)
	t.Logf("the store grew by %d bytes for %d written", grown, written)
	if grown > written/2 {
		t.Error("that is more than half")
	}
}
