package rollout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/internal/workload/render"
)

var (
	imageFaults  = []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed"}
	restartImage = regexp.MustCompile(`:restart-\d+@`)
	// importedImage is what containerd calls an image from `ctr images import --digests`, as in `kind load`. It cannot find it by that name.
	importedImage = regexp.MustCompile(`(^|/)import-\d{4}-\d\d-\d\d$`)
)

// restart adds a container that must start again with the image that it has. A kubelet restarts
// a container whose image reads differently, so it gets a new tag on the digest that it runs.
func (n *need) restart(pod *pod, container string) {
	if _, already := n.images[container]; already || n.replace {
		return
	}
	if pod.template.OnIllumos() {
		n.replace = true
		n.because("no container of a zone restarts alone")
		return
	}
	status, spec := pod.status(container), render.FindContainer(&pod.Spec, container)
	repository, digest, ok := strings.Cut(imageByDigest(status), "@")
	if !ok || spec == nil {
		n.replace = true
		n.because("the node reports no repository digest for %s, so it cannot restart alone", container)
		return
	}
	image := spec.Image
	for count := status.RestartCount + 1; image == spec.Image; count++ {
		image = fmt.Sprintf("%s:restart-%d@%s", repository, count, digest)
	}
	if n.images == nil {
		n.images = map[string]string{}
	}
	n.images[container] = image
}

// imageByDigest is the image that a container last ran. It holds no "@" if the node does not know its repository.
func imageByDigest(status *corev1.ContainerStatus) string {
	image := strings.TrimPrefix(status.ImageID, "docker-pullable://")
	if repository, digest, _ := strings.Cut(image, "@"); importedImage.MatchString(repository) {
		return digest
	}
	return image
}

func unpullable(status *corev1.ContainerStatus) bool {
	return status.State.Waiting != nil && slices.Contains(imageFaults, status.State.Waiting.Reason)
}

// restoreImage gives a container that is down for want of its digest the image that a new pod would have.
func (p *planner) restoreImage(pod *pod) []Step {
	if pod.template == nil || len(pod.record.Restarts) == 0 {
		return nil
	}
	for _, member := range pod.template.Containers() {
		spec, status := render.FindContainer(&pod.Spec, member.Name), pod.status(member.Name)
		if spec == nil || spec.Image == string(member.Image) || !restartImage.MatchString(spec.Image) || !unpullable(status) {
			continue
		}
		changed := pod.DeepCopy()
		restartWith(changed, pod, member.Name, string(member.Image), plannedRestart{At: metav1.NewTime(p.Now)})
		event := &Note{"Restarting", fmt.Sprintf("Starting %s in %s from %s: the node cannot get the digest that it ran (%s)", member.Name, pod.Name, member.Image, status.State.Waiting.Reason)}
		return []Step{{Verb: Patch, Base: pod.Pod, Object: changed, Event: event}}
	}
	return nil
}
