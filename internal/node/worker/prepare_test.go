package worker

import (
	"context"
	"errors"
	"net/netip"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/runtime"
)

// slowVolumes answers each SetUp with what it is sent.
type slowVolumes struct {
	Volumes
	results chan error
}

func (v slowVolumes) SetUp(ctx context.Context, _ *corev1.Pod) error {
	select {
	case err := <-v.results:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func TestASandboxIsMadeBesideTheVolumesAndShownAfterThem(t *testing.T) {
	for _, zone := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			pool, node := newFakePool(t, fixedAdmitter{})
			volumes := slowVolumes{node, make(chan error)}
			pool.config.Volumes, pool.config.SandboxHoldsVolumes = volumes, zone
			shown := func(when string, want bool) {
				t.Helper()
				status := node.status("new")
				_, condition := podutil.GetPodCondition(&status, corev1.PodReadyToStartContainers)
				if (condition.Status == corev1.ConditionTrue) != want || (status.PodIP != "") != want {
					t.Errorf("%s, the condition is %s and the address %q", when, condition.Status, status.PodIP)
				}
			}
			pool.Update(t.Context(), newPod("new"), false)
			synctest.Wait()
			if _, made := node.Sandbox("new"); made == zone {
				t.Errorf("before the volumes, there is a sandbox: %t, for a zone: %t", made, zone)
			}
			_ = node.change("new", func(s *runtime.Sandbox) { s.IP = netip.MustParseAddr("10.244.0.2") })
			volumes.results <- errors.New("no such Secret")
			shown("without volumes", false)
			volumes.results <- nil
			shown("with volumes", true)
			node.expect(t, "new", corev1.PodRunning, "")
		})
	}
}
