package guest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/images"
)

const (
	// dataDir is not the default, so that everything has to find it in /etc/default/podstead.
	dataDir  = "/srv/podstead"
	storePod = "/api/v1/namespaces/default/pods/store-0"
	// storeRuns matches the command line of the store's process.
	storeRuns = "/store"
)

const manifest = `
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: store}
spec:
  image: example.test/store:1
  command: [/store]
  memory: 64Mi
  cpu: 250m
  pod: {resources: {limits: {cpu: 500m}}}
  provides: {http: 8080}
  hardening: {user: 1000}
  probes: {readiness: {httpGet: {path: /ready, port: http}, periodSeconds: 5, timeoutSeconds: 30}}
  volumes:
  - {name: xfs, size: 256Mi, mountPath: /data}
  - {name: ext4, size: 16Mi, mountPath: /data/ext4}
`

// A host is a machine that is to run testdata/store as a Workload, under podstead.service.
type host struct {
	*machine
	// url is the store's Service.
	url string
}

// newHost makes a guest that is off, and lacks the package.
func newHost(t *testing.T) *host {
	program, err := os.ReadFile(filepath.Join(*guestDir, "given/store"))
	check(t, err)
	// The stop signal is not the one that systemd would send.
	image := images.New(t, v1.Config{StopSignal: "SIGUSR1"}, images.Layer(t, images.File{Path: "/store", Content: string(program), Mode: 0o755}))
	config, err := image.ConfigFile()
	check(t, err)
	config.Architecture = *arch
	image, err = mutate.ConfigFile(image, config)
	check(t, err)
	archive, err := os.ReadFile(images.DockerArchive(t, "example.test/store:1", image))
	check(t, err)
	h := &host{machine: newMachine(t, map[string]string{"store.tar": string(archive), "store.yaml": manifest})}
	h.explain(t)
	return h
}

func (h *host) install(t *testing.T, file string) {
	t.Helper()
	force := ""
	if h.run(t, "dpkg-query --show runc || true") == "" {
		// A guest of another architecture has its packages' files, but dpkg did not put them there.
		force = "--force-depends"
	}
	h.run(t, "dpkg --install --force-confold "+force+" /mnt/given/"+file)
}

// enable does what the manual says, and returns once the store serves.
func (h *host) enable(t *testing.T) {
	t.Helper()
	h.run(t, `printf '%s\n' 'PODSTEAD_FLAGS="-f /mnt/given/store.yaml"' 'PODSTEAD_DATA_DIR="`+dataDir+`"' >>/etc/default/podstead`)
	h.run(t, "podstead image import /mnt/given/store.tar; systemctl enable --now podstead")
	h.awaitStore(t)
}

type apiRequest struct{ Kubeconfig, Path string }

func get[T any](h *host, path string) (object T, err error) {
	body, err := h.call("API", apiRequest{dataDir + "/kubeconfig", path})
	if err != nil {
		return object, err
	}
	return object, json.Unmarshal([]byte(body), &object)
}

// awaitStore returns the store's pod once it is Ready, and answers through its Service.
func (h *host) awaitStore(t *testing.T) (pod corev1.Pod) {
	t.Helper()
	eventually(t, "the store to serve", func() error {
		service, err := get[corev1.Service](h, "/api/v1/namespaces/default/services/store")
		if err != nil {
			return err
		}
		if pod, err = get[corev1.Pod](h, storePod); err != nil {
			return err
		}
		if statuses := pod.Status.ContainerStatuses; len(statuses) == 0 || !statuses[0].Ready {
			return fmt.Errorf("its status is %s", &pod.Status)
		}
		h.url = "http://" + service.Spec.ClusterIP + ":8080"
		_, err = h.call("Fetch", h.url+"/ready")
		return err
	})
	return pod
}

// stored returns the entries in one of the store's files.
func (h *host) stored(t *testing.T, file string) []string {
	t.Helper()
	content, err := h.call("Fetch", h.url+"/files/"+file)
	check(t, err)
	return strings.Fields(content)
}

// ceilings matches the limits over all pods, which follow what the rest of the host uses.
var ceilings = regexp.MustCompile(`(/pods-\w+/(?:memory|pids)\.max:)\d+`)

// limits lists the settings of every cgroup in the pods' scope.
func (h *host) limits(t *testing.T) string {
	t.Helper()
	return ceilings.ReplaceAllString(h.run(t, `cd /sys/fs/cgroup; find podstead-??????.scope -name memory.max -o -name memory.swap.max -o -name memory.oom.group \
		-o -name cpu.max -o -name cpu.weight -o -name pids.max | sort | xargs grep .`), "${1}set")
}

func (h *host) mainPID(t *testing.T) string {
	t.Helper()
	return h.run(t, "systemctl show --value --property=MainPID podstead")
}

// expectFirstTry fails the test if systemd has had to start the service again.
func (h *host) expectFirstTry(t *testing.T) {
	t.Helper()
	h.expect(t, "systemctl show --value --property=NRestarts podstead", "0")
}
