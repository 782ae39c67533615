//go:build linux

package runc

import (
	"context"
	"errors"
	"strconv"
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

func TestAStartThatWasCutShortIsFinishedByTheNextProcess(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		for i, read := range []bool{false, true} {
			r, spec := n.Runtime.(*Runtime), p.Script("echo ran; exec sleep 1000")
			var c *container
			rt.Must(t, r.withSandbox(spec.Pod.UID, shared, func(s *sandbox) (err error) {
				c = r.newContainer(s, strings.Repeat(strconv.Itoa(i), 32))
				c.containerRecord, err = newContainerRecord(spec)
				return errors.Join(err, r.create(t.Context(), c, spec), writeRecord(c.recordPath(), c.containerRecord))
			}))
			ran := func() bool { return rt.Log(t, c.LogPath) == "ran" }
			if read {
				run(t, "cat", r.execFIFO(c))
				rt.Eventually(t, "the command runs", ran)
			}
			rt.Must(t, n.Close())

			p.Runtime = n.reopen(t)
			rt.Eventually(t, "the command runs", ran)
			state := run(t, "runc", "--root", r.dir.runcRoot(), "state", c.id)
			rt.Equal(t, state, strings.Contains(state, `"running"`), true)
			rt.Equal(t, "later processes are spared the wait", exists(c.startedMark()), true)
		}
	})
}
