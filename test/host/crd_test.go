package host

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/shared/manifests"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestDeletingTheCRDKeepsTheData(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		ns := s.Namespace(t)
		ns.ApplyStore("store", 1)
		ns.Store("store-0", "outlives the CRD")

		s.Run(t, cluster.Binary(t), "kubectl", "delete", "crd", "workloads.podstead.dev")
		ns.AwaitPods()
		var claim corev1.PersistentVolumeClaim
		check(t, ns.Get(t.Context(), "data-store-0", &claim))
		if claim.DeletionTimestamp != nil {
			t.Fatal("the claim is being deleted")
		}

		crds := filepath.Join(t.TempDir(), "crds.yaml")
		check(t, os.WriteFile(crds, manifests.CRDYAML(), 0o600))
		s.Run(t, cluster.Binary(t), "kubectl", "apply", "--filename", crds)
		ns.Eventually("Workloads to be served again", func(ctx context.Context) error {
			return s.Kube.Discovery().RESTClient().Get().AbsPath("/apis/podstead.dev/v1alpha1/workloads").Do(ctx).Error()
		})
		ns.ApplyStore("store", 1)
		if got := ns.Stored("store-0"); got != "outlives the CRD" {
			t.Errorf("the volume holds %q", got)
		}
	})
}
