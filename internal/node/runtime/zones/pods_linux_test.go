package zones

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
	"github.com/podstead/podstead/internal/shared/podfit"
	"github.com/podstead/podstead/test/framework/fakezones"
)

func TestAPodIsAZoneWithItsControlsAndAddress(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{sized("250m/530m 64Mi")}})
		name, zone := n.zone(t)
		rt.Equal(t, "name", strings.HasPrefix(name, "pod-test.web-"), true)
		rt.Equal(t, "the difference", cmp.Diff(map[string]uint64{
			"zone.cpu-cap": 53, "zone.cpu-shares": 256, "zone.max-lwps": 200, "zone.max-swap": 64 << 20, "zone.max-physical-memory": 64 << 20,
		}, zone.Controls), "")
		rt.Equal(t, "net", *zone.Net, fakezones.Net{Physical: n.host.State().VNICs[0], AllowedAddress: "10.244.0.2/24", Router: "10.244.0.1"})

		rt.Equal(t, "what is written to /dev/stdout", p.Output(p.Script("echo logged >/dev/stdout")), "logged")

		rt.Must(t, p.Resize(t.Context(), p.Pod))
		larger := p.DeepCopy()
		larger.Spec.Containers[0] = sized("250m/1 64Mi")
		rt.Equal(t, "a resize is unsupported", errors.Is(p.Resize(t.Context(), larger), errors.ErrUnsupported), true)

		p.Start(p.Script("nc -ll -p 7000 -e wc -c"))
		for _, dial := range []func() (net.Conn, error){
			func() (net.Conn, error) { return net.DialTimeout("tcp", p.State().IP.String()+":7000", time.Second) },
			func() (net.Conn, error) { return p.Dial(t.Context(), p.UID, 7000) },
		} {
			var conn net.Conn
			rt.Eventually(t, "the port answers", func() (ok bool) {
				var err error
				conn, err = dial()
				return err == nil
			})
			_, err := conn.Write(make([]byte, 300_000))
			rt.Must(t, errors.Join(err, conn.(interface{ CloseWrite() error }).CloseWrite()))
			reply, err := io.ReadAll(conn)
			rt.Must(t, errors.Join(err, conn.Close()))
			rt.Equal(t, "reply", string(reply), "300000\n")
		}
	})
}

// illumos reserves swap for every private mapping that can be written, which Linux adds up as VmData.
func TestAdmissionAllowsForWhatAHelperReserves(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		n.NewPod(t, corev1.PodSpec{}).StartIdle()
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", findProcess(t, helper.Path+"\x00launch")))
		rt.Must(t, err)
		_, field, _ := strings.Cut(string(status), "VmData:")
		var kibibytes int64
		_, err = fmt.Sscan(field, &kibibytes)
		rt.Must(t, err)
		t.Logf("a launcher has %d KiB", kibibytes)
		if kibibytes<<10 > podfit.ZoneHelperMemory {
			t.Errorf("that is more than podfit.ZoneHelperMemory")
		}
	})
}

