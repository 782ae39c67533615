package upgrade

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// startChattyPod returns a check that the next release rotates the log of a container that this one started.
func startChattyPod(t *testing.T, s *cluster.Standalone) (wantRotated func()) {
	ns := s.Namespace(t)
	ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: chatty}
spec:
  terminationGracePeriodSeconds: 0
  containers: [{name: main, image: %s, command: [sleep, inf]}]
`, s.Busybox(t, "1"))
	log := filepath.Join(s.DataDir, "node/pods", string(ns.AwaitPod("chatty", cluster.Ready).UID), "containers/main/0/log")
	return func() {
		ns := s.ExistingNamespace(t, ns.Name)
		ns.Exec("chatty", "main", "sh", "-c", "yes $(printf %01023d 0) | head -n 11000 >/proc/1/fd/1")
		ns.Eventually("the log to be rotated", func(ctx context.Context) error {
			ns.Exec("chatty", "main", "sh", "-c", "echo last >/proc/1/fd/1")
			if info, err := os.Stat(log); err != nil || info.Size() == 0 || info.Size() > 1<<20 {
				return fmt.Errorf("it is not new (%v)", err)
			}
			if got, err := ns.TryLogs(ctx, "chatty", corev1.PodLogOptions{TailLines: new(int64(1))}); got != "last\n" {
				return fmt.Errorf("it ends with %.40q (%v)", got, err)
			}
			return nil
		})
		ns.Delete("chatty", &corev1.Pod{})
	}
}
