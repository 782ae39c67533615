package diff

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Kind is the most that a change does to an instance.
type Kind int

// The kinds. Those from Patch to Replace update a live pod, and each is more disturbing than the one before.
const (
	None Kind = iota
	Patch
	Resize
	Restart
	Replace
	// Create makes the pod of an instance that has none.
	Create
	// Remove evicts the pod of an instance that is not wanted, or is to be rebuilt.
	Remove
	// Delete frees the name of a pod that has ended.
	Delete
)

// Change is what an instance lacks, and the least that would supply it.
type Change struct {
	Instance *observe.InstanceState
	Kind     Kind
	// Target is what the pod runs afterwards, and Revises is set if it does not yet.
	Target  *render.Template
	Revises bool
	// Images are the containers to restart, and the image that each gets.
	Images  map[string]string
	Resizes bool
	// Rotations are the grants whose new content must be on the node before the restart.
	Rotations []observe.GrantState
	// Contents are the grants whose new content is more than a renewal.
	Contents []observe.Update
	// RequestedAt is the time of the latest request in spec.restarts.
	RequestedAt time.Time

	// ForExpiry is set if an expiry annotation calls for the replacement.
	ForExpiry bool
	// Deadline is the earliest expiry annotation that has passed, and Expired is set once the credential itself has.
	Deadline time.Time
	Expired  bool
	// Urgent is set if the change brings nothing but what is past its deadline. Most gates yield to that.
	Urgent bool

	Causes []string
	// WhyNoRestart is the one of Causes, if any, that only says why a restart takes a new pod.
	WhyNoRestart string
	// Fallbacks are ever smaller parts of the change, for while the whole is not allowed.
	Fallbacks []Change
}

// Why is the causes, for a message.
func (c Change) Why() string {
	return strings.Join(c.Causes, "; ")
}

// Updates is true of a change to a live pod of a wanted instance.
func (c Change) Updates() bool {
	return c.Kind >= Patch && c.Kind <= Replace
}

// Restarts is true of an update that ends some container.
func (c Change) Restarts() bool {
	return c.Kind == Restart || c.Kind == Replace
}

// Evicts is true of a change that ends a live pod.
func (c Change) Evicts() bool {
	return c.Kind == Replace || c.Kind == Remove
}

// Interrupts reports whether the change takes the pod out of service.
func (c Change) Interrupts() bool {
	pod := c.Instance.Pod
	for container := range c.Images {
		if !pod.IsOptional(container) || pod.Refused(record.StepManualEndpoint) && !pod.SidecarUnready() {
			return true
		}
	}
	return c.Evicts()
}

// NeedsDrain is true if the change interrupts a pod that has something to lose.
func (c Change) NeedsDrain() bool {
	return c.Interrupts() && c.Instance.Pod.Healthy
}

// AnyPart reports whether something holds of the change, or of one of its fallbacks.
func (c Change) AnyPart(holds func(Change) bool) bool {
	return holds(c) || slices.ContainsFunc(c.Fallbacks, holds)
}

// IgnoresBudget is true of the renewal of a credential that has expired.
func (c Change) IgnoresBudget() bool {
	return c.Urgent && c.Expired
}

// because adds a cause. Like the other changes to a Change, it leaves copies of the old value as they were.
func (c *Change) because(format string, args ...any) {
	if cause := fmt.Sprintf(format, args...); !slices.Contains(c.Causes, cause) {
		c.Causes = append(slices.Clip(c.Causes), cause)
	}
}

func (c *Change) replace(format string, args ...any) {
	c.Kind = Replace
	c.because(format, args...)
}

func (c *Change) cannotRestart(why string) {
	c.WhyNoRestart = why
	c.replace("%s", why)
}

func (c *Change) brings(content observe.Update) {
	c.Contents = append(slices.Clip(c.Contents), content)
}

// restart adds a container that must start again with the image that it has. A kubelet restarts
// a container whose image reads differently, so it gets a new tag on the digest that it runs.
func (c *Change) restart(container string) {
	pod := c.Instance.Pod
	if _, already := c.Images[container]; already || c.Kind == Replace {
		return
	}
	if pod.Template.OnIllumos() {
		c.cannotRestart("no container of a zone restarts alone")
		return
	}
	reported, spec := pod.Container(container), render.FindContainer(&pod.Spec, container)
	repository, digest, ok := strings.Cut(observe.ImageByDigest(reported), "@")
	if !ok || spec == nil {
		c.cannotRestart(fmt.Sprintf("the node reports no repository digest for %s, so it cannot restart alone", container))
		return
	}
	image := spec.Image
	for count := reported.RestartCount + 1; image == spec.Image; count++ {
		image = fmt.Sprintf("%s:restart-%d@%s", repository, count, digest)
	}
	images := map[string]string{container: image}
	maps.Copy(images, c.Images)
	c.Kind, c.Images = Restart, images
}

var restartTag = regexp.MustCompile(`:restart-\d+@`)

// IsRestartImage is true of an image that a restart has given to a container.
func IsRestartImage(image string) bool {
	return restartTag.MatchString(image)
}
