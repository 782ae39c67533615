package model

import (
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/exec"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Membership is an instance's place in a Database's list. It is empty for one that is not listed.
type Membership string

// A learner copies the data, and cannot lead.
const (
	Learner Membership = "learner"
	Voter   Membership = "voter"
)

// Database runs in the main containers of a cluster's Workload pods. It needs no quorum.
// What it knows of an instance ends with that run of its container.
type Database struct {
	// Members is nil if it keeps no list.
	Members  map[string]Membership
	Password string

	cluster       *Cluster
	leader, rival string
	caughtUp      map[string]bool
}

// NewDatabase has no leader yet.
func NewDatabase(cluster *Cluster) *Database {
	return &Database{cluster: cluster, caughtUp: map[string]bool{}}
}

// RunOf is the ID of a pod's main container, or empty unless that runs on a node that can be reached.
func (d *Database) RunOf(pod *corev1.Pod) string {
	if pod == nil || d.cluster.Running(pod, v1alpha1.MainContainer) == nil || d.cluster.Lost(pod.Spec.NodeName) {
		return ""
	}
	return StatusOf(pod, v1alpha1.MainContainer).ContainerID
}

// Up lists the members that run.
func (d *Database) Up() []*corev1.Pod {
	return slices.DeleteFunc(All[corev1.Pod](d.cluster.Objects), func(pod *corev1.Pod) bool { return d.RunOf(pod) == "" || !d.Lists(pod.Name) })
}

// Lists is true of any instance if there is no list.
func (d *Database) Lists(name string) bool {
	return d.Members == nil || d.Members[name] != ""
}

// Votes is true of any instance if there is no list.
func (d *Database) Votes(name string) bool {
	return d.Members == nil || d.Members[name] == Voter
}

// Leader is nil if there is none.
func (d *Database) Leader() *corev1.Pod {
	for _, pod := range d.Up() {
		if d.RunOf(pod) == d.leader {
			return pod
		}
	}
	return nil
}

// Elect makes a pod the leader or, with nil, none.
func (d *Database) Elect(pod *corev1.Pod) {
	delete(d.caughtUp, d.leader)
	d.leader = d.RunOf(pod)
}

// SetRival has a second pod say that it leads or, with nil, none.
func (d *Database) SetRival(pod *corev1.Pod) {
	d.rival = d.RunOf(pod)
}

// Claims reports whether a pod says that it leads.
func (d *Database) Claims(pod *corev1.Pod) bool {
	run := d.RunOf(pod)
	return run != "" && d.Lists(pod.Name) && (run == d.leader || run == d.rival)
}

// CaughtUp is false of a container that has just started, and of a leader that has just stepped down.
func (d *Database) CaughtUp(pod *corev1.Pod) bool {
	return d.RunOf(pod) != "" && d.caughtUp[d.RunOf(pod)] && d.Lists(pod.Name) && !d.Claims(pod)
}

// SetCaughtUp ends a follower's lag, or begins it.
func (d *Database) SetCaughtUp(pod *corev1.Pod, is bool) {
	d.caughtUp[d.RunOf(pod)] = is
}

// Found makes the list from the variables of a founder's pod, unless there is one.
func (d *Database) Found(pod *corev1.Pod) {
	if len(d.Members) == 0 && Variable(pod, "PODSTEAD_FOUNDER") == "true" {
		d.Members = map[string]Membership{}
		for name := range strings.SplitSeq(Variable(pod, "PODSTEAD_MEMBERS"), ",") {
			d.Members[name] = Voter
		}
	}
}

// Variable is the value that the spec of a pod's first container gives it.
func Variable(pod *corev1.Pod, name string) string {
	for _, variable := range pod.Spec.Containers[0].Env {
		if variable.Name == name {
			return variable.Value
		}
	}
	return ""
}

// DatabaseTool is the program whose arguments Run takes.
const DatabaseTool = "dbctl"

// ErrRefused is how DatabaseTool says no.
var ErrRefused error = exec.CodeExitError{Err: errors.New("the database refuses"), Code: 1}

// Run knows leads, caught-up, step-down LEADER CANDIDATE, add MEMBER, add-learner MEMBER, promote MEMBER,
// remove MEMBER and set-password. After step-down, there is no leader until Elect.
func (d *Database) Run(in *corev1.Pod, args []string, stdin []byte) error {
	pod := func(name string) *corev1.Pod { return Find[corev1.Pod](d.cluster.Objects, in.Namespace, name) }
	ok, last := d.RunOf(in) != "" && d.Lists(in.Name), args[len(args)-1]
	switch verb := args[0]; {
	case !ok:
	case verb == "leads":
		ok = d.Claims(in)
	case verb == "caught-up":
		ok = d.CaughtUp(in)
	case verb == "step-down":
		if ok = d.RunOf(in) == d.leader && args[1] == in.Name && d.CaughtUp(pod(last)) && d.Votes(last); ok {
			d.Elect(nil)
		}
	case strings.HasPrefix(verb, "add") && d.Members == nil:
		ok = false
	case verb == "add":
		d.Members[last] = Voter
	case verb == "add-learner":
		if !d.Lists(last) {
			d.Members[last] = Learner
		}
	case verb == "promote":
		if ok = d.Votes(last) || d.CaughtUp(pod(last)); ok {
			d.Members[last] = Voter
		}
	case verb == "remove":
		delete(d.Members, last)
	case verb == "set-password":
		d.Password = string(stdin)
	default:
		ok = false
	}
	if !ok {
		return ErrRefused
	}
	return nil
}
