package operator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/test/framework/cluster"
)

// The replicas would act beside the standalone's own operator, so this test runs alone.
func TestAStandbyIsReadyAndSilentUntilTheLeaderHandsOver(t *testing.T) {
	c := standalone(t)
	// start returns a ready replica, whose metrics are on the port and its health on the next.
	start := func(port int) *cluster.Process {
		replica := c.Start(t, exec.Command(cluster.Operator.Path(t), "--kubeconfig="+c.Kubeconfig, "--leader-elect", "--log-format=json",
			"--metrics-address="+address(port), "--health-address="+address(port+1)))
		for _, path := range []string{"/healthz", "/readyz"} {
			c.Eventually(t, path, func(ctx context.Context) error {
				if answer, err := cluster.Fetch(ctx, loopback, port+1, path); err != nil || answer != "ok" {
					return errors.Join(err, fmt.Errorf("it says %q", answer))
				}
				return nil
			})
		}
		return replica
	}
	awaitLeading := func(port int) {
		c.Eventually(t, "the leader's metrics", func(ctx context.Context) error {
			if found, err := scrape(ctx, port, ""); len(found) == 0 {
				return errors.Join(err, errors.New("there are none"))
			}
			return nil
		})
	}
	holder := func() string {
		lease, err := c.Kube.CoordinationV1().Leases("podstead-system").Get(t.Context(), "podstead-operator", metav1.GetOptions{})
		check(t, err)
		return ptr.Deref(lease.Spec.HolderIdentity, "")
	}

	leader := start(9200)
	awaitLeading(9200)
	standby, first := start(9300), holder()
	if found, err := scrape(t.Context(), 9300, ""); err != nil || len(found) > 0 {
		t.Errorf("the standby serves %v: %v", found, err)
	}

	if code := leader.Signal(t, syscall.SIGTERM); code != 0 {
		t.Errorf("the leader exited with %d", code)
	}
	if holder() == first {
		t.Error("the leader left its lease to run out")
	}
	awaitLeading(9300)
	standby.Signal(t, syscall.SIGTERM)

	for line := range strings.Lines(leader.Log()) {
		var record struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
			t.Errorf("this is no record: %s", line)
		}
	}
}
