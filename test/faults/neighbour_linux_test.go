package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

// beside runs harm next to a PostgreSQL under writes, on a small host with default settings.
// No write may fail or be lost, and neither the database nor `up` may end.
func beside(t *testing.T, harm func(t *testing.T, ns *cluster.Namespace, image string)) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.DataDir = filepath.Join(smalldisk.Mount(t, filepath.Dir(s.DataDir)+"-disk", 1280).Dir, "data")
		isolate.Confine(t, 1536<<20, 4000)
		s.Up(t)
		ns := s.Namespace(t)
		db := startPostgres(t, ns)
		stop := db.keepWriting(t)
		harm(t, ns, s.Busybox(t, "1"))
		written := stop()

		after := ns.AwaitPod(db.pod.Name, cluster.Ready)
		if main := cluster.ContainerStatus(after, "main"); after.UID != db.pod.UID || main.RestartCount > 0 {
			t.Errorf("the database was disturbed: %+v", main)
		}
		if code, ended := s.Process.Ended(); ended {
			t.Errorf("`up` ended with status %d", code)
		}
		// The pressure ends by itself, or this pod would never be scheduled.
		ns.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: later}, spec: {containers: [{name: main, image: %s, command: %s}]}}`, s.Busybox(t, "1"), cluster.Idle)
		ns.AwaitPod("later", cluster.Ready)
		// A new pod has only what reached the claim.
		ns.Delete(after.Name, &corev1.Pod{})
		db.pod = ns.AwaitPod(after.Name, cluster.Ready)
		db.expectRows(t, ns, written)
	})
}

// applyHogs has a Deployment run a script with no limits, and bring it back whatever the node's conditions.
func applyHogs(ns *cluster.Namespace, name, image, script string, replicas int) {
	ns.Apply(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {hog: %[1]s}}
  template:
    metadata: {labels: {hog: %[1]s}}
    spec:
      tolerations: [{operator: Exists}]
      terminationGracePeriodSeconds: 1
      volumes: [{name: disk, emptyDir: {}}, {name: memory, emptyDir: {medium: Memory}}]
      containers:
      - name: main
        image: %[3]s
        command: [sh, -c, %[4]q]
        volumeMounts: [{name: disk, mountPath: /disk}, {name: memory, mountPath: /memory}]
`, name, replicas, image, script)
}

