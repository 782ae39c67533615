package node

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: %s}}"

func TestAVolumeFollowsItsSecretUnprompted(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(secret, "first")
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  volumes: [{name: s, secret: {secretName: s}}]
  containers: [{name: main, image: %q, command: [httpd, -f, -h, /s], readinessProbe: {tcpSocket: {port: 80}}, volumeMounts: [{name: s, mountPath: /s}]}]
`, image)
	address := ns.AwaitPod("p", cluster.Ready).Status.PodIP
	// A periodic sync as slow as a kubelet's would not get through these in time.
	start := time.Now()
	for i := 0; i < 10 && time.Since(start) < cluster.Timeout; i++ {
		want := fmt.Sprint("version", i)
		ns.Apply(secret, want)
		ns.Eventually("the file to hold "+want, func(ctx context.Context) error {
			got, err := cluster.Fetch(ctx, address, 80, "/key")
			if err == nil && got != want {
				err = fmt.Errorf("it holds %q", got)
			}
			return err
		})
	}
	if took := time.Since(start); took >= cluster.Timeout {
		t.Errorf("ten changes did not arrive in %s", took)
	}
	ns.AwaitPod("p", runningAfter("main", 0))
}

// filesContaining searches the files below dir that are on dir's own filesystem.
func filesContaining(t *testing.T, dir, text string) (found []string) {
	t.Helper()
	var device uint64
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		on := info.Sys().(*syscall.Stat_t).Dev
		if path == dir {
			device = on
		}
		if on != device && info.IsDir() {
			return fs.SkipDir
		}
		if on != device || !info.Mode().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(text)) {
			found = append(found, filepath.Base(path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// These share a test because each needs a node of its own, which is slow to start.
func TestSecretsStayInMemoryImagesAreCollectedAndOutagesRiddenOut(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		s.Up(t, "--no-node")
		kubeconfig, authority := nodeCredentials(t, s.Kubeconfig)
		program, dir, journal := nodeProgram.Path(t), t.TempDir(), t.TempDir()
		start := func() *cluster.Process {
			return s.Start(t, s.Command(context.Background(), program, "--kubeconfig", kubeconfig, "--client-ca-file", authority, "--data-dir", dir))
		}
		node := start()
		ns := s.Namespace(t)
		password, plain, unused := "p"+rand.Text(), "p"+rand.Text(), rand.Text()
		registry := images.NewPrivateRegistry(t, "reader", password)
		s.Run(t, cluster.Binary(t), "kubectl", "-n", ns.Name, "create", "secret", "docker-registry", "login",
			"--docker-server", registry.Host, "--docker-username", "reader", "--docker-password", password)
		ns.Apply(secret, password)
		ns.Apply(pod("once")+`
  restartPolicy: Never
  containers: [{name: main, image: %q, command: ["true"]}]
`, s.Busybox(t, unused))
		ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  imagePullSecrets: [{name: login}]
  volumes: [{name: s, secret: {secretName: s}}, {name: disk, emptyDir: {}}, {name: j, hostPath: {path: %q}}]
  containers:
  - name: main
    image: %q
    envFrom: [{secretRef: {name: s}}]
    command: [sh, -c, "echo %s >/disk/plain; test $key = $(cat /s/key) -a $key = $(cat /subpath) && echo same >>/j/journal; until rm /j/crash 2>/dev/null; do sleep 0.2; done"]
    volumeMounts: [{name: s, mountPath: /s}, {name: s, mountPath: /subpath, subPath: key}, {name: disk, mountPath: /disk}, {name: j, mountPath: /j}]
`, journal, registry.Push(t, "private:1", images.Busybox(t)), plain)
		once := ns.AwaitPod("once", cluster.InPhase(corev1.PodSucceeded))
		ns.Delete("once", &corev1.Pod{})
		// A pod that has ended leaves the API before it leaves the node, and its image is in use until then.
		ns.Eventually("the node to forget pod once", func(context.Context) error {
			if left, _ := filepath.Glob(filepath.Join(dir, "node", "pods", string(once.UID))); len(left) > 0 {
				return fmt.Errorf("it has %v", left)
			}
			return nil
		})
		awaitRuns := func(n int) {
			t.Helper()
			ns.Eventually(fmt.Sprint("run ", n), func(context.Context) error {
				text, err := os.ReadFile(filepath.Join(journal, "journal"))
				if string(text) != strings.Repeat("same\n", n) {
					return fmt.Errorf("the journal holds %q (%v)", text, err)
				}
				return nil
			})
		}
		awaitRuns(1)

		node.Signal(t, syscall.SIGTERM)
		equal(t, "the files on disk with the Secret", fmt.Sprint(filesContaining(t, dir, password)), "[]")
		equal(t, "the files on disk with an emptyDir's text", fmt.Sprint(filesContaining(t, dir, plain)), "[plain]")
		equal(t, "the files of the unused image", filesContaining(t, dir, unused) != nil, true)

		configs, err := filepath.Glob(filepath.Join(dir, "node", "images", "configs", "*"))
		check(err)
		for _, config := range configs {
			check(os.Chtimes(config, time.Time{}, time.Now().Add(-25*time.Hour)))
		}
		node = start()
		ns.Eventually("the unused image to go", func(context.Context) error {
			if left, _ := filepath.Glob(filepath.Join(dir, "node", "images", "configs", "*")); len(configs) != 2 || len(left) != 1 {
				return fmt.Errorf("%d of %d images are left", len(left), len(configs))
			}
			return nil
		})

		// The image in use has stayed, for its registry can no longer supply it.
		registry.Close()
		crash := func() { check(os.WriteFile(filepath.Join(journal, "crash"), nil, 0o644)) }
		crash()
		awaitRuns(2)
		s.Stop(t)
		crash()
		awaitRuns(3)

		node.Signal(t, syscall.SIGTERM)
		s.Run(t, program, "down", "--data-dir", dir)
	})
}

