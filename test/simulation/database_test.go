package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// database gives the model's its delays and its faults. It does nothing, and takes no chance, unless the Workload has replication.
type database struct {
	*model.Database
	w *world
	// faults is the chance, in percent, that a command goes wrong during chaos.
	faults int
	// nextSwitchover, if set, is what goes wrong with that one. No member can leave before keepsMembers.
	nextSwitchover state
	keepsMembers   time.Time
	// lagging and partitioned hold until when each instance stays behind, or out of the operator's reach.
	lagging, partitioned map[string]time.Time
	// successor is the candidate of a switchover, and elections counts the leaders that there have been.
	successor string
	elections int
	// steppedDown is the run of a leader that has done so for a switchover, until the election.
	steppedDown string
	// changed is called after each change that is not one of an object, running before each command,
	// began when a switchover has, and exited when that has, with 0.
	changed       func()
	running       func(args []string, stdin []byte)
	began, exited func(process int, in *corev1.Pod)
}

func newDatabase(w *world) *database {
	return &database{
		Database: model.NewDatabase(w.Cluster), w: w, lagging: map[string]time.Time{}, partitioned: map[string]time.Time{},
		changed: func() {}, running: func([]string, []byte) {},
		began: func(int, *corev1.Pod) {}, exited: func(int, *corev1.Pod) {},
	}
}

func (d *database) faulty() bool { return d.w.inChaos && d.faults > 0 }

func (d *database) cutOff(pod *corev1.Pod) bool {
	return d.w.Lost(pod.Spec.NodeName) || d.w.now.Before(d.partitioned[pod.Name])
}

// resume takes up what the stored objects say of it.
func (d *database) resume() {
	status := d.w.workload().Status
	if d.successor = status.Leader; len(status.Members) > 0 {
		d.Members = map[string]model.Membership{}
	}
	for _, member := range status.Members {
		if d.Members[member.Name] = model.Voter; member.Phase == v1alpha1.MemberAdded {
			d.Members[member.Name] = model.Learner
		}
	}
	for _, pod := range d.Up() {
		if d.SetCaughtUp(pod, true); pod.Name == status.Leader {
			d.Elect(pod)
		}
	}
}

func (d *database) watch(change model.Change) {
	if workload := d.w.workload(); workload == nil || workload.Spec.Replication == nil {
		return
	}
	switch object := change.Object().(type) {
	case *corev1.Pod:
		if d.RunOf(object) != "" {
			d.Found(object)
		}
		d.wake()
	case *corev1.Node:
		d.wake()
	}
}

// wake has it elect a leader, and has the followers catch up with that.
func (d *database) wake() {
	w := d.w
	d.changed()
	leader := d.Leader()
	if leader == nil && len(d.Up()) > 0 {
		w.schedule("election", byDatabase, w.lag(3*time.Second), d.elect)
	}
	for _, pod := range d.Up() {
		if leader == nil || d.Claims(pod) || d.CaughtUp(pod) {
			continue
		}
		w.schedule("catch up "+d.RunOf(pod), byDatabase, w.lag(2*time.Second), func() {
			if live := w.pod(pod.Name); d.RunOf(live) == d.RunOf(pod) && d.Leader() != nil && !w.now.Before(d.lagging[pod.Name]) {
				w.say("%s has caught up", pod.Name)
				d.SetCaughtUp(live, true)
			}
			d.wake()
		})
	}
}

// elect prefers the candidate of a switchover, and then those that are caught up.
func (d *database) elect() {
	voters := slices.DeleteFunc(d.Up(), func(pod *corev1.Pod) bool { return !d.Votes(pod.Name) })
	if d.Leader() != nil || len(voters) == 0 {
		return
	}
	for _, prefers := range []func(*corev1.Pod) bool{func(pod *corev1.Pod) bool { return pod.Name == d.successor }, d.CaughtUp} {
		if slices.ContainsFunc(voters, prefers) {
			voters = slices.DeleteFunc(voters, func(pod *corev1.Pod) bool { return !prefers(pod) })
		}
	}
	elected := pick(d.w, voters...)
	d.w.say("%s leads", elected.Name)
	if d.Elect(elected); d.RunOf(elected) != d.steppedDown {
		d.elections++
	}
	d.successor, d.steppedDown = "", ""
	d.wake()
}

// electAfter puts off the next election, unless one is due already.
func (d *database) electAfter(delay time.Duration) {
	d.w.schedule("election", byDatabase, delay, d.elect)
}

// longestElection is well within the minute that the operator waits for one.
const longestElection = 20 * time.Second

// handOver follows a step-down. In a slow election, the old leader may be unready, as one that restarts to demote itself is.
func (d *database) handOver(old *corev1.Pod, candidate string, fault state) {
	w, takes := d.w, d.w.upTo(500*time.Millisecond)
	d.steppedDown, d.successor, w.reached[switchedOver] = d.RunOf(old), candidate, true
	if fault == slowElection || fault == reelected {
		takes = w.upTo(pick(w, 3*time.Second, longestElection))
	}
	if fault == reelected {
		d.successor = old.Name
	}
	if d.electAfter(takes); fault == slowElection && w.chance(50) {
		w.stopNode(old, takes)
		w.as(byNode, func() { w.FailProbe(old) })
	}
	d.wake()
}

func (d *database) faultOf(verb string) (fault state) {
	switch w := d.w; {
	case verb == "remove" && w.now.Before(d.keepsMembers):
		fault = commandRefused
	case verb == "step-down" && d.nextSwitchover != "":
		fault, d.nextSwitchover = d.nextSwitchover, ""
	case !d.faulty() || !w.chance(d.faults):
	case verb == "step-down":
		fault = pick(w, commandRefused, refusedWithZero, slowCommand, hungCommand, slowElection, reelected)
	default:
		fault = pick(w, commandRefused, "", slowCommand, hungCommand)
	}
	return fault
}

// exec runs one of the Workload's commands. Only a switchover may act late; the others hang once they have acted.
func (d *database) exec(process int, name, container string, args []string, stdin []byte) error {
	w, commands := d.w, &d.w.operator.commands
	if pod := w.pod(name); pod == nil || w.Running(pod, container) == nil || d.cutOff(pod) {
		return errUnavailable
	}
	fault, switchover := d.faultOf(args[0]), args[0] == "step-down"
	if switchover {
		d.began(process, w.pod(name))
		w.reached[fault] = true
	}
	wait := func() error {
		if longest := map[state]time.Duration{slowCommand: 8 * time.Second, hungCommand: longestHang}[fault]; longest > 0 {
			return commands.hang(process, name, container, w.upTo(longest))
		}
		return nil
	}
	switch {
	case fault == refusedWithZero:
		w.say("it is refused, and exits with 0")
		d.exited(process, w.pod(name))
		return nil
	case fault == commandRefused:
		w.say("it is refused")
		return model.ErrRefused
	case switchover:
		if err := wait(); err != nil {
			return err
		}
	}
	if d.RunOf(w.pod(name)) == "" {
		return model.ErrRefused
	}
	d.running(args, stdin)
	if err := d.Run(w.pod(name), args, stdin); err != nil {
		w.say("the database refuses %v", args)
		return err
	}
	if switchover {
		if fault != slowCommand && fault != hungCommand {
			d.exited(process, w.pod(name))
		}
		d.handOver(w.pod(name), args[2], fault)
		return nil
	}
	d.wake()
	return wait()
}

func (w *world) labelledLeaders() (names []string) {
	for _, pod := range model.All[corev1.Pod](w.Objects) {
		if pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader) {
			names = append(names, pod.Name)
		}
	}
	return names
}
