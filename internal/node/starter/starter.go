// Package starter gets what a sandbox or a container needs (its image, environment, mounts
// and files), and has the runtime start it. Its errors carry a reason: see plan.ReasonOf.
package starter

import (
	"context"
	"net"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/keylock"
	"github.com/podstead/podstead/internal/node/poddir"
	"github.com/podstead/podstead/internal/node/podenv"
	"github.com/podstead/podstead/internal/node/podevent"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/volume"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// Runtime is the part of runtime.Runtime that starts things.
type Runtime interface {
	Features() podfit.Runtime
	EnsureSandbox(ctx context.Context, spec runtime.SandboxSpec) (runtime.Sandbox, error)
	StartContainer(ctx context.Context, spec runtime.ContainerSpec) (runtime.Container, error)
	RemoveContainer(ctx context.Context, id string) error
}

// Images finds and pulls images, as image.Store does.
type Images interface {
	Get(ref string, pullSecrets []corev1.Secret) (image.Image, error)
	Pull(ctx context.Context, ref string, pullSecrets []corev1.Secret) (image.Image, error)
	PullFiles(ctx context.Context, ref string, pullSecrets []corev1.Secret) (image.Image, error)
	Hold(ctx context.Context, images []image.Image) (release func(), err error)
}

// Volumes says where a container's volumes are, once they have been set up.
type Volumes interface {
	Mounts(ctx context.Context, pod *corev1.Pod, container *corev1.Container, env map[string]string) ([]volume.Mount, error)
}

// Objects reads the Secrets and ConfigMaps that a pod refers to.
type Objects interface {
	podenv.Objects
	PullSecrets(ctx context.Context, pod *corev1.Pod) ([]corev1.Secret, error)
}

// Starter starts the sandboxes and containers of all pods. It keeps no state of its own.
type Starter struct {
	// PodsDir is the root of the pods' directories: see poddir.
	PodsDir     string
	HostIP      netip.Addr
	Allocatable corev1.ResourceList
	// ClusterDNS, ClusterDomain and ResolvConf are as in the node's options.
	ClusterDNS                net.IP
	ClusterDomain, ResolvConf string

	Runtime  Runtime
	Images   Images
	Volumes  Volumes
	Objects  Objects
	Services corelisters.ServiceLister
	Events   podevent.Recorder
	// AwaitPolicy returns nil once the pod's NetworkPolicies are in force.
	AwaitPolicy func(context.Context, *corev1.Pod) error
	// Busy is called as the runtime is asked for a sandbox or a container, and done when it has answered.
	Busy func() (done func())

	// resolving has a lock for each image volume of each pod.
	resolving keylock.Set
}

func (s *Starter) dir(pod *corev1.Pod) poddir.Dir { return poddir.Of(s.PodsDir, pod.UID) }
