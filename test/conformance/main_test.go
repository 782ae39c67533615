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
	// await NAME waits for the test to create that file.
	{Path: "/bin/await", Mode: 0o755, Content: "#!/bin/sh\nuntil test -e /host/$1; do sleep 0.3; done\n"},
	// serve NAME [SECONDS] notes NAME, and NAME-stop that long after SIGTERM.
	{Path: "/bin/serve", Mode: 0o755, Content: "#!/bin/sh\ntrap \"sleep ${2:-0}; note $1-stop; exit 0\" TERM\nnote $1\nsleep inf & wait\n"},
}

// fixture is one case: a namespace, and a directory that every container has at /host.
type fixture struct {
	*cluster.Namespace
	t   *testing.T
	dir string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	ns := cluster.Shared(t).Namespace(t)
	// Not t.TempDir: containers still write here while the test is cleaned up.
	dir, err := os.MkdirTemp("", "fixture")
	f := &fixture{Namespace: ns, t: t, dir: dir}
	f.check(err)
	f.check(os.Chmod(dir, 0o777))
	f.write("journal", "")
	return f
}

// shell returns an image that runs its argument as a script, and has its tag in /version.
func (f *fixture) shell(tag string) string {
	return f.image("shell:"+tag, v1.Config{Entrypoint: []string{"sh", "-c"}, Cmd: []string{"exec serve main"}}, images.File{Path: "/version", Content: tag + "\n"})
}

func (f *fixture) image(name string, config v1.Config, files ...images.File) string {
	return f.Cluster.Image(f.t, name, func(t testing.TB) v1.Image {
		return images.New(t, config, images.BusyboxLayer(t), images.Layer(t, slices.Concat(files, tools)...))
	})
}

// complete mounts /host, and gives a container without an image the shell.
func (f *fixture) complete(spec *corev1.PodSpec) {
	// A kubelet without cluster DNS warns at each sync of any other pod, and its events fall minutes behind.
	spec.DNSPolicy = cmp.Or(spec.DNSPolicy, corev1.DNSDefault)
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "host", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: f.dir}}})
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			c := &list[i]
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "host", MountPath: "/host"})
			if c.Image == "" {
				c.Image = f.shell("1")
			}
		}
	}
}

// decode reads YAML in which HOST_DIR stands for the shared directory's path on the host.
func decode[T any](f *fixture, text string) (value T) {
	f.t.Helper()
	f.check(yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "HOST_DIR", f.dir)), &value))
	return value
}

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.Name, Name: name, Labels: map[string]string{"colour": "green"}}
}

// start creates the pod that the fixture's other methods are about. Its name is p.
func (f *fixture) start(spec string) {
	f.t.Helper()
	f.startNamed("p", spec)
}

func (f *fixture) startNamed(name, spec string) {
	f.t.Helper()
	pod := &corev1.Pod{ObjectMeta: f.meta(name), Spec: decode[corev1.PodSpec](f, spec)}
	f.complete(&pod.Spec)
	f.check(f.Client().Create(f.t.Context(), pod))
}

// prints runs a pod to its end, and compares what the container main printed.
func (f *fixture) prints(spec string, lines ...string) *corev1.Pod {
	f.t.Helper()
	f.start("\nrestartPolicy: Never" + spec)
	pod := f.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	f.equal("the output", f.Logs("p", "main"), strings.Join(lines, "\n")+"\n")
	return pod
}

func (f *fixture) patch(patch string) {
	f.t.Helper()
	f.check(f.Client().Patch(f.t.Context(), &corev1.Pod{ObjectMeta: f.meta("p")}, client.RawPatch(types.StrategicMergePatchType, []byte(patch))))
}

func (f *fixture) setImage(container, image string) {
	f.t.Helper()
	f.patch(`{"spec": {"containers": [{"name": "` + container + `", "image": "` + image + `"}]}}`)
}

// remove begins the pod's deletion. A finalizer keeps its last status on show.
func (f *fixture) remove(options ...client.DeleteOption) {
	f.t.Helper()
	f.patch(`{"metadata": {"finalizers": ["example.com/keep"]}}`)
	f.check(f.Client().Delete(f.t.Context(), &corev1.Pod{ObjectMeta: f.meta("p")}, options...))
}

func (f *fixture) write(name, content string) {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	f.check(os.WriteFile(path, []byte(content), 0o666))
	f.check(os.Chmod(path, 0o666))
}

func (f *fixture) trigger(name string) {
	f.t.Helper()
	f.write(name, "")
}

func (f *fixture) untrigger(name string) {
	f.t.Helper()
	f.check(os.Remove(filepath.Join(f.dir, name)))
}

func (f *fixture) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	f.check(err)
	return string(content)
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) equal(what, got, want string) {
	f.t.Helper()
	if got != want {
		f.t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
