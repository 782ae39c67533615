package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/fakezones"
	"github.com/podstead/podstead/test/framework/images"
)

const (
	zonesCIDR  = "10.244.8.0/24"
	storePod   = "store-0"
	forIllumos = `
  nodeSelector: {kubernetes.io/os: illumos}
  tolerations: [{key: podstead.dev/os, value: illumos}]`
)

// zonesNode is podstead-node with the zones runtime, on fakes of illumos' programs.
type zonesNode struct {
	*cluster.Standalone
	host    *fakezones.Host
	dir     string
	flags   []string
	process *cluster.Process
}

func (n *zonesNode) start(t *testing.T) {
	n.process = n.Start(t, n.Command(context.Background(), nodeProgram.Path(t), n.flags...))
	n.Eventually(t, "the node to be ready", func(context.Context) error {
		if !strings.Contains(n.process.Log(), "is ready") {
			return errors.New("it has not said so")
		}
		return nil
	})
}

// allocated lists all that the node and the host hold, apart from images.
func (n *zonesNode) allocated(t *testing.T) cluster.Footprint {
	held, state := cluster.TakeFootprint(t), n.host.State()
	held["zones"] = []string{fmt.Sprintf("%d zones, %d VNICs, %d datasets", len(state.Zones), len(state.VNICs), len(state.Datasets))}
	// A file that goes during the walk is as good as gone.
	_ = fs.WalkDir(os.DirFS(n.dir), "node", func(path string, _ fs.DirEntry, _ error) error {
		if path == "node/zones/images" {
			return fs.SkipDir
		}
		// This one is made for the first pod, and stays.
		if path != "node/pods" {
			held["files"] = append(held["files"], path)
		}
		return nil
	})
	return held
}

func (n *zonesNode) awaitAllocated(t *testing.T, want cluster.Footprint) {
	t.Helper()
	n.Eventually(t, "the host to be as it was", func(context.Context) error {
		if diff := cmp.Diff(want, n.allocated(t)); diff != "" {
			return errors.New("(-before +after):\n" + diff)
		}
		return nil
	})
}

// storeImage serves /data over HTTP, and has its tag in /version.
func (n *zonesNode) storeImage(t *testing.T, tag string) string {
	return n.Image(t, "illumos/store:"+tag, func(t testing.TB) v1.Image {
		files := []images.File{{Path: "version", Content: tag}, {Path: ".wh.hidden"}}
		for path, script := range fakezones.Userland() {
			files = append(files, images.File{Path: path, Content: script, Mode: 0o755})
		}
		config := v1.Config{Cmd: []string{"sh", "-c", "trap exit TERM; echo serving $(cat /version); httpd -f -p 8080 -h /data & wait"}}
		return images.New(t, config, images.BusyboxLayer(t), images.Layer(t, images.File{Path: "hidden"}), images.Layer(t, files...))
	})
}

func TestTheZonesExampleFromStartToDeletion(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--no-node")
		kubeconfig, authority := nodeCredentials(t, s.Kubeconfig)
		n := &zonesNode{Standalone: s, host: fakezones.Install(t, netip.MustParsePrefix(zonesCIDR)), dir: t.TempDir()}
		serving := servingCertificate(t, s)
		n.flags = []string{
			"--runtime", "zones", "--zone-programs", n.host.Programs, "--zone-dataset", n.host.Dataset, "--zone-link", n.host.Link, "--pod-cidr", zonesCIDR,
			"--kubeconfig", kubeconfig, "--client-ca-file", authority, "--data-dir", n.dir, "--tls-cert-file", serving, "--tls-private-key-file", serving,
		}
		n.start(t)
		ns, empty := s.Namespace(t), n.allocated(t)

		expectNoZoneFor(t, n, ns)
		expectACertificateInAZone(t, n, ns)
		n.awaitAllocated(t, empty)

		first := startZonesExample(t, n, ns)
		equal(t, "the log", ns.Logs(storePod, "main"), "serving 1\n")
		equal(t, "what the container sees", ns.Exec(storePod, "main", "sh", "-c", "echo $(hostname) $(id -u) $(cat /etc/store/password) $(ls /hidden 2>/dev/null)"), "store-0 1000 secret")
		equal(t, "the pod's own line of /etc/hosts", ns.Exec(storePod, "main", "grep", "-c", "^"+first.Status.PodIP, "/etc/hosts"), "1")
		ns.Store(storePod, "kept")
		equal(t, "what the pod's address serves", ns.Stored(storePod), "kept")

		n.process.Signal(t, syscall.SIGKILL)
		n.start(t)
		equal(t, "the image after the node's restart", ns.Exec(storePod, "main", "cat", "/version"), "1")
		equal(t, "the container after the node's restart", cluster.ContainerStatus(ns.AwaitPod(storePod, cluster.Ready), "main").ContainerID, cluster.ContainerStatus(first, "main").ContainerID)
		equal(t, "the log after the node's restart", ns.Logs(storePod, "main"), "serving 1\n")

		applyZonesExample(t, ns, n.storeImage(t, "2"))
		ns.AwaitWorkload("store")
		if ns.AwaitPod(storePod, cluster.Ready).UID == first.UID {
			t.Error("the image was changed in place")
		}
		equal(t, "the new image", ns.Exec(storePod, "main", "cat", "/version"), "2")
		equal(t, "the data under the new image", ns.Stored(storePod), "kept")

		ns.Delete("store", &v1alpha1.Workload{})
		ns.AwaitPods()
		n.awaitAllocated(t, empty)
		equal(t, "the node's exit code", n.process.Signal(t, syscall.SIGTERM), 0)
		s.Run(t, nodeProgram.Path(t), "down", "--data-dir", n.dir, "--zone-programs", n.host.Programs)
	})
}

