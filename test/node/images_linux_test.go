package node

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/shared/imageinfo"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestImagesArePulledAsConfiguredListedAndRemoved(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		image := func(args ...string) (string, error) {
			return cluster.Output(s.Command(t.Context(), cluster.Binary(t), append([]string{"image", args[0], "--data-dir", s.DataDir}, args[1:]...)...))
		}
		expect := func(fails bool, pattern string, args ...string) {
			t.Helper()
			out, err := image(args...)
			if said := fmt.Sprintln(out, err); (err != nil) != fails || !regexp.MustCompile(pattern).MatchString(said) {
				t.Errorf("image %s: got %s, want %q", args, said, pattern)
			}
		}
		hosts := t.TempDir()
		configure := func(registry, text string) string {
			path := filepath.Join(hosts, registry, "hosts.toml")
			must(os.MkdirAll(filepath.Dir(path), 0o700))
			must(os.WriteFile(path, []byte(text), 0o600))
			return path
		}
		backend := images.NewRegistry(t)
		listener, err := net.Listen("tcp", isolate.Address+":0")
		must(err)
		lan := &httptest.Server{Listener: listener, Config: &http.Server{Handler: httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: backend.Host})}}
		lan.Start()
		defer lan.Close()
		lanHost := listener.Addr().String()
		backend.Push(t, "app:1", images.Busybox(t))
		backend.Push(t, "library/files:1", filesImage(t, images.File{Path: "name", Content: "mirrored"}))
		app := lanHost + "/app:1"

		broken := configure("docker.io", "server = "+lan.URL)
		s.Up(t, "--registry-hosts-dir", hosts)
		expect(false, `"images": \[\]`, "list", "-o", "json")
		ns := s.Namespace(t)
		ns.Apply(pod("db")+`
  volumes: [{name: mirrored, image: {reference: "files:1"}}, {name: imported, image: {reference: "%[1]s/only:1"}}]
  containers:
  - {name: main, image: %[2]q, command: %[3]s}
  - {name: mirrored, image: %[4]q, command: %[3]s, volumeMounts: [{name: mirrored, mountPath: /v}]}
  - {name: imported, image: %[4]q, command: %[3]s, volumeMounts: [{name: imported, mountPath: /v}]}
`, backend.Host, app, cluster.Idle, s.Busybox(t, "1"))
		ns.AwaitPod("db", waitingBecause("main", "ImagePullBackOff", fmt.Sprintf(`server = %q in %s`, lan.URL, filepath.Join(hosts, lanHost, "hosts.toml"))))
		ns.AwaitPod("db", waitingBecause("mirrored", "ImagePullBackOff", broken+": line 1"))
		ns.AwaitPod("db", waitingBecause("imported", "ImagePullBackOff", "only:1"))
		only := backend.Host + "/only:1"
		expect(false, "Imported", "import", images.OCIArchive(t, only, filesImage(t, images.File{Path: "name", Content: "imported"})))
		configure(lanHost, fmt.Sprintf("server = %q", lan.URL))
		configure("docker.io", fmt.Sprintf("server = %q", lan.URL))
		ns.AwaitPod("db", cluster.Ready)

		user := ns.Name + "/db"
		expect(false, `(?m)^docker.io/library/files:1 +[0-9a-f]{12} +\d+Ki +pulled +now +`+user+`\b`, "list")
		var listed struct{ Images []imageinfo.Image }
		out, err := image("list", "-o", "json")
		must(err)
		must(json.Unmarshal([]byte(out), &listed))
		equal(t, "the number of images", len(listed.Images), 4)
		refuseAll := func() {
			for _, i := range listed.Images {
				equal(t, "the import of "+i.Name, i.Imported, i.Name == only)
				expect(true, "in use by pod "+user, "remove", "--force", i.ID)
			}
		}
		refuseAll()

		// The pod comes back with its volumes after what amounts to a reboot, with no mirror.
		// One's image outlasts a collection, though it has lost its name to two others.
		s.Stop(t)
		s.Down(t)
		lan.Close()
		for _, content := range []string{"unused", "newest"} {
			expect(false, "Imported", "import", images.OCIArchive(t, only, filesImage(t, images.File{Path: "name", Content: content})))
		}
		refuseAll()
		configs, err := filepath.Glob(filepath.Join(s.DataDir, "node", "images", "configs", "*"))
		must(err)
		for _, config := range configs {
			must(os.Chtimes(config, time.Time{}, time.Now().Add(-48*time.Hour)))
		}
		s.Up(t, "--registry-hosts-dir", hosts)
		s.Eventually(t, "one image to be collected", func(context.Context) error {
			out, err := image("list")
			if err == nil && strings.Count(out, "\n") != len(configs)-1 {
				err = fmt.Errorf("of %d there are\n%s", len(configs), out)
			}
			return err
		})
		for _, name := range []string{"mirrored", "imported"} {
			ns.AwaitPod("db", runningAfter(name, 1))
			equal(t, "the volume", ns.Exec("db", name, "cat", "/v/name"), name)
		}

		ns.Delete("db", &corev1.Pod{})
		s.Eventually(t, "the image to be free", func(context.Context) error {
			_, err := image("remove", app)
			return err
		})
		s.Stop(t)
		expect(true, `(?s)Removed docker.io/library/files:1.*was imported.*--force`, "remove", only, "files:1")
		expect(false, "Removed "+only, "remove", "--force", only)
		out, err = image("list")
		must(err)
		equal(t, "the images left", strings.Count(out, "\n"), 2)
	})
}

func TestOnlyAVolumeMayBeBuiltForAnotherPlatform(t *testing.T) {
	ns, image := begin(t)
	files := filesImage(t, images.File{Path: "name"})
	config, err := files.ConfigFile()
	if err == nil {
		config.Architecture = "s390x"
		files, err = mutate.ConfigFile(files, config)
	}
	if err != nil {
		t.Fatal(err)
	}
	ns.Apply(pod("app")+`
  volumes: [{name: v, image: {reference: %[1]q}}]
  initContainers: [{name: read, image: %[2]q, command: [cat, /v/name], volumeMounts: [{name: v, mountPath: /v}]}]
  containers: [{name: main, image: %[1]q, command: [/name]}]
`, ns.Cluster.Registry.Push(t, "foreign:1", files), image)
	ns.AwaitPod("app", waitingBecause("main", "ImagePullBackOff", "built for linux/s390x"))
}
