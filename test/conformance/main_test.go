// Package conformance holds plain Pods, Jobs and Deployments with what a user sees of them.
// The same expectations hold on our node (make test) and on a stock kubelet (make test-stock).
package conformance

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

func TestMain(m *testing.M) {
	flag.Parse()
	// The cases spend their time waiting, so far more can run than there are cores.
	if err := flag.Set("test.parallel", "24"); err != nil {
		panic(err)
	}
	cluster.WithoutWorkloads()
	cluster.Main(m)
}

// tools let a container and its test talk through the directory that they share.
var tools = []images.File{
	// note WORD adds to the journal.
	{Path: "/bin/note", Mode: 0o755, Content: "#!/bin/sh\necho \"$*\" >>/host/journal\n"},
	// await NAME waits for the test to give that cue.
	{Path: "/bin/await", Mode: 0o755, Content: "#!/bin/sh\nuntil test -e /host/$1; do sleep 0.3; done\n"},
	// serve NAME [SECONDS] notes NAME, and NAME-stop that long after SIGTERM.
	{Path: "/bin/serve", Mode: 0o755, Content: "#!/bin/sh\ntrap \"sleep ${2:-0}; note $1-stop; exit 0\" TERM\nnote $1\nsleep inf & wait\n"},
}

// scene is one case: a namespace, and a directory that every container has at /host.
type scene struct {
	*cluster.Namespace
	t   *testing.T
	dir string
}

func begin(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	ns := cluster.Shared(t).Namespace(t)
	// Not t.TempDir: containers still write here while the test is cleaned up.
	dir, err := os.MkdirTemp("", "scene")
	s := &scene{Namespace: ns, t: t, dir: dir}
	s.check(err)
	s.check(os.Chmod(dir, 0o777))
	s.write("journal", "")
	return s
}

// shell returns an image that runs its argument as a script, and has its tag in /version.
func (s *scene) shell(tag string) string {
	return s.image("shell:"+tag, v1.Config{Entrypoint: []string{"sh", "-c"}, Cmd: []string{"exec serve main"}}, images.File{Path: "/version", Content: tag + "\n"})
}

func (s *scene) image(name string, config v1.Config, files ...images.File) string {
	return s.Cluster.Image(s.t, name, func(t testing.TB) v1.Image {
		return images.New(t, config, images.BusyboxLayer(t), images.Layer(t, slices.Concat(files, tools)...))
	})
}

// complete mounts /host, and gives a container without an image the shell.
func (s *scene) complete(spec *corev1.PodSpec) {
	// A kubelet without cluster DNS warns at each sync of any other pod, and its events fall minutes behind.
	spec.DNSPolicy = cmp.Or(spec.DNSPolicy, corev1.DNSDefault)
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "host", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: s.dir}}})
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			c := &list[i]
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "host", MountPath: "/host"})
			if c.Image == "" {
				c.Image = s.shell("1")
			}
		}
	}
}

// decode reads YAML in which HOST_DIR stands for the shared directory's path on the host.
func decode[T any](s *scene, text string) (value T) {
	s.t.Helper()
	s.check(yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "HOST_DIR", s.dir)), &value))
	return value
}

func (s *scene) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Name, Name: name, Labels: map[string]string{"colour": "green"}}
}

// start creates the pod that the scene's other methods are about. Its name is p.
func (s *scene) start(spec string) {
	s.t.Helper()
	s.startNamed("p", spec)
}

func (s *scene) startNamed(name, spec string) {
	s.t.Helper()
	pod := &corev1.Pod{ObjectMeta: s.meta(name), Spec: decode[corev1.PodSpec](s, spec)}
	s.complete(&pod.Spec)
	s.check(s.Client().Create(s.t.Context(), pod))
}

// prints runs a pod to its end, and compares what the container main printed.
func (s *scene) prints(spec string, lines ...string) *corev1.Pod {
	s.t.Helper()
	s.start("\nrestartPolicy: Never" + spec)
	pod := s.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	s.equal("the output", s.Logs("p", "main"), strings.Join(lines, "\n")+"\n")
	return pod
}

func (s *scene) patch(patch string) {
	s.t.Helper()
	s.check(s.Client().Patch(s.t.Context(), &corev1.Pod{ObjectMeta: s.meta("p")}, client.RawPatch(types.StrategicMergePatchType, []byte(patch))))
}

func (s *scene) setImage(container, image string) {
	s.t.Helper()
	s.patch(`{"spec": {"containers": [{"name": "` + container + `", "image": "` + image + `"}]}}`)
}

// remove begins the pod's deletion. A finalizer keeps its last status on show.
func (s *scene) remove(options ...client.DeleteOption) {
	s.t.Helper()
	s.patch(`{"metadata": {"finalizers": ["example.com/keep"]}}`)
	s.check(s.Client().Delete(s.t.Context(), &corev1.Pod{ObjectMeta: s.meta("p")}, options...))
}

func (s *scene) write(name, content string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	s.check(os.WriteFile(path, []byte(content), 0o666))
	s.check(os.Chmod(path, 0o666))
}

func (s *scene) cue(name string) {
	s.t.Helper()
	s.write(name, "")
}

func (s *scene) withdraw(cue string) {
	s.t.Helper()
	s.check(os.Remove(filepath.Join(s.dir, cue)))
}

func (s *scene) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	s.check(err)
	return string(content)
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) equal(what, got, want string) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
