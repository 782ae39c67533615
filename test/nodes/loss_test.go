package nodes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/cluster"
)

// networkVolumes are ones that any node can mount, so nothing but the operator keeps a second pod off a claim.
func (f *fixture) networkVolumes(count int) (spec string) {
	for i := range count {
		dir, err := os.MkdirTemp("", "volume")
		f.check(errors.Join(err, os.Chmod(dir, 0o777)))
		f.Apply(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s-%d},
			spec: {storageClassName: %[1]s, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: %[3]q}}}`, f.Name, i, dir)
	}
	return fmt.Sprintf("volumes: [{name: data, size: 1Gi, mountPath: /data, storageClassName: %s}]", f.Name)
}

func TestALeaderWhoseNodeLosesPowerMovesOnlyOnceThatIsKnownToBeOff(t *testing.T) {
	f := newFixture(t)
	node := f.run(3, f.networkVolumes(3))
	old := f.AwaitPod("w-0", cluster.Ready)
	f.Exec("w-0", "main", "sh", "-c", "echo kept >/data/value")

	node.PowerOff(t)
	defer node.PowerOn(t)
	f.Exec("w-2", "main", "touch", "/tmp/leads")
	f.awaitLeader("w-2")
	f.awaitMessage(v1alpha1.ConditionReady, node.Name, "out-of-service")
	f.AwaitPod("w-0", func(pod *corev1.Pod) error {
		if pod.DeletionTimestamp == nil {
			return errors.New("it has not been evicted")
		}
		return nil
	})
	f.Cluster.Consistently(t, "w-0 having no successor", 3*time.Second, func(ctx context.Context) error {
		var pod corev1.Pod
		if err := f.Get(ctx, "w-0", &pod); err != nil || pod.UID == old.UID {
			return err
		}
		return errors.New("it has one on " + pod.Spec.NodeName)
	})

	taint := func(change string) {
		f.Cluster.Run(t, cluster.Stock(t, "kubectl"), "taint", "node", node.Name, corev1.TaintNodeOutOfService+change)
	}
	taint("=nodeshutdown:NoExecute")
	defer taint("-")
	f.AwaitWorkload("w")
	if got := f.Exec("w-0", "main", "cat", "/data/value"); got != "kept" {
		t.Errorf("its volume holds %q", got)
	}
}

func TestALeaderThatIsCutOffIsReplacedOnlyByTheDatabase(t *testing.T) {
	f := newFixture(t)
	node := f.run(3, "")
	node.Disconnect(t)
	f.awaitMessage(v1alpha1.ConditionDegraded, "w-0")
	f.awaitMessage(v1alpha1.ConditionReady, node.Name)
	for _, pod := range f.pods() {
		if record.RoleOf(&pod).Switchover != nil || pod.Name != "w-0" && slices.Contains(f.labelled(), pod.Name) {
			t.Errorf("the operator has acted for the database: %s has %v and %v", pod.Name, pod.Labels, pod.Annotations)
		}
	}

	f.Exec("w-1", "main", "touch", "/tmp/leads")
	f.awaitLeader("w-1")
	// If its pod has not been evicted by now, it comes back still saying that it leads.
	node.Connect(t)
	f.Eventually("w-0 to step down", func(ctx context.Context) error {
		_, err := f.TryExec(ctx, "w-0", "main", "rm", "-f", "/tmp/leads")
		return err
	})
	f.AwaitWorkload("w")
	f.awaitLeader("w-1")
}
