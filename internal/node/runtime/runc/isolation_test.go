//go:build linux

package runc

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/test/framework/isolate"
)

const showConfinement = `grep -E '^(CapBnd|NoNewPrivs|Seccomp):' /proc/self/status | cut -f2 | xargs`

func secured(security corev1.SecurityContext) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: "main", SecurityContext: &security}}}
}

func TestSecurityContext(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		t.Run("defaults", func(t *testing.T) {
			p := n.NewPod(t, corev1.PodSpec{})
			got := p.Output(p.Script(showConfinement + `; stat -c %F /proc/keys
				touch /x && echo root is writable; grep -E ' /(sys|proc/sys) ' /proc/mounts | cut -d' ' -f4 | cut -c1-2; stat -c %a / /dev/shm`))
			rt.Equal(t, "output", got, "00000000a80425fb 0 0\ncharacter special file\nroot is writable\nro\nro\n755\n1777")
		})
		t.Run("restricted, exec included", func(t *testing.T) {
			spec := secured(corev1.SecurityContext{
				RunAsUser: new(int64(1000)), ReadOnlyRootFilesystem: new(true), AllowPrivilegeEscalation: new(false),
				Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}, Add: []corev1.Capability{"NET_BIND_SERVICE"}},
			})
			spec.SecurityContext = &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), FSGroup: new(int64(7)), SupplementalGroups: []int64{9},
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			}
			p := n.NewPod(t, spec)
			script := showConfinement + `; grep -E '^(Groups|CapEff)' /proc/self/status | cut -f2 | xargs; echo $(id -u) $(id -g) $HOME; touch /tmp/x 2>&1 | cut -d: -f3; cat /etc/hostname`
			const want = "0000000000000400 1 2\n7 9 50 1001 0000000000000000\n1000 1001 /home/app\n Read-only file system\nweb"
			rt.Equal(t, "container", p.Output(p.Script(script)), want)
			rt.Equal(t, "exec", p.Shell(p.StartIdle(), script), want)
		})
		t.Run("privileged", func(t *testing.T) {
			p := n.NewPod(t, secured(corev1.SecurityContext{Privileged: new(true)}))
			own := run(t, "sh", "-c", "grep CapEff /proc/self/status | cut -f2")
			rt.Equal(t, "output", p.Output(p.Script(showConfinement+"; stat -c %F /proc/keys /dev/kmsg")), own+" 0 0\nregular empty file\ncharacter special file")
		})
		t.Run("a seccomp profile of the node's", func(t *testing.T) {
			writeLayer(t, n.config.SeccompDir, map[string]string{
				"p.json": `{"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [{"names": ["rmdir", "unlinkat"], "action": "SCMP_ACT_ERRNO"}]}`,
			})
			p := n.NewPod(t, secured(corev1.SecurityContext{SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeLocalhost, LocalhostProfile: new("p.json")}}))
			rt.Equal(t, "output", p.Output(p.Script("mkdir /x; rmdir /x 2>/dev/null || echo refused")), "refused")
		})
		t.Run("sysctls stay in the pod", func(t *testing.T) {
			const show = "cat /proc/sys/net/ipv4/tcp_keepalive_time /proc/sys/kernel/shm_rmid_forced"
			before := run(t, "sh", "-c", show)
			spec := corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{Sysctls: []corev1.Sysctl{
				{Name: "net.ipv4.tcp_keepalive_time", Value: "123"}, {Name: "kernel/shm_rmid_forced", Value: "1"},
			}}}
			p := n.NewPod(t, spec)
			rt.Equal(t, "pod", p.Output(p.Script(show)), "123\n1")

			spec.HostNetwork = true
			refused := n.DescribePod(t, spec)
			if _, err := n.EnsureSandbox(t.Context(), runtime.SandboxSpec{Pod: refused.Pod}); err == nil || !strings.Contains(err.Error(), "tcp_keepalive_time") {
				t.Errorf("a network sysctl on the host's network got %v", err)
			}
			_, found := n.Sandbox(refused.UID)
			rt.Equal(t, "the refused pod is recorded", found, false)
			rt.Equal(t, "host", run(t, "sh", "-c", show), before)
		})
		t.Run("the environment is not on disk", func(t *testing.T) {
			p := n.NewPod(t, corev1.PodSpec{})
			spec := p.Script(rt.Idle)
			spec.Env = []string{"PASSWORD=hunter2"}
			c := n.container(t, p.Start(spec))
			var holders []string
			rt.Must(t, filepath.WalkDir(n.config.Dir, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				var disk unix.Statfs_t
				if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("hunter2")) && unix.Statfs(path, &disk) == nil {
					holders = append(holders, fmt.Sprint(entry.Name(), " ", disk.Type == unix.TMPFS_MAGIC))
				}
				return nil
			}))
			rt.Equal(t, "files with the secret, and whether in memory", fmt.Sprint(holders), "[config.json true]")
			rt.Must(t, n.StopContainer(t.Context(), c.id, 0))
			rt.Equal(t, "the bundle outlives the container", exists(c.bundle), false)
		})
	})
}

