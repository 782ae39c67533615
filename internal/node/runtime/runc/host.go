//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/containerd/containerd/v2/pkg/cap"
	"github.com/opencontainers/cgroups"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// Preflight reports all that keeps this host from running pods, and changes nothing.
func Preflight(podCIDR netip.Prefix) error {
	var problems []error
	if os.Geteuid() != 0 {
		problems = append(problems, errors.New("running pods needs root: use sudo"))
	}
	for _, p := range [][2]string{{"runc", "runc"}, {"conmon", "conmon"}, {"nft", "nftables"}} {
		if _, err := findProgram(p[0], p[1]); err != nil {
			problems = append(problems, err)
		}
	}
	// Trying nft takes both root and the program.
	if len(problems) == 0 {
		problems = append(problems, network.CheckNftables())
	}
	var name unix.Utsname
	if err := unix.Uname(&name); err != nil {
		return err
	}
	release := unix.ByteSliceToString(name.Release[:])
	if v, err := version.ParseGeneric(release); err == nil && v.LessThan(version.MajorMinor(5, 10)) {
		problems = append(problems, fmt.Errorf("running pods needs Linux 5.10 or later, and this is %s: install a newer kernel, and reboot", release))
	}
	// Unlike reading /proc/filesystems, this also finds a module that is not yet loaded.
	if fd, err := unix.Fsopen("overlay", unix.FSOPEN_CLOEXEC); err == nil {
		_ = unix.Close(fd)
	} else if errors.Is(err, unix.ENODEV) {
		problems = append(problems, errors.New("the kernel has no overlayfs: install its overlay module"))
	}
	// On cgroup v1, pods run without a controller for as long as they set none of its limits.
	if cgroups.IsCgroup2UnifiedMode() {
		problems = append(problems, CheckControllers())
	}
	return errors.Join(append(problems, network.Check(podCIDR))...)
}

func findProgram(name, debianPackage string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not on the PATH: install it (apt-get install %s)", name, debianPackage)
	}
	return path, nil
}

// host is what containers' configurations depend on, of the machine and this process.
type host struct {
	runcVersion string
	// readsExecFIFO is false if cat is missing, or if runc is another runtime under that name.
	readsExecFIFO bool
	memory        int64
	// capabilities are those that this process can pass on.
	capabilities []string
	minOOMScore  int
	openFiles    uint64
	appArmor     bool
	seLinux      bool
}

// Features implements runtime.Runtime.
func (r *Runtime) Features() podfit.Runtime {
	lacks := map[string]string{}
	if !r.host.appArmor {
		lacks["AppArmorProfile.localhostProfile"] = "AppArmor is not enabled on this host: remove the profile"
	}
	// Elsewhere a label confines nothing, so none is missed.
	if r.host.seLinux {
		for _, part := range []string{"level", "role", "type", "user"} {
			lacks["SELinuxOptions."+part] = "this host enforces SELinux, and the node sets no labels: remove it"
		}
	}
	return podfit.Runtime{OS: corev1.Linux, Lacks: lacks, Capabilities: r.host.capabilities}
}

func inspectHost(ctx context.Context) (h host, err error) {
	out, err := exec.CommandContext(ctx, "runc", "--version").Output()
	if err != nil {
		return h, fmt.Errorf("running runc --version: %w", err)
	}
	firstLine, _, _ := strings.Cut(string(out), "\n")
	var genuine bool
	h.runcVersion, genuine = strings.CutPrefix(firstLine, "runc version ")
	_, noCat := exec.LookPath("cat")
	h.readsExecFIFO = genuine && noCat == nil

	var info unix.Sysinfo_t
	var files unix.Rlimit
	if err := errors.Join(unix.Sysinfo(&info), unix.Getrlimit(unix.RLIMIT_NOFILE, &files)); err != nil {
		return h, err
	}
	h.memory = int64(info.Totalram) * int64(info.Unit)
	// Some programs size a table by this limit, or close every descriptor up to it.
	h.openFiles = min(files.Max, 1<<20)
	enabled, _ := os.ReadFile("/sys/module/apparmor/parameters/enabled") // A kernel without it has no such file.
	h.appArmor = strings.HasPrefix(string(enabled), "Y")
	enforcing, _ := os.ReadFile("/sys/fs/selinux/enforce")
	h.seLinux = string(enforcing) == "1"

	if h.capabilities, err = cap.Current(); err != nil {
		return h, err
	}
	if slices.Contains(h.capabilities, "CAP_SYS_RESOURCE") {
		h.minOOMScore = -1000
		return h, nil
	}
	// Without that capability a score can only be raised.
	score, err := os.ReadFile("/proc/self/oom_score_adj")
	if err != nil {
		return h, err
	}
	h.minOOMScore, err = strconv.Atoi(strings.TrimSpace(string(score)))
	return h, err
}