func TestASecretThatIsNotTextIsRefusedAsAVariableAndExactAsAFile(t *testing.T) {
	ns, image := begin(t)
	const apply = "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: %s}}"
	ns.Apply(apply, base64.StdEncoding.EncodeToString([]byte("hunter\xe9\xff")))
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  volumes: [{name: s, secret: {secretName: s}}]
  containers:
  - {name: file, image: %[1]q, command: [sleep, "1000"], volumeMounts: [{name: s, mountPath: /s}]}
  - {name: variable, image: %[1]q, command: [sleep, "1000"], envFrom: [{secretRef: {name: s}}]}
`, image)
	refused := ns.AwaitPod("p", waiting("variable", "CreateContainerConfigError"))
	equal(t, "the message", cluster.ContainerStatus(refused, "variable").State.Waiting.Message,
		"the value of variable key is not UTF-8, and runc would alter it; mount it as a file instead")
	ns.AwaitPod("p", runningAfter("file", 0))
	equal(t, "the file", strings.TrimSpace(ns.Exec("p", "file", "xxd", "-p", "/s/key")), "68756e746572e9ff")

	ns.Apply(apply, base64.StdEncoding.EncodeToString([]byte("é")))
	ns.AwaitPod("p", runningAfter("variable", 0))
	equal(t, "the variable", strings.TrimSpace(ns.Exec("p", "variable", "sh", "-c", "echo $key")), "é")
}

// misdescribed claims another layer's diff ID.
type misdescribed struct {
	v1.Layer
	as v1.Layer
}

func (m misdescribed) DiffID() (v1.Hash, error) { return m.as.DiffID() }

func TestAPodCannotBorrowAPrivateLayerByItsDiffID(t *testing.T) {
	ns, _ := begin(t)
	private, own := images.NewPrivateRegistry(t, "reader", "password"), images.NewRegistry(t)
	layer := images.Layer(t, images.File{Path: "private", Content: rand.Text()})
	cluster.Shared(t).Run(t, cluster.Binary(t), "kubectl", "-n", ns.Name, "create", "secret", "docker-registry", "login",
		"--docker-server", private.Host, "--docker-username", "reader", "--docker-password", "password")
	const spec = `
  restartPolicy: Never
  imagePullSecrets: %s
  containers: [{name: main, image: %q, command: [cat, /private]}]
`
	ns.Apply(pod("owner")+spec, "[{name: login}]", private.Push(t, "private:1", images.Busybox(t, layer)))
	ns.AwaitPod("owner", cluster.InPhase(corev1.PodSucceeded))

	ns.Apply(pod("other")+spec, "[]", own.Push(t, "borrowed:1", images.Busybox(t, misdescribed{images.Layer(t, images.File{Path: "other"}), layer})))
	ns.AwaitPod("other", func(p *corev1.Pod) error {
		state := cluster.ContainerStatus(p, "main").State
		if state.Waiting == nil || !strings.Contains(state.Waiting.Message, "does not match its diff ID") {
			return fmt.Errorf("it is %s", &state)
		}
		return nil
	})
}
