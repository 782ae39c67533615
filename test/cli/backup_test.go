package cli

import (
	"strings"
	"testing"

	"github.com/podstead/podstead/api/v1alpha1"
)

// withBackup keeps its backups in a claim that only the Jobs mount.
const withBackup = `{replicas: 1, volumes: [{name: data, size: 16Mi, mountPath: /data}],
	pod: {labels: {app: store}, extraVolumes: [{name: repo, persistentVolumeClaim: {claimName: repo}}]},
	backup: {image: IMAGE1, memory: 32Mi, cpu: 1m, schedule: "@yearly", volumeMounts: [{name: data, mountPath: /data}, {name: repo, mountPath: /repo}],
		command: [sh, -ec, 'echo saving; cp /data/value /repo/latest; echo saved'],
		restore: [sh, -ec, 'echo "loading $0"; cp "/repo/$0" /data/value', "$(FROM)"],
		verify: {command: [sh, -c, 'echo counting; grep -q . /data/value']}}}`

func (f *fixture) startWithBackup() {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: repo}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}`)
	f.start(withBackup)
}

func TestBackupFollowsTheLogAndExitsWithTheResult(t *testing.T) {
	f := newFixture(t)
	f.start(`{replicas: 1}`)
	f.want(1, "backup w", "set spec.backup")
	f.startWithBackup()
	f.want(1, "backup w", "saving", "can't stat '/data/value'", "exited with code 1", "goes on trying")

	f.Exec("w-0", "main", "touch", "/data/value")
	f.want(1, "backup w --verify", "saved", "the backup succeeded", "loading latest", "counting", "container verify exited with code 1")
	f.Store("w-0", "rows")
	if out := f.want(0, "backup w --verify", "counting", "the verification succeeded"); strings.Index(out, "saved") > strings.Index(out, "the backup succeeded") {
		t.Error("the result comes before the log")
	}
}

func TestRestoreMakesACopyBesideItsOrigin(t *testing.T) {
	f := newFixture(t)
	f.startWithBackup()
	f.Store("w-0", "then")
	f.want(0, "backup w")
	f.Store("w-0", "now")

	f.want(1, "restore w", "--as")
	f.want(1, "restore w --as w", "another name")
	f.want(1, "restore gone --as copy", "restoreFrom: latest")
	f.want(1, "restore w --as bad --from nothing", "loading nothing", "nothing starts", "exited with code 1")
	f.Delete("bad", &v1alpha1.Workload{})

	f.want(0, "restore w --as copy", "loading latest", "1 of 1 instances are serving", "podstead backup copy")
	for pod, want := range map[string]string{"w-0": "now", "copy-0": "then"} {
		if got := f.Exec(pod, "main", "cat", "/data/value"); got != want {
			t.Errorf("%s has %q", pod, got)
		}
	}
	f.want(1, "restore w --as copy", "already")
	f.Delete("copy", &v1alpha1.Workload{})
	f.want(1, "restore w --as copy", "claim data-copy-0 is left")

	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: theirs}, spec: {selector: {app: store}, ports: [{port: 80}]}}`)
	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: taken-headless}, spec: {ports: [{port: 80}]}}`)
	f.want(1, "restore w --as taken", "Service taken-headless, which exists")
	f.want(1, "restore w --as other", "Service theirs would send its clients to the copy")
	_, manifest, _ := strings.Cut(f.want(0, "restore w --as other --dry-run", "Warning: Service theirs"), "\n")
	f.check(f.TryApply(t.Context(), strings.Replace(manifest, "app: store", "app: other", 1)))
	f.AwaitWorkload("other")
}
