package guest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// TestSuites runs, in the guest, those tests of other packages that depend on the cgroup version.
func TestSuites(t *testing.T) {
	m := newMachine(t, nil)
	m.boot(t)
	m.expect(t, "stat --file-system --format=%T /sys/fs/cgroup", "cgroup2fs")
	for _, suite := range []struct{ name, program, tests string }{
		{"runc", "runc", "."},
		{"resources", "node", "^TestRes(ize|ources)"},
		{"pressure", "node", "^TestPressure"},
	} {
		t.Run(suite.name, func(t *testing.T) {
			tests := suite.tests
			if *inner != "" {
				tests = *inner
			}
			// With Delegate, systemd keeps on the controllers that private hosts take from the root.
			m.run(t, fmt.Sprintf(`cd /mnt/given; systemd-run --unit=%[1]s --same-dir --remain-after-exit -p Delegate=yes -p StandardOutput=file:/var/log/%[1]s \
				-E CI=1 -E PODSTEAD_BIN=/mnt/given/podstead -E PODSTEAD_NODE_BIN=unused \
				./%[2]s.test -test.v -test.parallel=1 -test.run='%[3]s'`, suite.name, suite.program, tests))
			var log string
			for running := true; running; time.Sleep(5 * time.Second) {
				running = m.run(t, "systemctl show --value --property=SubState "+suite.name) == "running"
				seen := len(log)
				if log = m.run(t, "cat /var/log/"+suite.name); len(log) > seen {
					t.Log(log[seen:])
				}
			}
			m.expect(t, "systemctl show --value --property=Result "+suite.name, "success")
			if !strings.Contains(log, "--- PASS") {
				t.Error("no test passed")
			}
		})
	}
}
