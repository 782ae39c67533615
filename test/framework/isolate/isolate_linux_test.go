package isolate

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAHostHasItsOwnNameNetworkAndCgroups(t *testing.T) {
	Test(t, func(t *testing.T) {
		if name, _ := os.Hostname(); name != Hostname {
			t.Errorf("hostname is %q", name)
		}
		listener, err := net.Listen("tcp", Address+":0")
		if err != nil {
			t.Fatal(err)
		}
		_ = listener.Close()
		links, _ := filepath.Glob("/sys/class/net/*/device")
		if len(links) > 0 {
			t.Errorf("real network devices are visible: %v", links)
		}
		memberships, _ := os.ReadFile("/proc/self/cgroup")
		if len(memberships) == 0 || strings.Contains(string(memberships), "testhost-") {
			t.Errorf("the host's cgroups are not its roots:\n%s", memberships)
		}
	})
}

func TestOrphansAreReaped(t *testing.T) {
	Test(t, func(t *testing.T) {
		pid, err := exec.Command("sh", "-c", "sleep 0.1 & echo $!").Output()
		if err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat("/proc/" + strings.TrimSpace(string(pid))); errors.Is(err, fs.ErrNotExist) {
				return
			}
			if time.Now().After(deadline) {
				t.Fatal("the orphan is still there")
			}
		}
	})
}

func TestAHostLeavesNothingBehind(t *testing.T) {
	// The outer host keeps other tests' files and processes out of the picture.
	Test(t, func(t *testing.T) {
		leftovers := func() (found []string) {
			for _, pattern := range []string{"/proc/[0-9]*", os.TempDir() + "/*", "/run/*", cgroupRoot + "/testhost-*", cgroupRoot + "/*/testhost-*"} {
				matches, _ := filepath.Glob(pattern)
				found = append(found, matches...)
			}
			return found
		}
		before := leftovers()
		t.Run("untidy", func(t *testing.T) {
			Test(t, func(t *testing.T) {
				if err := exec.Command("sh", "-ec", `sleep 600 & touch /run/x; mkdir "$TMPDIR/m"; mount -t tmpfs m "$TMPDIR/m"`).Run(); err != nil {
					t.Fatal(err)
				}
				if _, err := makeCgroups("left-behind"); err != nil {
					t.Fatal(err)
				}
			})
		})
		if after := leftovers(); os.Getenv(ownerVar) == t.Name() && !slices.Equal(before, after) {
			t.Errorf("before: %v\nafter: %v", before, after)
		}
	})
}
