package observe

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

var (
	imageFaults = []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed"}
	// importedImage is what containerd calls an image from `ctr images import --digests`, as in `kind load`. It cannot find it by that name.
	importedImage = regexp.MustCompile(`(^|/)import-\d{4}-\d\d-\d\d$`)
	pauseImage    = regexp.MustCompile(`[/-]pause:[^/]+$`)
)

// ImageByDigest is the image that a container last ran. It holds no "@" if the node does not know its repository.
func ImageByDigest(reported *corev1.ContainerStatus) string {
	image := strings.TrimPrefix(reported.ImageID, "docker-pullable://")
	if repository, digest, _ := strings.Cut(image, "@"); importedImage.MatchString(repository) {
		return digest
	}
	return image
}

// Unpullable is true of a container that waits for its image in vain.
func Unpullable(reported *corev1.ContainerStatus) bool {
	return reported.State.Waiting != nil && slices.Contains(imageFaults, reported.State.Waiting.Reason)
}

// PauseImage is that of the node's sandboxes. It is empty if the node is nil, or does not list one.
func PauseImage(node *corev1.Node) string {
	if node == nil {
		return ""
	}
	for _, image := range node.Status.Images {
		if i := slices.IndexFunc(image.Names, pauseImage.MatchString); i >= 0 {
			return image.Names[i]
		}
	}
	return ""
}
