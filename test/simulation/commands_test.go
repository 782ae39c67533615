package simulation

import (
	"errors"
	"iter"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	reloadCommand = "reload"
	// commandTimeout is when the operator reports a command as hanging.
	commandTimeout = 30 * time.Second
	longestHang    = 2 * time.Minute
	// creationTimeout is how long an operator that meets no faults may take to make a pod in place of a deleted one.
	creationTimeout = 5 * time.Second
)

// commands runs what the operator puts in the background. Each is a coroutine, so that it can hang while the world goes on.
type commands struct {
	w *world
	// hangs is the chance, in percent, that a rotation.command does during chaos. With hangsAlways, all do, for their longest.
	hangs       int
	hangsAlways bool
	hung        []*hang
	// current is the coroutine that runs now, or nil.
	current *coroutine
	// hanging and piledUp, if set, are told of each command that hangs, and of each second copy.
	hanging func()
	piledUp func(pod, container string)
}

type coroutine struct {
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
}

// hang is a command that has not ended.
type hang struct {
	process                     int
	pod, container, containerID string
	since                       time.Time
	waiter                      *coroutine
}

var errKilled = errors.New("the container has ended")

func (c *commands) start(run func()) {
	c.w.schedule("", byOperator, c.w.upTo(50*time.Millisecond), func() {
		started := &coroutine{}
		started.resume, started.stop = iter.Pull(func(yield func(struct{}) bool) {
			started.yield = yield
			run()
		})
		c.switchTo(started)
	})
}

func (c *commands) switchTo(next *coroutine) {
	c.current = next
	next.resume()
	c.current = nil
}

// await returns once the command is about to end.
func (c *commands) await(process int, pod metav1.Object, container string, argv []string) error {
	w := c.w
	id := c.running(pod.GetName(), container)
	if id == "" || argv[0] != reloadCommand {
		return nil
	}
	if slices.ContainsFunc(c.hung, func(h *hang) bool { return h.process == process && h.containerID == id }) {
		c.piledUp(pod.GetName(), container)
	}
	period := longestHang
	if !c.hangsAlways {
		if !w.inChaos || !w.chance(c.hangs) {
			return nil
		}
		period = w.upTo(longestHang)
	}
	return c.hang(process, pod.GetName(), container, period)
}

// hang returns after the period, or once the container has ended.
func (c *commands) hang(process int, pod, container string, period time.Duration) error {
	w, id := c.w, c.running(pod, container)
	w.say("it hangs for %s", period)
	hung := &hang{process, pod, container, id, w.now, c.current}
	if c.hung = append(c.hung, hung); c.hanging != nil {
		c.hanging()
	}
	if hung.waiter == nil {
		// It is not in the background, so the pass waits.
		w.pass(period)
		c.end(hung)
	} else if c.endAfter(hung, period); !hung.waiter.yield(struct{}{}) {
		return errCrashed
	}
	if c.running(hung.pod, container) != id {
		return errKilled
	}
	return nil
}

// running is the ID of a container, or empty if it does not run.
func (c *commands) running(name, container string) string {
	if pod := model.Find[corev1.Pod](c.w.Objects, namespace, name); pod != nil && c.w.Running(pod, container) != nil {
		return model.StatusOf(pod, container).ContainerID
	}
	return ""
}

func (c *commands) endAfter(hung *hang, period time.Duration) {
	c.w.schedule("", byOperator, period, func() { c.end(hung) })
}

func (c *commands) end(hung *hang) {
	i := slices.Index(c.hung, hung)
	if i < 0 {
		return
	}
	c.hung = slices.Delete(c.hung, i, i+1)
	if c.w.note(commandTimedOut, c.w.Since(hung.since) > commandTimeout); hung.waiter != nil {
		c.switchTo(hung.waiter)
	}
}

// watch ends a command with its container.
func (c *commands) watch(change model.Change) {
	for _, hung := range c.hung {
		if change.Object().GetName() == hung.pod && c.running(hung.pod, hung.container) != hung.containerID {
			c.endAfter(hung, 0)
		}
	}
}

func (c *commands) endAll() {
	for _, hung := range c.hung {
		c.endAfter(hung, 0)
	}
}

// abandon frees the coroutines of a seed that has ended early.
func (c *commands) abandon() {
	for _, hung := range c.hung {
		if hung.waiter != nil {
			hung.waiter.stop()
		}
	}
}

// hangCommand deletes a pod while rotation.command hangs, with no other fault to blame for a delay.
func (s *scenario) hangCommand() {
	s.awaitServing()
	commands := &s.operator.commands
	s.inChaos, commands.hangsAlways = false, true
	commands.hanging = func() {
		commands.hanging = nil
		s.schedule("", byUser, s.upTo(10*time.Second), func() {
			lost := pick(s.world, s.pods()...)
			s.delete(lost)
			s.schedule("", byUser, creationTimeout, func() {
				if made := s.Current(lost); made == nil || made.GetUID() == lost.UID {
					s.checker.fail(outlivesCommands, "%s has no new pod after %s, while a command hangs", lost.Name, creationTimeout)
				}
				s.note(madeBesideHang, len(commands.hung) > 0)
			})
		})
	}
	s.rotateFor(v1alpha1.MainContainer)
	s.runFor(time.Minute)
	commands.hangsAlways, commands.hanging = false, nil
}
