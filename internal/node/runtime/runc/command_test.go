//go:build linux

package runc

import (
	"context"
	"errors"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

func TestRuncCountsAContainerAsRunningHoweverItWasStarted(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		r, p := n.Runtime.(*Runtime), n.NewPod(t, corev1.PodSpec{})
		rt.Equal(t, "the FIFO is used", r.host.readsExecFIFO, true)
		for _, r.host.readsExecFIFO = range []bool{true, false} {
			state := run(t, "runc", "--root", r.dir.runcRoot(), "state", p.StartIdle().ID)
			rt.Equal(t, state, strings.Contains(state, `"running"`), true)
		}
	})
}

func TestAContainerThatDiesBeforeItsCommandIsNotWaitedFor(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		r, p := n.Runtime.(*Runtime), n.NewPod(t, corev1.PodSpec{})
		spec := p.Script("true")
		ctx, cancel := context.WithTimeout(t.Context(), rt.Timeout)
		defer cancel()
		rt.Must(t, r.withSandbox(spec.Pod.UID, shared, func(s *sandbox) (err error) {
			c := r.newContainer(s, strings.Repeat("a", 32))
			c.containerRecord, err = newContainerRecord(spec)
			rt.Must(t, errors.Join(err, r.create(ctx, c, spec), c.monitor.Init.signal(unix.SIGKILL), c.monitor.Init.wait(ctx)))
			rt.Equal(t, "the error", r.runCommand(ctx, c), error(errDiedEarly))
			return r.discard(ctx, c)
		}))
	})
}