// expectNoZoneFor offers the node pods that must not get a zone, and deletes them.
func expectNoZoneFor(t *testing.T, n *zonesNode, ns *cluster.Namespace) {
	image, calls := n.storeImage(t, "1"), len(n.host.State().Calls)
	ns.Apply(pod("linux")+` {containers: [{name: main, image: %q}]}`, image)
	ns.Apply(pod("refused")+forIllumos+`
  containers: [{name: main, image: %q, resources: {limits: {cpu: 535m}}}]`, image)
	ns.Apply(pod("unpulled")+forIllumos+`
  containers: [{name: main, image: %q}]`, image+"-absent")

	ns.AwaitPod("linux", func(p *corev1.Pod) error {
		if conditions := fmt.Sprint(p.Status.Conditions); !strings.Contains(conditions, "untolerated taint") {
			return fmt.Errorf("its conditions are %s", conditions)
		}
		return nil
	})
	refused := ns.AwaitPod("refused", cluster.InPhase(corev1.PodFailed))
	if status := refused.Status; status.Reason != v1alpha1.ReasonUnsupportedPodSpec || !strings.HasPrefix(status.Message, "spec.containers[0].resources.limits[cpu]") {
		t.Errorf("the pod failed with %s: %s", status.Reason, status.Message)
	}
	for _, dir := range []string{"pods", "volumes"} {
		if _, err := os.Stat(filepath.Join(n.dir, "node", dir, string(refused.UID))); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("looking for the refused pod in %s gave %v", dir, err)
		}
	}
	ns.AwaitPod("unpulled", waiting("main", "ImagePullBackOff"))
	equal(t, "the programs that were run for these pods", fmt.Sprint(n.host.State().Calls[calls:]), "[]")
	for _, name := range []string{"linux", "refused", "unpulled"} {
		ns.Delete(name, &corev1.Pod{})
	}
}

func startZonesExample(t *testing.T, n *zonesNode, ns *cluster.Namespace) *corev1.Pod {
	ns.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: store-login}, stringData: {password: secret}}`)
	ns.Apply(`
apiVersion: v1
kind: PersistentVolume
metadata: {name: store}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  local: {path: %q}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [illumos]}]}]}}
`, t.TempDir())
	applyZonesExample(t, ns, n.storeImage(t, "1"))
	ns.AwaitWorkload("store")
	return ns.AwaitPod(storePod, cluster.Ready)
}

func applyZonesExample(t *testing.T, ns *cluster.Namespace, image string) {
	text, err := os.ReadFile(filepath.Join(cluster.SourceDir(t), "examples", "zones.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	ns.Apply("%s", strings.Replace(string(text), "registry.example/illumos/store:1", image, 1))
}

// expectACertificateInAZone runs a pod with both of the certificates API's projections, and deletes it.
func expectACertificateInAZone(t *testing.T, n *zonesNode, ns *cluster.Namespace) {
	signer := ns.PodSigner()
	signer.Answer("Issued")
	name, roots := signer.Publish("roots", ns.NewAuthority())
	ns.Apply(pod("certified")+forIllumos+`
  containers: [{name: main, image: %q, command: %s, volumeMounts: [{name: tls, mountPath: /tls}]}]
  volumes:
  - name: tls
    projected:
      sources:
      - podCertificate: {signerName: %s, keyType: ECDSAP256, credentialBundlePath: bundle}
      - clusterTrustBundle: {name: %q, path: roots}`, n.storeImage(t, "1"), cluster.Idle, signer.Name, name)
	ns.AwaitPod("certified", cluster.Ready)
	equal(t, "the certificate's fault", signer.Verify(ns.Exec("certified", "main", "cat", "/tls/bundle")), nil)
	equal(t, "the trust bundle", ns.Exec("certified", "main", "cat", "/tls/roots"), strings.TrimSpace(roots))
	signer.Answer("")
	ns.Delete("certified", &corev1.Pod{})
}
