package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// sizedClaims has Workloads of one instance, each with its claim at /data.
type sizedClaims struct {
	*cluster.Namespace
	t *testing.T
}

func (c sizedClaims) apply(name, size, class string) {
	c.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: %s}, spec: {image: %q, memory: 64Mi, cpu: 10m, hardening: {user: 1000},
  command: [sh, -c, "trap exit TERM; sleep inf & wait"], volumes: [{name: data, size: %s, storageClassName: %s, mountPath: /data}]}}`, name, c.Cluster.Busybox(c.t, "1"), size, class)
}

func (c sizedClaims) shell(name, script string) (out string) {
	c.t.Helper()
	c.Eventually(name+" to run: "+script, func(ctx context.Context) (err error) {
		out, err = c.TryExec(ctx, name+"-0", "main", "sh", "-c", script)
		return err
	})
	return strings.TrimSpace(out)
}

// wantSize compares what df says in the pod with a number of MiB.
func (c sizedClaims) wantSize(name string, want int) {
	c.t.Helper()
	said := c.shell(name, "df -Pm /data | awk 'NR == 2 {print $2}'")
	if got, _ := strconv.Atoi(said); got < want || got > want+want/10+1 {
		c.t.Errorf("df gives %s %s MiB, want %d", name, said, want)
	}
}

// awaitClaim waits for a claim whose status, as text, has one of some words.
func (c sizedClaims) awaitClaim(name string, anyOf ...string) (claim corev1.PersistentVolumeClaim) {
	c.t.Helper()
	c.Eventually(fmt.Sprint("the claim of ", name, " to say ", anyOf), func(ctx context.Context) error {
		claim = corev1.PersistentVolumeClaim{}
		err := c.Get(ctx, "data-"+name+"-0", &claim)
		claim.Status.Conditions = slices.DeleteFunc(claim.Status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool {
			return !strings.Contains(string(c.Type), "Resize")
		})
		said := fmt.Sprint(claim.Status.Phase, " ", claim.Status.Capacity.Storage(), " ", claim.Status.Conditions)
		for _, want := range anyOf {
			if strings.Contains(said, want) {
				return nil
			}
		}
		return errors.Join(err, errors.New(said))
	})
	return claim
}

func (c sizedClaims) awaitStatus(name, text string) {
	c.t.Helper()
	c.Eventually("the status of "+name+" to say "+text, func(ctx context.Context) error {
		var workload v1alpha1.Workload
		if err := c.Get(ctx, name, &workload); err != nil || !strings.Contains(fmt.Sprint(workload.Status.Conditions), text) {
			return errors.Join(err, fmt.Errorf("%v", workload.Status.Conditions))
		}
		return nil
	})
}

func TestAClaimHasItsSizeAndNoMore(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		isolate.Need(t, "mkfs.xfs")
		volumes, disk := filepath.Join(s.DataDir, "volumes"), s.DataDir+".img"
		check(t, os.MkdirAll(volumes, 0o700))
		s.Run(t, "mkfs.ext4", "-q", "-m", "0", disk, "1000M")
		s.Run(t, "mount", "-o", "loop", disk, volumes)
		s.Up(t)
		c := sizedClaims{s.Namespace(t), t}
		c.apply("hog", "10Mi", "local")
		c.apply("db", "256Mi", "local")
		c.AwaitWorkload("hog")
		c.AwaitWorkload("db")
		c.wantSize("hog", 10)
		c.wantSize("db", 256)
		if got := c.shell("hog", "ls -A /data; cat /dev/zero 2>&1 >/data/fill; du -m /data/fill"); !strings.HasPrefix(got, "cat: write error: No space left on device\n1") {
			t.Errorf("filling the claim: %s", got)
		}

		t.Log("On a full disk, a claim has its space. One that is new, or is to grow, says why it waits.")
		filler, err := os.Create(filepath.Join(volumes, "filler"))
		check(t, err)
		if err := unix.Fallocate(int(filler.Fd()), 0, 0, 1<<30); !errors.Is(err, unix.ENOSPC) {
			t.Fatalf("filling the disk: %v", err)
		}
		c.Exec("db-0", "main", "dd", "if=/dev/zero", "of=/data/rows", "bs=1M", "count=32", "conv=fsync")
		db := c.AwaitPod("db-0", cluster.Ready)
		c.apply("late", "16Mi", "local")
		c.apply("db", "400Mi", "local")
		c.awaitStatus("late", "the disk can spare 0Mi: free some space or ask for less; or use the StorageClass local-directory")
		c.awaitStatus("db", "free some space")
		c.awaitClaim("late", "Pending")
		c.awaitClaim("db", "Bound 256Mi [{ControllerResizeError")

		t.Log("Both go on once there is room, and the pod sees its claim grow.")
		s.Kill(t)
		check(t, errors.Join(filler.Close(), os.Remove(filler.Name())))
		s.Up(t)
		c.apply("plain", "1Ti", "local-directory")
		c.awaitClaim("db", "Bound 400Mi []")
		c.wantSize("db", 400)
		if now := c.AwaitPod("db-0", cluster.Ready); now.UID != db.UID || cluster.ContainerStatus(now, "main").RestartCount > 0 {
			t.Error("growth restarted the pod")
		}
		c.AwaitWorkload("late")
		c.AwaitWorkload("plain")

		t.Log("A small claim grows too, though some hosts need a new pod for it.")
		c.apply("hog", "40Mi", "local")
		if claim := c.awaitClaim("hog", "Bound 40Mi []", "Bound 10Mi [{FileSystemResizePending"); len(claim.Status.Conditions) > 0 {
			c.awaitStatus("hog", "claim data-hog-0 cannot grow from 10Mi to 40Mi while it is in use")
			c.Delete("hog-0", &corev1.Pod{})
		}
		c.awaitClaim("hog", "Bound 40Mi []")
		c.wantSize("hog", 40)

		t.Log("A container that restarts gets the volume even if somebody has unmounted it.")
		dir := filepath.Join(volumes, c.awaitClaim("db", "Bound").Spec.VolumeName)
		check(t, unix.Unmount(dir, 0))
		_, _ = c.TryExec(t.Context(), "db-0", "main", "kill", "1") // The command may end with the container.
		c.AwaitPod("db-0", readyAfter(1))
		if got := c.shell("db", "ls -A /data"); got != "rows" {
			t.Errorf("the volume holds %s", got)
		}

		c.Delete("db", &v1alpha1.Workload{})
		c.Delete("data-db-0", &corev1.PersistentVolumeClaim{})
		c.Eventually("the data to go", func(context.Context) error {
			if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("its directory: %w", errors.Join(os.ErrExist, err))
			}
			return nil
		})
	})
}

func TestEachKindOfCopyOfAVolumeIsRestored(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		c, backup := sizedClaims{s.Namespace(t), t}, t.TempDir()
		names := []string{"cold", "archived", "live", "empty", "lost", "retained"}
		for _, name := range names {
			c.apply(name, "8Mi", "local")
		}
		c.apply("plain", "8Mi", "local-directory")
		c.shell("plain", "echo plain >/data/row")
		// As the manual has it for a directory whose size is to be enforced.
		s.Run(t, cluster.Stock(t, "kubectl"), "annotate", "pv", c.awaitClaim("plain", "Bound").Spec.VolumeName, "podstead.dev/backend=file")
		c.Delete("plain-0", &corev1.Pod{})
		c.wantSize("plain", 8)
		dirs := map[string]string{}
		for _, name := range names {
			c.shell(name, "echo "+name+" >/data/row")
			dirs[name] = filepath.Join(s.DataDir, "volumes", c.awaitClaim(name, "Bound").Spec.VolumeName)
		}
		s.Run(t, "cp", "-a", dirs["live"], backup+"/live")
		s.Stop(t)
		s.Down(t)
		s.Run(t, "cp", "-a", dirs["cold"], backup+"/cold")
		s.Run(t, "tar", "-cSf", backup+"/tar", "-C", dirs["archived"], ".")
		s.Run(t, "rm", dirs["archived"]+"/podstead-volume.img", dirs["archived"]+"/podstead-volume.seal")
		s.Run(t, "tar", "-xf", backup+"/tar", "-C", dirs["archived"])
		s.Run(t, "cp", "-a", dirs["retained"], backup+"/retained")
		s.Run(t, "rm", "-r", dirs["cold"], dirs["live"], dirs["empty"], dirs["lost"]+"/podstead-volume.img")
		s.Run(t, "cp", "-a", "--sparse=always", backup+"/cold", dirs["cold"])
		s.Run(t, "cp", "-a", backup+"/live", dirs["live"])
		s.Run(t, "mkdir", "-m", "777", dirs["empty"])
		s.Run(t, "cp", "-a", backup+"/retained", dirs["retained"]+"-copy")
		s.Run(t, "cp", "-a", backup+"/retained", dirs["retained"]+"-on-host")
		s.Up(t)
		c.Apply(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: by-hand}, spec: {local: {path: %q}, capacity: {storage: 8Mi}, storageClassName: by-hand,
  accessModes: [ReadWriteOnce], nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]}]}}}}`, dirs["retained"]+"-copy")
		c.apply("rebound", "8Mi", "by-hand")
		c.Apply(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: on-host}, spec: {hostPath: {path: %q}, capacity: {storage: 8Mi}, storageClassName: on-host,
  accessModes: [ReadWriteOnce]}}`, dirs["retained"]+"-on-host")
		c.apply("on-host", "8Mi", "on-host")

		for name, want := range map[string]string{"cold": "row cold", "archived": "row archived", "on-host": "row retained", "live": "row live", "empty": "", "rebound": "row retained", "plain": "row plain"} {
			if got := c.shell(name, "echo $(ls -A /data; cat /data/row 2>/dev/null) && touch /data/writable"); got != want {
				t.Errorf("%s holds %q", name, got)
			}
			c.wantSize(name, 8)
		}
		c.awaitStatus("lost", "podstead-volume.img is missing")
		check(t, os.Chmod(dirs["lost"], 0o777))
		c.wantSize("lost", 8)
	})
}
