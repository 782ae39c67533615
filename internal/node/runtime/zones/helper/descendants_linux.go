package helper

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Linux, where the fake zone commands run, has no process contracts. There the launcher adopts orphans,
// so each descendant becomes its child in turn.
func trackDescendants() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func isDescendant(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid()))
}

func reap(pid int) { _, _ = unix.Wait4(pid, nil, 0, nil) }