func TestTheNodesFilesReachAContainer(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		dir := t.TempDir()
		file := func(name, content string) string {
			rt.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
			return filepath.Join(dir, name)
		}
		volume := t.TempDir()
		p := n.DescribePod(t, corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{RunAsUser: new(int64(7)), RunAsGroup: new(int64(8)), FSGroup: new(int64(9))}})
		p.Mounts = []runtime.Mount{
			{HostPath: file("hosts", ""), ContainerPath: "/etc/hosts"},
			{HostPath: file("resolv", "resolvers\n"), ContainerPath: "/etc/resolv.conf"},
			{HostPath: volume, ContainerPath: "/var/run/a b;'c'"},
			{HostPath: file("nested", "nested\n"), ContainerPath: "/var/run/a b;'c'/in/file"},
		}
		rt.Must(t, os.Chmod(volume, 0o755))
		p.Ensure()
		file("hosts", "written after boot\n")
		rt.Equal(t, "output", p.Output(p.Script(`cat /etc/hosts /etc/resolv.conf /var/run/a*/in/file; id -u; id -G`)), "written after boot\nresolvers\nnested\n7\n8 9")

		for i, c := range [][2]string{{"/dev/termination-log", "$PODSTEAD_TERMINATION_LOG"}, {"/tmp/last/words", "/tmp/last/words"}, {"/tmp/last/words", "/tmp/last/words"}} {
			spec := p.Script(fmt.Sprintf("echo run %d >>%s", i, c[1]))
			spec.Container.TerminationMessagePath = c[0]
			spec.Mounts = append([]runtime.Mount{{HostPath: file("message", ""), ContainerPath: c[0]}}, p.Mounts...)
			p.Output(spec)
			message, err := os.ReadFile(spec.Mounts[0].HostPath)
			rt.Must(t, err)
			rt.Equal(t, "message", string(message), fmt.Sprintf("run %d\n", i))
		}
	})
}

func TestTextArrivesUnchangedAndSecretsStayInMemory(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		// Made here, so that the test binary, which is the helper, does not hold it.
		secret := fmt.Sprint("hunter", time.Now().UnixNano())
		text := secret + " ' \" \\ $(id) `id` ; \n \xff"
		p := n.NewPod(t, corev1.PodSpec{})
		spec := p.Script(rt.Idle)
		spec.Env = []string{"TOKEN=" + text}
		c := p.Start(spec)
		rt.Must(t, n.Close())
		p.Runtime = n.reopen(t)

		var out rt.Buffer
		_, err := p.Exec(t.Context(), c.ID, []string{"sh", "-c", `printf '%s|' "$TOKEN" "$@"`, "sh", "", text}, runtime.Streams{Stdout: &out})
		rt.Must(t, err)
		rt.Equal(t, "output", out.String(), text+"||"+text+"|")

		// The fake commands' directory has every command line that they were given, and the zone's root.
		files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, dir := range []string{n.config.Dir, n.host.Programs} {
			rt.Must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() {
					files = append(files, name)
				}
				return err
			}))
		}
		for _, name := range files {
			if content, _ := os.ReadFile(name); bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds the secret", name)
			}
		}
	})
}

func TestAContainersProcessesEndWithIt(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		neighbour := p.StartIdle()
		p.Output(p.Script("setsid sh -c 'touch /tmp/left; sleep 777' & until test -e /tmp/left; do sleep 0.05; done"))
		rt.Equal(t, "an exec that leaves a daemon", p.Shell(neighbour, "sleep 888 & echo returned"), "returned")
		if left := p.Shell(neighbour, "ps -o args"); strings.Contains(left, "777") || !strings.Contains(left, "888") {
			t.Errorf("exactly the container's processes should be gone:\n%s", left)
		}

		// Input that nobody reads must not hold up the signal, and an exec ends with its container.
		spec := p.Script(rt.Idle)
		spec.Container.Stdin = true
		c := p.Start(spec)
		p.AwaitLog(c, "idle")
		flood, writer := io.Pipe()
		go func() { _ = p.Attach(t.Context(), c.ID, runtime.Streams{Stdin: flood}) }()
		_, err := writer.Write(make([]byte, 128<<10))
		rt.Must(t, errors.Join(err, writer.Close()))
		var out rt.Buffer
		codes := make(chan int)
		go func() {
			code, _ := p.Exec(t.Context(), c.ID, []string{"sh", "-c", "echo begun; sleep 999"}, runtime.Streams{Stdout: &out})
			codes <- code
		}()
		rt.Eventually(t, "the exec runs", func() bool { return out.String() != "" })
		rt.Must(t, p.StopContainer(t.Context(), c.ID, rt.Timeout))
		rt.Equal(t, "codes", fmt.Sprint(p.Latest(c).Exit.Code, <-codes), "0 137")
	})
}