// outlast runs hogs until they have been evicted for want of the resource, or killed for want of memory, three times each.
func outlast(t *testing.T, ns *cluster.Namespace, name, image, script, resource string, replicas int) {
	applyHogs(ns, name, image, script, replicas)
	evicted, killed := sets.New[types.UID](), sets.New[string]()
	ns.Eventually("the hogs "+name+" to be stopped", func(ctx context.Context) error {
		var pods corev1.PodList
		if err := ns.Client().List(ctx, &pods); err != nil {
			return err
		}
		for _, pod := range pods.Items {
			end := cluster.ContainerStatus(&pod, "main").LastTerminationState.Terminated
			switch {
			case pod.Labels["hog"] != name:
			case pod.Status.Reason == "Evicted" && strings.Contains(pod.Status.Message, "low on resource: "+resource):
				evicted.Insert(pod.UID)
			case resource == "memory" && end != nil && end.Reason == "OOMKilled":
				killed.Insert(end.ContainerID)
			}
		}
		if len(evicted)+len(killed) < 3*replicas {
			return fmt.Errorf("%d were evicted and %d killed", len(evicted), len(killed))
		}
		return nil
	})
	t.Logf("%s: %d evicted, %d killed by the kernel", name, len(evicted), len(killed))
	// A full disk may refuse the change for a moment.
	ns.Eventually("the hogs to go", func(ctx context.Context) error {
		var pods corev1.PodList
		err := errors.Join(ns.TryApply(ctx, fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: 0, selector: {matchLabels: {hog: %[1]s}},
  template: {metadata: {labels: {hog: %[1]s}}, spec: {containers: [{name: main, image: none}]}}}}`, name)), ns.Client().List(ctx, &pods))
		for _, pod := range pods.Items {
			if pod.Labels["hog"] == name && pod.Status.Phase != corev1.PodFailed {
				return errors.New(pod.Name + " is still there")
			}
		}
		return err
	})
}

func TestANeighbourFillsItsClaim(t *testing.T) {
	beside(t, func(t *testing.T, ns *cluster.Namespace, image string) {
		ns.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: hog}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 64Mi}}}}`)
		ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: hog}
spec:
  restartPolicy: Never
  volumes: [{name: claim, persistentVolumeClaim: {claimName: hog}}]
  containers:
  - name: main
    image: %s
    command: [sh, -c, "for i in $(seq 20); do dd if=/dev/zero of=/claim/file bs=1M; sync /claim/file; sleep 0.5; done; test $(stat -c %%s /claim/file) -le 75000000"]
    volumeMounts: [{name: claim, mountPath: /claim}]
`, image)
		ns.AwaitPod("hog", cluster.InPhase(corev1.PodSucceeded))
		if log := ns.Logs("hog", "main"); strings.Count(log, "No space left on device") != 20 {
			t.Errorf("each try must end with ENOSPC:\n%s", log)
		}
	})
}

func TestANeighbourFillsItsEmptyDir(t *testing.T) {
	beside(t, func(t *testing.T, ns *cluster.Namespace, image string) {
		outlast(t, ns, "volume", image, "while :; do dd if=/dev/zero bs=1M >>/disk/file; sleep 0.1; done", "ephemeral-storage", 1)
		outlast(t, ns, "layer", image, "while :; do fallocate -o $(stat -c %s /file || echo 0) -l 8M /file; done 2>/dev/null", "ephemeral-storage", 2)
		outlast(t, ns, "inodes", image, "cd /disk; while :; do seq 100000 | xargs touch; done 2>/dev/null", "inodes", 1)
	})
}

func TestANeighbourEatsMemory(t *testing.T) {
	beside(t, func(t *testing.T, ns *cluster.Namespace, image string) {
		outlast(t, ns, "heap", image, "exec dd if=/dev/zero of=/dev/null bs=2000M", "memory", 1)
		outlast(t, ns, "files", image, "while :; do cat /dev/zero >>/memory/file; done", "memory", 1)
		outlast(t, ns, "crowd", image, "cat /dev/zero >/dev/shm/file; while :; do cat /dev/zero >>/memory/file; done", "memory", 3)
		outlast(t, ns, "forks", image, "while :; do sh -c 'while :; do sleep inf & done' 2>/dev/null; done", "", 1)
	})
}

func TestAStartOnARatherFullDiskEvictsNothing(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		disk := smalldisk.Mount(t, filepath.Dir(s.DataDir)+"-disk", 1280)
		s.DataDir = filepath.Join(disk.Dir, "data")
		s.Up(t)
		ns := s.Namespace(t)
		applyHogs(ns, "cache", s.Busybox(t, "1"), "fallocate -l 300M /disk/file && touch /disk/done; sleep inf", 1)
		var written []string
		ns.Eventually("the pod to write", func(context.Context) (err error) {
			if written, err = filepath.Glob(filepath.Join(disk.Dir, "data/node/volumes/*/empty/disk/done")); len(written) == 0 {
				return errors.Join(err, errors.New("it has not"))
			}
			return nil
		})
		s.Stop(t)
		leave := func(name string, bytes int64) {
			var fs unix.Statfs_t
			check(t, unix.Statfs(disk.Dir, &fs))
			s.Run(t, "fallocate", "-l", fmt.Sprint(int64(fs.Bavail)*fs.Frsize-bytes), filepath.Join(disk.Dir, name))
		}
		// The threshold is about 60 MiB.
		leave("host", 40<<20)
		s.Up(t)
		kept := func(context.Context) error {
			_, err := os.Stat(written[0])
			return err
		}
		s.Consistently(t, "the pod's emptyDir", 15*time.Second, kept)

		leave("worse", 10<<20)
		ns.Eventually("the pod to be evicted", func(ctx context.Context) error {
			if kept(ctx) == nil {
				return errors.New("its emptyDir is there")
			}
			return nil
		})
	})
}
