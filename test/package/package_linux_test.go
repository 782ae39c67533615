// Package debian installs the Debian package under a real systemd. Only `make test-package` runs it.
package debian

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

const packageVariable = "PODSTEAD_DEB"

func TestMain(m *testing.M) {
	if os.Getenv(packageVariable) == "" {
		fmt.Println("`make test-package` runs these tests")
		return
	}
	isolate.Main(m)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The instance notes each start and each orderly stop in its volume. The stop signal is not the one that systemd would send.
// The volume is a plain directory, since this machine has no loop devices, and is read while it is off.
const workload = `
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: logger}
spec:
  image: example.test/busybox:1
  command: [sh, -c, "trap 'sleep 1; echo stopped >>/data/log; exit' USR1; echo started >>/data/log; sleep 100000 & wait"]
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
  probes: {readiness: {exec: {command: [test, -s, /data/log]}, periodSeconds: 1, timeoutSeconds: 10}}
  volumes: [{name: data, size: 16Mi, mountPath: /data, storageClassName: local-directory}]
`

// A machine is a systemd that is PID 1, on a root of its own.
type machine struct {
	*cluster.Cluster
	t       *testing.T
	scratch string
	init    string
	// off is closed when init has exited.
	off chan struct{}
}

func boot(t *testing.T, scratch string) *machine {
	m := &machine{Cluster: cluster.NewStandalone(t).Cluster, t: t, scratch: scratch, off: make(chan struct{})}
	cmd := exec.Command("unshare", "--pid", "--mount", "--fork", "--kill-child", "testdata/boot", scratch, cluster.SourceDir(t))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	check(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // How an init ends says little.
		close(m.off)
	}()
	t.Cleanup(func() {
		if t.Failed() {
			journal, _ := m.try(context.Background(), "journalctl --no-pager -n 60; systemd-cgls --no-pager; tail -n 30 /var/lib/podstead/logs/podstead.log")
			t.Log(journal)
		}
		_ = cmd.Process.Kill() // It may be off already.
		<-m.off
	})
	m.Eventually(t, "systemd", func(ctx context.Context) error {
		children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", cmd.Process.Pid))
		if err != nil {
			return err
		}
		m.init = strings.TrimSpace(string(children))
		// Until it is systemd, its root may still be the real one.
		if name, _ := os.ReadFile("/proc/" + m.init + "/comm"); string(name) != "systemd\n" {
			return fmt.Errorf("the first process is %q", name)
		}
		_, err = m.try(ctx, "systemctl start multi-user.target systemd-journald.service")
		return err
	})
	return m
}

func (m *machine) try(ctx context.Context, script string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*cluster.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "nsenter", "--target", m.init, "--mount", "--pid", "sh", "-ec", script)
	cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/nonexistent"}
	return cluster.Output(cmd)
}

func (m *machine) run(script string) string {
	m.t.Helper()
	out, err := m.try(m.t.Context(), script)
	check(m.t, err)
	return out
}

func (m *machine) expect(script, want string) {
	m.t.Helper()
	if got := m.run(script); got != want {
		m.t.Fatalf("%s: got %q, want %q", script, got, want)
	}
}

// log is read from outside, so that it can be read once the machine is off.
func (m *machine) log() string {
	files, _ := filepath.Glob(filepath.Join(m.scratch, "data/volumes/*/log"))
	if len(files) != 1 {
		return fmt.Sprintf("%d diaries", len(files))
	}
	content, _ := os.ReadFile(files[0])
	return strings.Join(strings.Fields(string(content)), " ")
}

func (m *machine) awaitLog(want string) {
	m.t.Helper()
	m.Eventually(m.t, "the log to say: "+want, func(context.Context) error {
		if got := m.log(); got != want {
			return fmt.Errorf("it says: %s", got)
		}
		return nil
	})
}

func TestPackageFromInstallToPurge(t *testing.T) {
	for _, program := range []string{"systemctl", "dpkg", "unshare", "nsenter", "setpriv", "pgrep"} {
		isolate.Need(t, program)
	}
	scratch := t.TempDir()
	given := filepath.Join(scratch, "given")
	image, err := mutate.Config(images.Busybox(t), v1.Config{Env: []string{"PATH=/bin"}, StopSignal: "SIGUSR1"})
	check(t, err)
	check(t, os.Mkdir(given, 0o755))
	check(t, os.WriteFile(filepath.Join(given, "logger.yaml"), []byte(workload), 0o644))
	check(t, os.Rename(images.DockerArchive(t, "example.test/busybox:1", image), filepath.Join(given, "image.tar")))
	check(t, exec.Command("cp", os.Getenv(packageVariable), filepath.Join(given, "podstead.deb")).Run())
	m := boot(t, scratch)
	const (
		install    = "dpkg --install /mnt/given/podstead.deb"
		mainPID    = "systemctl show --value --property MainPID podstead"
		containers = "pgrep -x conmon; pgrep -fx 'sleep 100000'"
	)

	t.Log("Installing starts nothing, and whoever never ran a cluster hears of none.")
	m.expect(install+" >/dev/null; dpkg --purge podstead 2>&1 | grep -e Podstead -e Error || true", "")
	m.run(install)
	m.expect("systemd-analyze verify --man=no podstead.service podstead-pods.service 2>&1; dpkg --verify podstead; ls -A /var/lib/podstead", "")
	m.expect(mainPID, "0")

	t.Log("Once systemctl returns, the cluster is usable.")
	m.run(`echo 'PODSTEAD_FLAGS="--node-name packaged -f /mnt/given/logger.yaml"' >>/etc/default/podstead`)
	m.run("podstead image import /mnt/given/image.tar; systemctl enable --now podstead")
	m.expect("podstead kubectl get nodes,pw -o name", "node/packaged\nworkload.podstead.dev/logger")
	m.run("podstead kubectl wait pw/logger --for condition=Ready --timeout " + cluster.Timeout.String())
	m.awaitLog("started")
	running := m.run(containers)

	for _, disturbance := range []string{
		"systemctl restart podstead",
		"systemctl daemon-reload; systemctl stop podstead; systemctl start podstead",
		"systemctl kill --signal KILL podstead",
		install,
	} {
		t.Log("The container outlives:", disturbance)
		before := m.run(mainPID)
		m.run(disturbance)
		m.Eventually(t, "a new process to take the pod over", func(ctx context.Context) error {
			_, err := m.try(ctx, fmt.Sprintf(`test "$(%s)" != %s; systemctl is-active podstead; podstead kubectl exec logger-0 -- true`, mainPID, before))
			return err
		})
		m.expect(containers, running)
		m.awaitLog("started")
	}

	t.Log("A purge stops the pods in good order, and keeps the data for the next install.")
	m.run("dpkg --purge podstead")
	m.awaitLog("started stopped")
	m.expect("pgrep -x 'conmon|podstead' || true; find /etc/systemd /etc/default /usr/bin -name 'podstead*'", "")
	m.run(install + "; systemctl start podstead")
	m.awaitLog("started stopped started")

	t.Log("So does a shutdown, even with the service stopped.")
	m.run("podstead kubectl wait pod/logger-0 --for condition=Ready --timeout " + cluster.Timeout.String())
	m.run("systemctl stop podstead; systemctl start --no-block poweroff.target")
	m.Eventually(t, "the machine to be off", func(context.Context) error {
		select {
		case <-m.off:
			return nil
		default:
			return errors.New("it still runs")
		}
	})
	m.awaitLog("started stopped started stopped")
}
