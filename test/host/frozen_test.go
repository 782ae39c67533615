package host

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

// Each directory of testdata/frozen is what one release left when it was killed, and is never made anew.
// Its keys were made for it and guard nothing. PODSTEAD_FREEZE=NAME adds one.
const frozenDir = "testdata/frozen"

// changedSince matches what a running pod no longer has as that release did. test/upgrade takes over such pods.
var changedSince = map[string]*regexp.Regexp{
	"0.1": regexp.MustCompile(`node/runtime/identity\.json|/log\.next$|/run/containers/\*/(logs|log|log\.tmp)$`),
}

// frozenRoot is the same in every private host, as volumes record their paths.
const frozenRoot = "/run/frozen"

// The image is one line of text, and the host lends it a shell, so that nothing frozen is a program.
const frozenObjects = `
{apiVersion: v1, kind: Secret, metadata: {name: frozen}, stringData: {value: from the Secret}}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: frozen}
spec:
  image: localhost/frozen:1
  command: [/lent/busybox, sh, -c, "trap exit TERM; echo running; /lent/busybox sleep inf & wait"]
  memory: 32Mi
  cpu: 10m
  provides: {http: 8080}
  hostPorts: {http: 18080}
  hardening: {user: 1000, writablePaths: [/scratch]}
  volumes: [{name: data, size: 1Mi, mountPath: /data}]
  grants: [{name: secret, secret: frozen, mountPath: /secret}]
  pod:
    extraVolumes: [{name: lent, hostPath: {path: /run/frozen/lent}}]
    extraVolumeMounts: [{name: lent, mountPath: /lent, readOnly: true}]
`

func TestWhatEachReleaseLeftIsOpenedWhole(t *testing.T) {
	t.Parallel()
	if name := os.Getenv("PODSTEAD_FREEZE"); name != "" {
		t.Run("freezing", func(t *testing.T) { atFrozenRoot(t, filepath.Join(frozenDir, name), freeze) })
	}
	releases, err := filepath.Glob(frozenDir + "/*")
	if len(releases) == 0 {
		t.Fatalf("nothing is frozen (%v)", err)
	}
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) { atFrozenRoot(t, release, openFrozen) })
	}
}

func atFrozenRoot(t *testing.T, release string, body func(t *testing.T, s *cluster.Standalone, release string)) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		disk, err := os.MkdirTemp("", "frozen") // Pods use it until the host ends.
		check(t, errors.Join(err, os.Mkdir(frozenRoot, 0o755), os.Mkdir(filepath.Join(disk, "lent"), 0o755)))
		s.Run(t, "mount", "--bind", disk, frozenRoot)
		s.Run(t, "install", isolate.Need(t, "busybox"), frozenRoot+"/lent/busybox")
		s.DataDir = frozenRoot + "/data"
		body(t, s, release)
	})
}

func freeze(t *testing.T, s *cluster.Standalone, release string) {
	check(t, errors.Join(os.MkdirAll(frozenDir, 0o755), os.Mkdir(release, 0o755)))
	s.Up(t, "--no-node")
	s.Stop(t)
	// `up` waits for a clock that is earlier than its authorities.
	for _, name := range []string{"ca", "front-proxy-ca"} {
		keyPEM, err := os.ReadFile(filepath.Join(s.DataDir, "pki", name+".key"))
		check(t, err)
		key, err := pki.ParseKey(keyPEM)
		check(t, err)
		authority, err := pki.NewAuthority("podstead-"+name, key, 200*365*24*time.Hour, time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(s.DataDir, "pki", name+".crt"), authority.CertificatePEM(), 0o600))
	}
	image := images.New(t, v1.Config{}, images.Layer(t, images.File{Path: "/value", Content: "from the image, "}))
	s.Run(t, cluster.Binary(t), "image", "import", images.DockerArchive(t, "localhost/frozen:1", image), "--data-dir", s.DataDir)
	s.Up(t)
	ns := s.Namespace(t)
	ns.Apply(frozenObjects)
	ns.AwaitWorkload("frozen")
	ns.Exec("frozen-0", "main", "/lent/busybox", "sh", "-c", `echo -n "from the claim, " >/data/value; echo -n "from the emptyDir, " >/scratch/value; /lent/busybox sync -f /data`)

	objects, err := json.MarshalIndent(identities(t, s), "", " ")
	check(t, errors.Join(err, os.WriteFile(release+"/objects.json", append(objects, '\n'), 0o644)))
	check(t, os.WriteFile(release+"/running.txt", []byte(runningState(t, s)), 0o644))
	s.Run(t, cluster.Binary(t), "snapshot", "save", release+"/snapshot", "--data-dir", s.DataDir)
	check(t, os.Chmod(release+"/snapshot", 0o644))
	s.Kill(t)
	// A plain bind mount shows what outlasts a reboot: none of the mounts, and the claim's file that one of them covers.
	disk, err := os.MkdirTemp("", "disk")
	check(t, err)
	s.Run(t, "mount", "--bind", "--make-private", frozenRoot, disk)
	// cgroup.json describes this machine.
	s.Run(t, "tar", "-czf", release+"/data.tar.gz", "--sparse", "--numeric-owner",
		"--exclude=podstead.log", "--exclude=cgroup.json", "--exclude=*.tmp", "-C", disk, "data")
}

