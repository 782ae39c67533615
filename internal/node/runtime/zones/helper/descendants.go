package helper

import (
	"os"
	"strconv"
	"syscall"
	"time"
)

// killDescendants returns once all that the launcher's command started is dead, even what has
// left its session, as PostgreSQL's children do.
func killDescendants() error {
	for ; ; time.Sleep(5 * time.Millisecond) {
		entries, err := os.ReadDir("/proc")
		if err != nil {
			return err
		}
		found := false
		for _, entry := range entries {
			if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != os.Getpid() && isDescendant(pid) {
				found = true
				_ = syscall.Kill(pid, syscall.SIGKILL)
				reap(pid)
			}
		}
		if !found {
			return nil
		}
	}
}
