package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

// For each file that appears in /signals, it prints 60 MiB and the file's name, and removes the file.
// It is critical so that a full disk does not get it evicted.
const chattyPod = `
apiVersion: v1
kind: Pod
metadata: {name: %[1]s}
spec:
  priorityClassName: system-node-critical
  terminationGracePeriodSeconds: 0
  volumes: [{name: signals, hostPath: {path: %[2]q}}]
  containers:
    - name: main
      image: %[3]s
      command: [sh, -c, "while sleep 0.1; do for f in $(ls /signals); do yes $(printf %%01023d 0) | head -n 61440; echo $f; rm /signals/$f; done; done"]
      volumeMounts: [{name: signals, mountPath: /signals}]
`

func TestLogsStayBoundedAndUpOutlastsAFullDisk(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		disk := smalldisk.Mount(t, filepath.Dir(s.DataDir)+"-disk", 300)
		s.DataDir = filepath.Join(disk.Dir, "data")
		waits := func() {
			t.Helper()
			s.Eventually(t, "`up` to say why it waits", func(context.Context) error {
				if !strings.Contains(s.Process.Log(), "The disk that holds "+s.DataDir+" is full") {
					return errors.New("it has not")
				}
				return nil
			})
		}

		t.Log("A first start waits for space.")
		free := disk.Fill(t, smalldisk.Blocks)
		s.Launch(t)
		waits()
		free()
		s.AwaitReady(t)

		ns, signals := s.Namespace(t), t.TempDir()
		ns.Apply(chattyPod, "chatty", signals, s.Busybox(t, "1"))
		ns.Apply(chattyPod, "unwanted", t.TempDir(), s.Busybox(t, "1"))
		ns.AwaitPod("unwanted", cluster.Ready)
		pod := ns.AwaitPod("chatty", cluster.Ready)
		flood := func(word string) {
			t.Helper()
			check(t, os.WriteFile(filepath.Join(signals, word), nil, 0o600))
			s.Eventually(t, "the pod to print "+word, func(context.Context) error {
				if left, err := os.ReadDir(signals); err != nil || len(left) > 0 {
					return fmt.Errorf("it has not (%v)", err)
				}
				return nil
			})
			var size int64
			logs, _ := filepath.Glob(filepath.Join(s.DataDir, "node/pods", string(pod.UID), "containers/main/0/log*"))
			for _, log := range logs {
				if info, err := os.Stat(log); err == nil {
					size += info.Size()
				}
			}
			if len(logs) == 0 || size > 30<<20 {
				t.Errorf("after %q, %v take %d MiB", word, logs, size>>20)
			}
		}
		lastLine := func(want string) {
			t.Helper()
			ns.Eventually("the log to end with "+want, func(ctx context.Context) error {
				if got, err := ns.TryLogs(ctx, "chatty", corev1.PodLogOptions{TailLines: new(int64(1))}); got != want+"\n" {
					return fmt.Errorf("got %.40q (%v)", got, err)
				}
				return nil
			})
		}

		t.Log("Logs are bounded with and without `up`, and a container outlives a disk with no inodes.")
		flood("running")
		lastLine("running")
		s.Stop(t)
		freeInodes := disk.Fill(t, smalldisk.Inodes)
		flood("stopped")
		freeInodes()

		t.Log("`up` starts on a full disk, where another process takes each block that it frees.")
		free = disk.Fill(t, smalldisk.Blocks)
		s.Up(t)
		lastLine("stopped")
		flood("full")
		bulk := func(ctx context.Context) error {
			return ns.Client().Create(ctx, &corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{GenerateName: "bulk-"}, BinaryData: map[string][]byte{"bulk": make([]byte, 512<<10)},
			})
		}
		err := bulk(t.Context())
		for err == nil {
			err = bulk(t.Context())
		}
		if !strings.Contains(err.Error(), "the disk that holds "+s.DataDir) {
			t.Errorf("a write was refused with %v", err)
		}
		ns.Exec("chatty", "main", "true")
		ns.Delete("unwanted", &corev1.Pod{})
		ns.AwaitPods("chatty")

		t.Log("All recovers when there is space.")
		free()
		ns.Eventually("a write", bulk)
		flood("freed")
		lastLine("freed")
		if status := cluster.ContainerStatus(ns.AwaitPod("chatty", cluster.Ready), "main"); status.RestartCount > 0 {
			t.Errorf("the container has restarted: %+v", status.LastTerminationState)
		}
		if said := s.Process.Log(); strings.Contains(said, "is full") || strings.Contains(said, "\tetcd\t") {
			t.Errorf("`up` was interrupted:\n%s", said)
		}
	})
}