func TestNamespaces(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		isolate.Need(t, "catatonit")
		kinds := []string{"net", "uts", "ipc", "pid"}
		show := "for ns in " + strings.Join(kinds, " ") + "; do readlink /proc/self/ns/$ns; done; stat -c %d /dev/shm"
		host := strings.Fields(run(t, "sh", "-c", show))
		for want, spec := range map[string]corev1.PodSpec{
			"pod pod pod own pod":     {},
			"host host pod own pod":   {HostNetwork: true},
			"pod pod host own host":   {HostIPC: true},
			"pod pod pod host pod":    {HostPID: true},
			"pod pod pod pod pod":     {ShareProcessNamespace: new(true)},
			"host host host pod host": {HostNetwork: true, HostIPC: true, ShareProcessNamespace: new(true)},
		} {
			p := n.NewPod(t, spec)
			first, second := strings.Fields(p.Shell(p.StartIdle(), show)), strings.Fields(p.Output(p.Script(show)))
			var got []string
			for i := range host {
				got = append(got, map[[2]bool]string{{true, true}: "host", {false, true}: "pod", {false, false}: "own"}[[2]bool{first[i] == host[i], first[i] == second[i]}])
			}
			rt.Equal(t, fmt.Sprint(kinds, " and /dev/shm"), strings.Join(got, " "), want)
			rt.Equal(t, "has an address", p.State().IP.IsValid(), !spec.HostNetwork)
		}

		p := n.NewPod(t, corev1.PodSpec{ShareProcessNamespace: new(true)})
		c := p.StartIdle()
		p.Output(p.Script("sleep 777 & echo left behind"))
		rt.Eventually(t, "an exited container's processes are killed and reaped", func() bool {
			return p.Shell(c, "cat /proc/*/comm | grep -c sleep") == "1"
		})
		p.Shell(c, "test $(cat /proc/1/comm) = pause")
		_, _ = p.Exec(t.Context(), c.ID, []string{"kill", "1"}, runtime.Streams{})
		rt.Eventually(t, "the sandbox ends with its PID 1", func() bool { return !p.State().Ready })
		rt.Equal(t, "ready again", p.Ensure().Ready, true)
		rt.Equal(t, "output", p.Output(p.Script("echo back")), "back")
	})
}

func TestRootFilesystems(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		base := filepath.Dir(n.config.Dir)
		var layers []string
		for i := range maxLayers {
			layers = append(layers, writeLayer(t, filepath.Join(base, fmt.Sprint(i)), map[string]string{"top": fmt.Sprint(i), fmt.Sprint("all/", i): ""}))
		}
		with := func(script string, more ...string) runtime.ContainerSpec {
			spec := p.Script(script)
			spec.Image.Layers = append([]string{n.Image.Layers[0]}, more...)
			return spec
		}
		rt.Equal(t, "the most layers", p.Output(with("echo $(cat /top) $(ls /all | wc -l)", layers[1:]...)), "499 499")
		rt.Equal(t, "a repeated layer", p.Output(with("cat /top", layers[1], layers[2], layers[1])), "1")
		_, err := p.StartContainer(t.Context(), with("true", layers...))
		rt.Equal(t, "too many layers are refused", errors.Is(err, runtime.ErrConfig), true)

		scratch := p.Script("echo from a volume")
		scratch.Image.Layers = nil
		scratch.Mounts = []runtime.Mount{{HostPath: filepath.Join(n.Image.Layers[0], "bin"), ContainerPath: "/bin"}}
		rt.Equal(t, "no layers", p.Output(scratch), "from a volume")
	})
}

func TestMountsBelowAVolume(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		volume := writeLayer(t, t.TempDir(), map[string]string{"early/.keep": "", "late/.keep": ""})
		mountAt := func(name string) {
			rt.Must(t, mount("tmpfs", filepath.Join(volume, name), "tmpfs", 0, ""))
			t.Cleanup(func() { rt.Must(t, unmount(filepath.Join(volume, name))) })
		}
		mountAt("early")
		spec := p.Script(rt.Idle)
		spec.Mounts = []runtime.Mount{
			{HostPath: volume, ContainerPath: "/plain", ReadOnly: true},
			{HostPath: volume, ContainerPath: "/deep", ReadOnly: true, RecursiveReadOnly: true},
			{HostPath: volume, ContainerPath: "/follows", Propagation: corev1.MountPropagationHostToContainer},
		}
		c := p.Start(spec)
		mountAt("late")
		rt.Equal(t, "writable", p.Shell(c, "for v in plain deep; do touch /$v/early/x 2>/dev/null && echo $v; done; true"), "plain")
		rt.Equal(t, "sees a later mount", p.Shell(c, "for v in plain follows; do test -e /$v/late/.keep || echo $v; done"), "follows")
	})
}
