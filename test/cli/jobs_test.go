package cli

import "testing"

func jobsSecret(password string) string {
	return "---\n{apiVersion: v1, kind: Secret, metadata: {name: repo}, stringData: {password: " + password + "}}"
}

// withJobs has a backup that always fails, and a restore that runs a script.
func withJobs(restore string) string {
	return `{replicas: 1, volumes: [{name: data, size: 16Mi, mountPath: /data}], backup: {image: IMAGE1, memory: 32Mi, cpu: 1m,
		grants: [{name: repo, secret: repo, env: {PASSWORD: password}}], command: ["false"], restore: [sh, -c, "` + restore + `"]}}`
}

func TestTheCommandsSeeARestoreThroughAndOutlastAFailedBackup(t *testing.T) {
	f := newFixture(t)
	f.Apply("%s", jobsSecret("one"))
	spec := withJobs("until [ -e /data/go ]; do sleep 0.1; done; sleep 1")
	manifest := f.manifest(spec, `{restoreFrom: latest}`)
	f.wantWith(manifest, 1, "diff -f -", `1. restore the claims of w-0 from "latest"`, "w-0 create after the restore")
	f.wantWith(manifest, 0, "kubectl apply -f -")
	f.awaitStatus(`restore Running from "latest", Job w-0-restore-1 for w-0`, "has no pod until the restore has succeeded")
	f.want(0, "kubectl wait --for=create --for=condition=Ready pod -l podstead.dev/job=restore")
	f.want(1, "rollout status w --watch=false", "Restoring")
	f.want(0, "drift", "0 undeclared")
	f.wantWith(f.manifest(spec), 1, "check -f -", "E_IMMUTABLE", "the restore has yet to succeed")

	for name := range f.pods() {
		f.Exec(name, "restore", "touch", "/data/go")
	}
	f.want(0, "rollout status w")
	f.want(1, "backup w")
	f.want(0, "status w", "pw/w Degraded", "restore Succeeded", "in a row, last failure")
	f.want(0, "rollout status w", "BackupFailed")

	f.wantWith(jobsSecret("two"), 1, "diff -f -",
		"grant repo of backup gives the next Job the change to password in Secret repo", "w-0 nothing")
	f.wantWith(f.manifest(withJobs("true")), 1, "diff -f -", "applies from the next Job", "removing restoreFrom restarts nothing", "w-0 nothing")
}
