package e2e

import (
	"strings"
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

// Scripts that a container runs to look at itself.
const (
	readMemoryLimit = `cat /sys/fs/cgroup/memory.max 2>/dev/null || cat /sys/fs/cgroup/memory/memory.limit_in_bytes`
	// findText lists the small files, and the environments of processes, that hold $1.
	findText = `exec 2>/dev/null
		find / \( -path /proc -o -path /sys -o -path /dev \) -prune -o -type f -size -8k -print | xargs grep -lF -- "$1"
		for file in /proc/[0-9]*/environ; do tr '\0' '\n' <"$file" | grep -qF -- "$1" && echo "$file"; done
		true`
)

// expectHardened asks the kernel how it confines a container's first process.
func expectHardened(t *testing.T, ns *cluster.Namespace, pod, container string) {
	t.Helper()
	status := map[string]string{}
	for line := range strings.Lines(ns.Exec(pod, container, "cat", "/proc/1/status")) {
		key, value, _ := strings.Cut(line, ":")
		status[key] = strings.TrimSpace(value)
	}
	if strings.HasPrefix(status["Uid"], "0\t") {
		t.Errorf("%s runs as root", container)
	}
	expect(t, container+"'s capabilities", status["CapBnd"], "0000000000000000")
	expect(t, container+"'s no_new_privs", status["NoNewPrivs"], "1")
	expect(t, container+"'s seccomp mode", status["Seccomp"], "2")
	expect(t, container+"'s root filesystem", ns.Exec(pod, container, "awk", `$2 == "/" { print substr($4, 1, 2) }`, "/proc/1/mounts"), "ro")
	expect(t, container+"'s API token", ns.Exec(pod, container, "sh", "-c", "ls /var/run/secrets/kubernetes.io/serviceaccount/token 2>/dev/null; true"), "")
}

func TestAGrantedFileReachesOneContainerOnly(t *testing.T) {
	ns, busybox := begin(t)
	ns.Apply(`
apiVersion: v1
kind: Secret
metadata: {name: key}
stringData: {key.pem: for-the-sidecar, unused: for-nobody}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {app.conf: for-main}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: app}
spec:
  image: %[1]s
  command: %[2]s
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
  grants:
    - {name: settings, configMap: settings, mountPath: /etc/app}
  sidecars:
    - name: helper
      image: %[1]s
      command: %[2]s
      memory: 32Mi
      cpu: 10m
      hardening: {user: 1000}
      grants:
        - {name: key, secret: key, keys: [key.pem], mountPath: /etc/key}
`, busybox, cluster.Idle)
	ns.AwaitPod("app-0", cluster.Ready)

	expect(t, "main's file", ns.Exec("app-0", "main", "cat", "/etc/app/app.conf"), "for-main")
	expect(t, "the sidecar's file", ns.Exec("app-0", "helper", "cat", "/etc/key/key.pem"), "for-the-sidecar")
	for _, container := range []string{"main", "helper"} {
		for text, owner := range map[string]string{"for-main": "main", "for-the-sidecar": "helper", "for-nobody": ""} {
			found := ns.Exec("app-0", container, "sh", "-c", findText, "sh", text)
			expect(t, container+" finds "+text, found != "", container == owner)
		}
	}
}