func openFrozen(t *testing.T, s *cluster.Standalone, release string) {
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(release, name))
		check(t, err)
		return content
	}
	var objects map[string]string
	check(t, json.Unmarshal(read("objects.json"), &objects))
	expectObjects := func(where string) {
		if diff := cmp.Diff(objects, identities(t, s)); diff != "" {
			t.Errorf("the objects in %s (-frozen +now):\n%s", where, diff)
		}
	}
	s.Run(t, "tar", "-xzf", release+"/data.tar.gz", "--numeric-owner", "-C", frozenRoot)
	s.Up(t)
	var pods corev1.PodList
	if check(t, s.Client.List(t.Context(), &pods)); len(pods.Items) != 1 {
		t.Fatalf("there are %d pods", len(pods.Items))
	}
	ns := s.ExistingNamespace(t, pods.Items[0].Namespace)

	// To the node this is a reboot. Only by its records does it know of the earlier run.
	ns.AwaitPod("frozen-0", readyAfter(1))
	ns.AwaitWorkload("frozen")
	const want = "from the image, from the claim, from the emptyDir, from the Secret"
	if got := ns.Exec("frozen-0", "main", "/lent/busybox", "cat", "/value", "/data/value", "/scratch/value", "/secret/value"); got != want {
		t.Errorf("the container reads %q", got)
	}
	if got, err := ns.TryLogs(t.Context(), "frozen-0", corev1.PodLogOptions{Previous: true}); got != "running\n" {
		t.Errorf("the log of the earlier run is %q (%v)", got, err)
	}
	expectObjects("the data directory")
	// Processes cannot be frozen. But a release that keeps its own as the frozen one did can take those over.
	ns.Eventually("a running pod to be kept as it was, or else a test that the old form is taken over", func(context.Context) error {
		changed := changedSince[filepath.Base(release)]
		lines := func(state string) []string {
			return slices.DeleteFunc(strings.Split(state, "\n"), func(line string) bool { return changed != nil && changed.MatchString(line) })
		}
		if diff := cmp.Diff(lines(string(read("running.txt"))), lines(runningState(t, s))); diff != "" {
			return errors.New("(-frozen +now):\n" + diff)
		}
		return nil
	})
	s.Kill(t)
	s.Down(t)

	s.DataDir = frozenRoot + "/restored"
	s.Run(t, cluster.Binary(t), "snapshot", "restore", release+"/snapshot", "--data-dir", s.DataDir)
	s.Up(t)
	expectObjects("the snapshot")
}

// identities gives the UID of the Secret, of the Workload and of all that was made for it.
func identities(t *testing.T, s *cluster.Standalone) map[string]string {
	uids := map[string]string{}
	for kind, version := range map[string]string{
		"Workload": "podstead.dev/v1alpha1", "ControllerRevision": "apps/v1",
		"Pod": "v1", "Secret": "v1", "Service": "v1", "PersistentVolumeClaim": "v1", "PersistentVolume": "v1",
	} {
		var list unstructured.UnstructuredList
		list.SetAPIVersion(version)
		list.SetKind(kind + "List")
		check(t, s.Client.List(t.Context(), &list))
		for _, object := range list.Items {
			if strings.Contains(object.GetName(), "frozen") || object.GetNamespace() == "" {
				uids[kind+" "+object.GetName()] = string(object.GetUID())
			}
		}
	}
	return uids
}
