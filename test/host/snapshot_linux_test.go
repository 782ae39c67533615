package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"filippo.io/age"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/kubernetes"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestSnapshotRestoresElsewhereAndWaitsForItsVolumes(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		ctx, backups := t.Context(), t.TempDir()
		snapshot := func(verb, file, dataDir string) string {
			return s.Run(t, cluster.Binary(t), "snapshot", verb, filepath.Join(backups, file), "--data-dir", dataDir)
		}
		s.Up(t)
		oldDir, oldCredentials := s.DataDir, s.REST
		ns := s.Namespace(t)
		ns.ApplyStore("store", 1)
		ns.Store("store-0", "kept")
		if said := snapshot("save", "running", oldDir); !strings.Contains(said, "volumes' data is not in it") {
			t.Errorf("save said: %s", said)
		}
		last, err := s.Kube.CoreV1().ConfigMaps(ns.Name).Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "last-write"}}, metav1.CreateOptions{})
		check(t, err)
		s.Kill(t)

		t.Log("A snapshot taken after a crash has the last write, and the earlier one does not.")
		snapshot("save", "crashed", oldDir)
		for file, want := range map[string]bool{"running": false, "crashed": true} {
			content := s.Run(t, "sh", "-c", `tail -n +3 "$0" | gunzip`, filepath.Join(backups, file))
			if got := strings.Contains(content, "/registry/configmaps/"+ns.Name+"/last-write"); got != want {
				t.Errorf("the snapshot %q has the last write: %v", file, got)
			}
		}

		t.Log("A disk that is too small is left empty.")
		s.DataDir = oldDir + ", restored"
		check(t, os.Mkdir(s.DataDir, 0o700))
		refused := func(why string, args ...string) {
			t.Helper()
			ctx, cancel := context.WithTimeout(ctx, cluster.Timeout)
			defer cancel()
			_, err := cluster.Output(s.Command(ctx, cluster.Binary(t), append(args, "--data-dir", s.DataDir)...))
			if err == nil || !strings.Contains(err.Error(), why) {
				t.Fatalf("podstead %s: got %v, want %q", args, err, why)
			}
		}
		check(t, syscall.Mount("tmpfs", s.DataDir, "tmpfs", 0, "size=64m"))
		refused("make room", "snapshot", "restore", filepath.Join(backups, "running"))
		if left, err := os.ReadDir(s.DataDir); err != nil || len(left) > 0 {
			t.Errorf("it holds %v (%v)", left, err)
		}
		check(t, syscall.Unmount(s.DataDir, 0))

		t.Log("The restored cluster does not start beside the original's pods.")
		said := snapshot("restore", "running", s.DataDir)
		refused("podstead down", "up")
		s.Run(t, cluster.Binary(t), "down", "--data-dir", oldDir)

		t.Log("On another host name and path, the pod gets neither an empty volume nor the old directory's.")
		check(t, syscall.Sethostname([]byte("replacement")))
		s.Up(t)
		var claim corev1.PersistentVolumeClaim
		check(t, ns.Get(ctx, "data-store-0", &claim))
		volume := filepath.Join(s.DataDir, "volumes", claim.Spec.VolumeName)
		if !strings.Contains(said, ns.Name+"/data-store-0  "+volume) {
			t.Errorf("restore does not ask for %s:\n%s", volume, said)
		}
		ns.Eventually("the pod to say what it lacks", func(ctx context.Context) error {
			events, err := s.Kube.CoreV1().Events(ns.Name).List(ctx, metav1.ListOptions{FieldSelector: "reason=FailedMount"})
			if err == nil && !strings.Contains(events.String(), volume) {
				return fmt.Errorf("no event names %s", volume)
			}
			return err
		})
		ns.AwaitPod("store-0", func(pod *corev1.Pod) error {
			if cluster.Ready(pod) == nil {
				return errors.New("it is still ready, as the snapshot remembers it")
			}
			return nil
		})
		check(t, os.Rename(filepath.Join(oldDir, "volumes", claim.Spec.VolumeName), volume))
		if got := ns.Stored("store-0"); got != "kept" {
			t.Errorf("the volume holds %q", got)
		}
		ns.AwaitWorkload("store")

		t.Log("The old kubeconfig works, and sees no version go backwards.")
		old, err := kubernetes.NewForConfig(oldCredentials)
		check(t, err)
		maps, err := old.CoreV1().ConfigMaps(ns.Name).List(ctx, metav1.ListOptions{})
		check(t, err)
		if len(maps.Items) == 0 {
			t.Error("no ConfigMap was restored")
		}
		for _, restored := range maps.Items {
			if order, err := resourceversion.CompareResourceVersion(restored.ResourceVersion, last.ResourceVersion); err != nil || order <= 0 || restored.Name == last.Name {
				t.Errorf("%s is at version %s, after the original reached %s", restored.Name, restored.ResourceVersion, last.ResourceVersion)
			}
		}
	})
}

func TestAnEncryptedSnapshotRestoresOnlyWithItsKey(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		key, err := age.GenerateHybridIdentity()
		check(t, err)
		other, err := age.GenerateHybridIdentity()
		check(t, err)
		dir := t.TempDir()
		write := func(name, content string) string {
			check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
			return filepath.Join(dir, name)
		}
		refused := func(why string, args ...string) {
			t.Helper()
			_, err := cluster.Output(s.Command(t.Context(), cluster.Binary(t), append(args, "--data-dir", s.DataDir)...))
			if err == nil || !strings.Contains(err.Error(), why) {
				t.Fatalf("podstead %s: got %v, want %q", args, err, why)
			}
		}
		s.Up(t)
		ns, file := s.Namespace(t), filepath.Join(dir, "snapshot")
		ns.Apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: kept}}")
		// An unset shell variable must not turn encryption off.
		refused("not a whole public key", "snapshot", "save", file, "--recipient", "")
		s.Run(t, cluster.Binary(t), "snapshot", "save", file, "--recipient", key.Recipient().String(), "--data-dir", s.DataDir)
		s.Stop(t)
		s.Down(t)
		saved, err := os.ReadFile(file)
		check(t, err)

		s.DataDir += "-restored"
		identity := write("key", "\ufeff# created: today\r\n"+key.String()+"\r\n")
		refused("give --identity", "snapshot", "restore", file)
		refused("for other keys", "snapshot", "restore", file, "--identity", write("other", other.String()))
		refused("truncated", "snapshot", "restore", write("short", string(saved[:len(saved)-1])), "--identity", identity)
		if _, err := os.Stat(s.DataDir); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("a refused restore made the data directory: %v", err)
		}
		s.Run(t, cluster.Binary(t), "snapshot", "restore", file, "--identity", identity, "--data-dir", s.DataDir)
		s.Up(t)
		ns.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {restartPolicy: Never,
  containers: [{name: main, image: %q, command: [env], envFrom: [{secretRef: {name: s}}]}]}}`, s.Busybox(t, "1"))
		ns.AwaitLog("p", "main", "key=kept")
	})
}
