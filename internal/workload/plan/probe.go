package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Question is what a probe asks.
type Question string

// The questions, by their fields in spec.replication.
const (
	AskLeader   Question = "leader"
	AskCaughtUp Question = "caughtUp"
)

// ProbeID says what an answer is evidence of: one question, to one run of a pod's main container.
type ProbeID struct {
	Pod         types.UID
	ContainerID string
	Question    Question
}

// Probe is repeated in the background for as long as plans ask for it. Later snapshots have its answer.
type Probe struct {
	ProbeID
	Of *corev1.Pod
	// It is a request for URL or, if that is empty, Argv run in Container.
	URL       string
	Container string
	Argv      []string
	Period    time.Duration
}

// Result is what a probe said.
type Result int

// The results. Unknown is that of a probe that could not be run, or did not end in time.
const (
	NotAsked Result = iota
	Yes
	No
	Unknown
)

// Answer is the latest of a probe.
type Answer struct {
	Result Result
	// Since is when the result first came, and AskedAt and At are when the last probe that gave it began and ended.
	Since, AskedAt, At time.Time
	// Slow is set while the next one is overdue.
	Slow bool
	// Detail says why the result is Unknown. It never quotes the output.
	Detail string
}
