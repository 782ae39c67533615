package node

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

// imageWithVolumes is busybox with files and VOLUMEs.
func imageWithVolumes(t *testing.T, ns *cluster.Namespace, volumes []string, files ...images.File) string {
	config := v1.Config{Volumes: map[string]struct{}{}}
	for _, path := range volumes {
		config.Volumes[path] = struct{}{}
	}
	return ns.Cluster.Registry.Push(t, ns.Name+":1", images.New(t, config, images.BusyboxLayer(t), images.Layer(t, files...)))
}

func TestAnImagesVolumeIsWritableUnderAReadOnlyRoot(t *testing.T) {
	ns, _ := begin(t)
	host := t.TempDir()
	if err := os.WriteFile(filepath.Join(host, "of-the-host"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	image := imageWithVolumes(t, ns, []string{"/cache", "absent/", "/escape", "/loop", "/cache/seed", "/", "/sys/fs/cgroup", "/etc"},
		images.File{Path: "cache/", UID: 70, GID: 71, Mode: 0o750},
		images.File{Path: "cache/seed", Content: "seed", UID: 70},
		images.File{Path: "cache/out", Link: host},
		images.File{Path: "escape", Link: "../../../../../../../../.." + host},
		images.File{Path: "loop", Link: "loop"})
	ns.Apply(pod("db")+`
  containers:
  - name: main
    image: %q
    command: %s
    securityContext: {readOnlyRootFilesystem: true, runAsUser: 70}
    resources: {limits: {ephemeral-storage: 4Mi}}
`, image, cluster.Idle)
	ns.AwaitPod("db", cluster.Ready)
	sh := func(script string) string { return ns.Exec("db", "main", "sh", "-c", script) }
	equal(t, "the copy", sh(`echo $(stat -c %u:%g:%a /cache /absent) $(cat /cache/seed /etc/hostname)`), "70:71:750 0:0:755 seeddb")
	equal(t, "the host's files", sh(`ls -A /escape/; ls -A /cache/out/`), "")
	equal(t, "the writes", sh(`echo more >> /cache/seed; cat /cache/seed; touch /bin/new 2>&1 | grep -c Read-only`), "seedmore\n1")

	_, _ = ns.TryExec(t.Context(), "db", "main", "kill", "1") // It may not live to answer.
	ns.AwaitPod("db", runningAfter("main", 1))
	equal(t, "the next run's copy", sh(`cat /cache/seed`), "seed")

	_, _ = ns.TryExec(t.Context(), "db", "main", "dd", "if=/dev/zero", "of=/cache/big", "bs=1M", "count=5")
	evicted := ns.AwaitPod("db", cluster.InPhase(corev1.PodFailed))
	equal(t, "an eviction for storage", strings.Contains(evicted.Status.Message, "ephemeral-storage limit"), true)
}

func TestAnImagesVolumeNeverTakesAClaimsData(t *testing.T) {
	ns, _ := begin(t)
	image := imageWithVolumes(t, ns, []string{"/var/db/data"}, images.File{Path: "var/db/data/seed"}, images.File{Path: "short", Link: "/var/db/data/sub"})
	cases := []struct {
		name, mountPath string
		readOnlyRoot    bool
		// lands is where a file that is written to the VOLUME shows up.
		lands, event string
	}{
		{"at", "/var/db/data/", true, "claim", ""},
		{"above", "/var/db", true, "claim", ""},
		{"below", "/var/db/data/sub", true, "nowhere", "VolumeLeftReadOnly"},
		{"linked", "/short", false, "volume", "VolumeNotPersistent"},
		{"beside", "/data", true, "volume", "VolumeNotPersistent"},
	}
	var containers []string
	for _, c := range cases {
		containers = append(containers, fmt.Sprintf(`{name: %[1]s, image: %[2]q, command: %[3]s, securityContext: {readOnlyRootFilesystem: %[4]t}, resources: {limits: {ephemeral-storage: 4Mi}},
    volumeMounts: [{name: data, mountPath: %[5]s, subPath: %[1]s}, {name: data, mountPath: /claim, subPath: %[1]s, readOnly: true}]}`,
			c.name, image, cluster.Idle, c.readOnlyRoot, c.mountPath))
	}
	ns.Apply(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: local-directory, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
---
`+pod("db")+`
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  containers: [%s]
`, strings.Join(containers, ", "))
	ns.AwaitPod("db", cluster.Ready)

	var want []string
	for _, c := range cases {
		equal(t, c.name, ns.Exec("db", c.name, "sh", "-c", `
			touch "$0/mark" && test -e /claim/mark || echo the claim is hidden
			mkdir -p /var/db/data
			if ! touch /var/db/data/row; then echo nowhere; elif find /claim | grep -q row; then echo claim; else echo volume; fi`, c.mountPath), c.lands)
		if c.event != "" {
			want = append(want, "spec.containers{"+c.name+"} "+c.event)
		}
	}
	slices.Sort(want)
	ns.Eventually("the warnings", func(ctx context.Context) error {
		var events corev1.EventList
		if err := ns.Client().List(ctx, &events); err != nil {
			return err
		}
		var got []string
		for _, e := range events.Items {
			if strings.Contains(e.Message, "VOLUME") {
				got = append(got, e.InvolvedObject.FieldPath+" "+e.Reason)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("they are %q, not %q", got, want)
		}
		return nil
	})

	_, _ = ns.TryExec(t.Context(), "db", "beside", "kill", "1") // It may not live to answer.
	restarted := ns.AwaitPod("db", runningAfter("beside", 1))
	equal(t, "the next run's files", ns.Exec("db", "beside", "sh", "-c", "echo $(ls /var/db/data)"), "row seed")
	equal(t, "a condition that names the VOLUME", slices.ContainsFunc(restarted.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == v1alpha1.PodConditionVolumeNotPersistent && strings.Contains(c.Message, "/var/db/data")
	}), true)

	kept := func() int {
		dirs, _ := filepath.Glob(filepath.Join(ns.Cluster.DataDir, "node", "*", "pods", string(restarted.UID), "volumes", "beside"))
		return len(dirs)
	}
	equal(t, "the directories kept", kept(), 1)
	_, _ = ns.TryExec(t.Context(), "db", "beside", "dd", "if=/dev/zero", "of=/var/db/data/big", "bs=1M", "count=5")
	ns.AwaitPod("db", cluster.InPhase(corev1.PodFailed))
	equal(t, "the directories kept after an eviction", kept(), 0)
}

func TestAnImageCannotAskForEndlessVolumes(t *testing.T) {
	ns, _ := begin(t)
	var volumes []string
	for i := range 101 {
		volumes = append(volumes, fmt.Sprint("/", i))
	}
	ns.Apply(pod("db")+`
  containers: [{name: main, image: %q, command: %s}]
`, imageWithVolumes(t, ns, volumes, images.File{Path: "name"}), cluster.Idle)
	ns.AwaitPod("db", waitingBecause("main", "CreateContainerConfigError", "101 VOLUMEs"))
}
