package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

func TestPressureOnTheDiskEndsOnlyTheHog(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		disk := smalldisk.Mount(t, filepath.Dir(s.DataDir)+"-disk", 640)
		s.DataDir = filepath.Join(disk.Dir, "data")
		const threshold = 128 << 20
		flag := fmt.Sprint("--eviction-hard=nodefs.inodesFree<20%,nodefs.available<", threshold)
		s.Up(t, flag)
		ns, image := s.Namespace(t), s.Busybox(t, "1")
		available := func() int64 {
			var fs unix.Statfs_t
			must(t, unix.Statfs(disk.Dir, &fs))
			return int64(fs.Bavail) * fs.Frsize
		}
		ns.ApplyStore("store", 1)
		ns.Store("store-0", "kept")
		applyScript(ns, "neighbour", image, "head -c 20000000 /dev/zero >/disk/file")
		ns.AwaitLog("neighbour", "main", "done")
		awaitCondition(ns, corev1.NodeDiskPressure, corev1.ConditionFalse)

		// They stop short of a full disk, which has tests of its own.
		fill := func() string {
			return fmt.Sprintf("dd if=/dev/zero bs=1M count=%d", (available()-threshold/2)>>20)
		}
		for _, hog := range []struct{ name, script, resource string }{
			{"volume", fill() + " >/disk/file", "ephemeral-storage"},
			{"layer", fill() + " >/file", "ephemeral-storage"},
			{"unlinked", "exec 3>/file; rm /file; " + fill() + " >&3", "ephemeral-storage"},
			{"inodes", "cd /disk; seq $(($(stat -fc %d .) - 400)) | xargs touch", "inodes"},
		} {
			applyScript(ns, hog.name, image, hog.script)
			awaitEviction(t, ns, hog.name, hog.resource)
			if left := available(); left < threshold {
				t.Errorf("pod %s has been evicted, and only %d bytes are available", hog.name, left)
			}
			must(t, undisturbed(ns, "neighbour", "store-0")(t.Context()))
		}
		awaitCondition(ns, corev1.NodeDiskPressure, corev1.ConditionTrue)

		// From here on the host is at fault. What nobody needs goes, and no pod does.
		ballast := func(name string) func(testing.TB) v1.Image {
			return func(t testing.TB) v1.Image {
				return images.New(t, v1.Config{}, images.BusyboxLayer(t), images.Layer(t, images.File{Path: "/" + name, Content: name}))
			}
		}
		s.Run(t, cluster.Binary(t), "image", "import", "--data-dir", s.DataDir, images.DockerArchive(t, "localhost/imported:1", ballast("imported")(t)))
		var awaited string
		for _, name := range []string{"pulled", "awaited"} {
			awaited = s.Image(t, name+":1", ballast(name))
			applyScript(ns, name, awaited, "echo started; exit")
			ns.AwaitLog(name, "main", "started")
			ns.Delete(name, &corev1.Pod{})
		}
		ns.Apply(pod("initializing")+` {tolerations: [{operator: Exists}], initContainers: [{name: first, image: %s, command: %s}], containers: [{name: main, image: %s}]}`, image, cluster.Idle, awaited)
		ns.Apply(pod("dead")+` {restartPolicy: Never, tolerations: [{operator: Exists}], containers: [{name: main, image: %s, command: [seq, "50000"]}]}`, image)
		ns.AwaitPod("dead", cluster.InPhase(corev1.PodSucceeded))
		layers := func(name string) int {
			found, err := filepath.Glob(filepath.Join(s.DataDir, "node/images/layers/*", name))
			must(t, err)
			return len(found)
		}
		equal(t, "layers of the pulled image", layers("pulled"), 1)
		configs, err := filepath.Glob(filepath.Join(s.DataDir, "node/images/configs/*"))
		must(t, err)
		for _, config := range configs {
			must(t, os.Chtimes(config, time.Time{}, time.Now().Add(-time.Hour)))
		}
		filler, err := os.Create(filepath.Join(disk.Dir, "host"))
		must(t, err)
		must(t, errors.Join(unix.Fallocate(int(filler.Fd()), 0, 0, available()-threshold/2), filler.Close()))
		ns.Eventually("the unused image to go", func(context.Context) error {
			if layers("pulled") > 0 {
				return errors.New("it is there")
			}
			return nil
		})
		equal(t, "layers of the image that a pod is yet to run", layers("awaited"), 1)
		equal(t, "layers of the imported image", layers("imported"), 1)
		equal(t, "the length of the dead container's log", len(ns.Logs("dead", "main")), 0)

		ns.Apply(pod("new")+` {nodeName: %s, containers: [{name: main, image: %s, command: %s}]}`, cluster.NodeName, image, cluster.Idle)
		refused(t, ns, "new", "Evicted", "The node had condition: [DiskPressure]")

		ns.Delete("store-0", &corev1.Pod{})
		ns.Eventually("the Workload to name the cause", func(ctx context.Context) error {
			var w v1alpha1.Workload
			if err := ns.Get(ctx, "store", &w); err != nil {
				return err
			}
			if ready := meta.FindStatusCondition(w.Status.Conditions, "Ready"); !strings.Contains(ready.Message, "is short of disk space") {
				return errors.New(ready.Message)
			}
			return nil
		})
		equal(t, "the value, under pressure", ns.Stored("store-0"), "kept")
		must(t, undisturbed(ns, "neighbour")(t.Context()))
	})
}
