package guest

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podstead/podstead/test/framework/cluster"
)

// quickly spares the kernel what is dear under emulation, and has it trust a clock that a busy host makes uneven.
const quickly = "mitigations=off init_on_alloc=0 highres=off tsc=reliable no_timer_check"

// A machine is a guest with disks of its own, which last from one boot to the next.
type machine struct {
	dir string
	// kernelArgs are added to the command line of each boot.
	kernelArgs string
	// writeCaches has each disk lose, with the power, all that was written since the guest last flushed it.
	// Otherwise the host keeps whatever has left the guest.
	writeCaches bool

	qemu   *process
	caches []*process
	agent  *rpc.Client
}

// newMachine makes a guest that is off. It will find these files, and those of given/, in /mnt/given.
func newMachine(t *testing.T, files map[string]string) *machine {
	// A short name leaves room in the paths of Unix sockets.
	dir, err := os.MkdirTemp("", "guest")
	check(t, err)
	m := &machine{dir: dir}
	t.Cleanup(func() {
		if t.Failed() && *hold && m.qemu.running() {
			fmt.Printf("The guest runs until you power it off. For a shell: socat -,rawer UNIX:%s\n", m.path("console"))
			<-m.qemu.ended
		}
		m.cutPower()
		check(t, os.RemoveAll(dir))
	})
	onHost(t, "cp", "-r", "--sparse=always", filepath.Join(*guestDir, "root.img"), filepath.Join(*guestDir, "given"), dir)
	for name, content := range files {
		check(t, os.WriteFile(m.path("given/"+name), []byte(content), 0o644))
	}
	onHost(t, "mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-L", "given", "-d", m.path("given"), m.path("given.img"), "2G")
	check(t, os.RemoveAll(m.path("given")))
	onHost(t, "truncate", "--size=1M", m.path("spare.img"))
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func onHost(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := cluster.Output(exec.Command(program, args...))
	check(t, err)
	return out
}

// drive returns QEMU's options for a disk that can be written.
func (m *machine) drive(t *testing.T, disk string) string {
	t.Helper()
	if !m.writeCaches {
		return "cache=unsafe,file=" + m.path(disk+".img")
	}
	socket, ready := m.path(disk+".nbd"), m.path(disk+".pid")
	_, _ = os.Remove(socket), os.Remove(ready) // An earlier boot may have left them.
	// The second filter spares the host's own disk the flushes.
	m.caches = append(m.caches, startProcess(t, "nbdkit", "--foreground", "--unix", socket, "--pidfile", ready, "--filter=cache", "--filter=fua",
		"file", "file="+m.path(disk+".img"), "cache=writeback", "cache-min-block-size=4096", "fuamode=discard"))
	eventually(t, "nbdkit", func() error { _, err := os.Stat(ready); return err })
	return "cache=writeback,file=nbd:unix:" + socket
}

// boot returns once systemd has started all that is enabled.
func (m *machine) boot(t *testing.T) {
	t.Helper()
	listener, err := net.Listen("unix", m.path("agent"))
	check(t, err)
	defer func() { _ = listener.Close() }()

	program, board, cpu, console := "qemu-system-x86_64", "q35", "Nehalem", "ttyS0"
	if *arch == "arm64" {
		// A Raspberry Pi 4 has this processor.
		program, board, cpu, console = "qemu-system-aarch64", "virt", "cortex-a72", "ttyAMA0"
	}
	// While it works, the guest's clock counts a nanosecond for each instruction. It is then
	// the same slow machine on any host, and a busy host trips none of its timeouts.
	engine := []string{"-accel", "tcg", "-cpu", cpu, "-icount", "shift=0"}
	if *kvm {
		engine = []string{"-accel", "kvm", "-cpu", "host"}
	}
	m.qemu = startProcess(t, program, append(engine,
		"-machine", board, "-m", "3G", "-nodefaults", "-display", "none", "-nic", "none", "-no-reboot",
		"-chardev", "socket,id=console,server=on,wait=off,path="+m.path("console")+",logfile="+m.path("console.log"), "-serial", "chardev:console",
		"-chardev", "socket,id=agent,path="+m.path("agent"), "-device", "virtio-serial-pci", "-device", "virtserialport,chardev=agent,name=agent",
		"-device", "virtio-rng-pci",
		// The root is the only NVMe disk, so that its name is certain.
		"-drive", "if=none,format=raw,id=root,discard=unmap,"+m.drive(t, "root"), "-device", "nvme,drive=root,serial=root",
		"-drive", "if=none,format=raw,id=spare,"+m.drive(t, "spare"), "-device", "virtio-blk-pci,drive=spare,serial=spare",
		"-drive", "if=none,format=raw,id=given,readonly=on,file="+m.path("given.img"), "-device", "virtio-blk-pci,drive=given",
		"-kernel", filepath.Join(*guestDir, "vmlinuz"),
		"-append", fmt.Sprintf("root=/dev/nvme0n1 rootwait ro console=%s systemd.debug_shell=%[1]s systemd.mask=serial-getty@%[1]s.service "+
			"systemd.mask=systemd-firstboot.service loglevel=5 panic=-1 %s %s", console, quickly, m.kernelArgs),
	)...)

	greeted := make(chan error, 1)
	go func() {
		conn, err := listener.Accept()
		if err == nil {
			_, err = conn.Read(make([]byte, 1))
			m.agent = rpc.NewClient(conn)
		}
		greeted <- err
	}()
	select {
	case err = <-greeted:
	case <-m.qemu.ended:
		err = errors.New("QEMU has exited")
	case <-time.After(patience):
		err = errors.New("its agent is silent")
	}
	if err != nil {
		t.Fatalf("the guest did not boot: %v\n%s", err, m.console())
	}
	m.expect(t, "systemctl is-system-running --wait || systemctl --failed", "running")
}

func (m *machine) console() string {
	text, _ := os.ReadFile(m.path("console.log")) // QEMU may not have got that far.
	return string(text)
}

// shutDown asks for a reboot, and returns when the guest resets itself, which ends QEMU.
func (m *machine) shutDown(t *testing.T) {
	t.Helper()
	_, _ = m.try("systemctl reboot") // The agent may be stopped before it answers.
	select {
	case <-m.qemu.ended:
	case <-time.After(patience):
		t.Fatalf("the guest did not shut down:\n%s", m.console())
	}
	m.cutPower()
}

func (m *machine) cutPower() {
	m.qemu.kill()
	for _, cache := range m.caches {
		cache.kill()
	}
	m.caches = nil
}

func (m *machine) call(method string, request any) (string, error) {
	var answer string
	select {
	case call := <-m.agent.Go("Agent."+method, request, &answer, nil).Done:
		if call.Error != nil {
			return "", fmt.Errorf("%v: %w", request, call.Error)
		}
		return answer, nil
	case <-time.After(patience):
		return "", fmt.Errorf("%v: no answer in %s", request, patience)
	}
}

func (m *machine) try(script string) (string, error) { return m.call("Run", script) }

func (m *machine) run(t *testing.T, script string) string {
	t.Helper()
	out, err := m.try(script)
	check(t, err)
	return out
}

func (m *machine) expect(t *testing.T, script, want string) {
	t.Helper()
	equal(t, script, m.run(t, script), want)
}

func eventually(t *testing.T, what string, probe func() error) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(min(200*time.Millisecond+time.Since(start)/8, 5*time.Second)) {
		err := probe()
		if err == nil {
			return
		}
		if errors.Is(err, rpc.ErrShutdown) || time.Since(start) > patience {
			t.Fatalf("waited %s for %s: %v", time.Since(start).Round(time.Second), what, err)
		}
	}
}

// explain logs the guest's state if the test fails.
func (m *machine) explain(t *testing.T) {
	t.Cleanup(func() {
		if !t.Failed() || !m.qemu.running() || m.agent == nil {
			return
		}
		out, err := m.try("journalctl --no-pager -o short-monotonic -n 60; systemd-cgls --no-pager; tail -n 40 " + dataDir + "/logs/podstead.log | cut -c-400 || true")
		t.Log(strings.TrimSpace(out), err)
	})
}

type process struct {
	*os.Process
	ended chan struct{}
}

func startProcess(t *testing.T, program string, args ...string) *process {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, cmd.Start())
	p := &process{Process: cmd.Process, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // It is usually killed.
		close(p.ended)
	}()
	return p
}

func (p *process) running() bool {
	return p != nil && p.Signal(syscall.Signal(0)) == nil
}

func (p *process) kill() {
	if p != nil {
		_ = p.Kill() // It may have ended.
		<-p.ended
	}
}
