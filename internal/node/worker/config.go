package worker

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/podevent"
	"github.com/podstead/podstead/internal/node/podstatus"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/starter"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// Config is all that the workers use.
type Config struct {
	// PodsDir is the root of the pods' directories: see poddir.
	PodsDir string
	Host    plan.Host
	// SandboxHoldsVolumes is set if a sandbox cannot be made before the pod's volumes, as for a zone.
	SandboxHoldsVolumes bool

	Runtime  Runtime
	Volumes  Volumes
	Admitter Admitter
	Starter  Starter
	Events   podevent.Recorder
	// NewReporter is called once for each pod.
	NewReporter func() Reporter
}

// Runtime is the part of runtime.Runtime that acts on what has been started.
type Runtime interface {
	Sandbox(pod types.UID) (runtime.Sandbox, bool)
	SetSandboxMetadata(pod types.UID, metadata map[string]string) error
	Resize(ctx context.Context, pod *corev1.Pod) error
	Exec(ctx context.Context, id string, argv []string, streams runtime.Streams) (int, error)
	StopContainer(ctx context.Context, id string, grace time.Duration) error
	StopSandbox(ctx context.Context, pod types.UID) error
	RemoveSandbox(ctx context.Context, pod types.UID) error
}

// Volumes sets up and releases a pod's volumes, as volume.Manager does.
type Volumes interface {
	SetUp(ctx context.Context, pod *corev1.Pod) error
	TearDown(pod types.UID) error
}

// Admitter gives pods their share of the node, as admission.Admitter does.
type Admitter interface {
	Admit(ctx context.Context, pod *corev1.Pod) *plan.Failure
	CheckAmounts(pod *corev1.Pod) *podfit.Refusal
	Resize(pod *corev1.Pod, wake func()) *podfit.Refusal
	Release(pod types.UID)
}

// Starter starts sandboxes and containers, as starter.Starter does.
type Starter interface {
	StartSandbox(ctx context.Context, spec runtime.SandboxSpec, ready bool) error
	StartContainer(ctx context.Context, request starter.Request) (*starter.Inputs, error)
}

// Reporter writes one pod's status, as podstatus.Reporter does.
type Reporter interface {
	Run(ctx context.Context)
	Submit(report podstatus.Report)
}
