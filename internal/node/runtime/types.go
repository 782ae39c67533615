package runtime

import (
	"io"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/shared/message"
)

// SandboxSpec describes what a pod's containers share.
type SandboxSpec struct {
	// Pod supplies the identity, host and shared namespaces, sysctls, host ports and
	// resources.
	Pod *corev1.Pod
	// Hostname is ignored on the host's network.
	Hostname string
	// Metadata is kept for the caller, on disk: it must hold no secret.
	Metadata map[string]string
	// Root is for a runtime whose containers share one root filesystem, which needs it
	// unless the sandbox is ready. Other runtimes ignore it.
	Root *Root
}

// Root is a root filesystem and mount table that are fixed when the sandbox is made.
// A container with another image, or with a mount that is neither here nor its
// termination log, is refused with ErrConfig.
type Root struct {
	ImageID string
	// Archive writes the flattened image as one uncompressed tar.
	Archive func(io.Writer) error
	// Mounts are those of all containers, and may repeat. Their host paths must exist.
	Mounts []Mount
}

// Sandbox is a snapshot of a pod. Its maps are shared and must not be changed.
type Sandbox struct {
	UID             types.UID
	Namespace, Name string
	// Ready is false after StopSandbox or a reboot, and if the pod's shared process
	// namespace or its zone has died. No container runs then.
	Ready bool
	// IP is the zero value on the host's network. A sandbox that is not ready shows
	// the address that it last had.
	IP        netip.Addr
	CreatedAt time.Time
	Metadata  map[string]string
	// ImageID is that of the Root that the sandbox was last made from, if it has one.
	ImageID string
	// Containers holds all that were started and not removed, by Attempt and then by age.
	Containers []Container
}

// ContainerSpec describes one run of a container.
type ContainerSpec struct {
	// Pod and Container supply the security context, resources, working directory,
	// stop signal, stdin and tty. What needs the API server or a volume to resolve is
	// taken from the fields below instead.
	Pod       *corev1.Pod
	Container *corev1.Container
	// Attempt is the container's restart count.
	Attempt int32
	Image   Image
	// Argv is the whole command, the image's entrypoint included.
	Argv []string
	// Env holds NAME=value, the image's first; the last of a name wins. PATH, HOME and
	// HOSTNAME are added if missing. It is never written to persistent storage.
	Env []string
	// Mounts may come in any order. The caller supplies /etc/hosts, /etc/resolv.conf
	// and the termination log; the runtime supplies /etc/hostname and /dev/shm, unless
	// they are given here.
	Mounts []Mount
	// ImageMounts are the container's image volumes.
	ImageMounts []ImageMount
	// Warn, if set, tells the pod's owner of something that does not stop the start.
	Warn func(reason, message string)
	// LogPath receives the output in the CRI log format. Its directory is made. Its
	// last element must hold no colon.
	LogPath string
	// Metadata is kept for the caller, on disk: it must hold no secret.
	Metadata map[string]string
}

// Image is what a runtime needs of an unpacked image.
type Image struct {
	ID string
	// Layers are overlay lower directories, bottom first. They must stay in place while
	// the container runs.
	Layers []string
	// User, WorkingDir and StopSignal are as in the image's configuration.
	User, WorkingDir, StopSignal string
	// Volumes are the paths of its VOLUMEs. What a run writes there is part of its WritableDir or KeptDir.
	Volumes []string
}

// ImageMount shows an image, or the directory SubPath of it, read-only inside a container.
type ImageMount struct {
	Volume, ImageID string
	// Layers are as in Image, and there is at least one.
	Layers                 []string
	SubPath, ContainerPath string
}

// Mount shows a file or directory of the host inside a container.
type Mount struct {
	HostPath, ContainerPath string
	ReadOnly                bool
	// RecursiveReadOnly extends ReadOnly to the mounts below HostPath.
	RecursiveReadOnly bool
	// Propagation defaults to None.
	Propagation corev1.MountPropagationMode
}

// Container is a snapshot of one run of a container. What it points to is shared and
// must not be changed.
type Container struct {
	// ID is unique on the node, and never used again.
	ID      string
	Name    string
	Attempt int32
	ImageID string
	// VolumeImageIDs are those of its ImageMounts.
	VolumeImageIDs []string
	LogPath        string
	// WritableDir holds what a running container has written outside its volumes. It is
	// empty if the containers share a Root.
	WritableDir string
	// KeptDir holds those of its image's VOLUMEs that last as long as the pod, since its claim may have
	// been meant for them. NotPersistent says so to the pod's owner. Both are empty if there is none.
	KeptDir, NotPersistent string
	// Resources are those in force: as started, or as last resized.
	Resources corev1.ResourceRequirements
	User      corev1.LinuxContainerUser
	Metadata  map[string]string
	StartedAt time.Time
	// Exit is nil while the container runs.
	Exit *Exit
}

// Running reports whether the container had not yet exited.
func (c Container) Running() bool { return c.Exit == nil }

// Exit is how a container ended.
type Exit struct {
	// Code is 128+n after signal n.
	Code       int32     `json:"code"`
	Reason     string    `json:"reason"`
	Message    string    `json:"message,omitempty"`
	FinishedAt time.Time `json:"finishedAt"`
}

// The reasons for an Exit, as a Pod's status spells them.
const (
	ReasonCompleted  = "Completed"
	ReasonError      = "Error"
	ReasonOOMKilled  = "OOMKilled"
	ReasonStartError = "StartError"
	// ReasonNodeShutdown goes with any code: the container was stopped with the node.
	ReasonNodeShutdown = message.ReasonNodeShutdown
	// ReasonUnknown goes with code 255: the exit was not seen, as when the host went down.
	ReasonUnknown = "Unknown"
)
