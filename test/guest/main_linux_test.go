// Package guest tests Podstead on Debian with systemd and cgroup v2, in a virtual machine that has no network device.
// Only hack/test-cgroup2 runs it.
package guest

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"
)

var (
	guestDir = flag.String("guest", "", "the directory in which hack/test-cgroup2 has put root.img, vmlinuz and given/")
	arch     = flag.String("arch", "amd64", "the guest's architecture")
	kvm      = flag.Bool("kvm", false, "use KVM instead of emulation")
	hold     = flag.Bool("hold", false, "leave the guest of a failed test running, with a shell on its console")
	inner    = flag.String("inner", "", "the tests that TestSuites runs in the guest, instead of its usual ones")
)

// patience is how long any one wait lasts. An emulated guest is ten to twenty times slower than its host.
const patience = 20 * time.Minute

func TestMain(m *testing.M) {
	if flag.Parse(); *guestDir == "" {
		fmt.Println("`make test-cgroup2` runs these tests")
		return
	}
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}
