package starter

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/volume"
)

// resolvedImage is what a reference stood for when a pod first needed it. The pod keeps to it, wherever the tag has moved since.
type resolvedImage struct {
	Ref        string `json:"ref"`
	RepoDigest string `json:"repoDigest"`
}

func writeResolved(path, ref string, img image.Image) error {
	record, err := json.Marshal(resolvedImage{Ref: ref, RepoDigest: img.RepoDigest})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, record, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// readResolved finds the image that writeResolved recorded for ref, if the pod may still use it.
func (s *Starter) readResolved(path, ref string, secrets []corev1.Secret) (image.Image, bool) {
	var resolved resolvedImage
	if record, err := os.ReadFile(path); err != nil || json.Unmarshal(record, &resolved) != nil || resolved.Ref != ref {
		return image.Image{}, false
	}
	img, err := s.Images.Get(resolved.RepoDigest, secrets)
	return img, err == nil
}

// volumeImages gets the images of the volumes that a container mounts, by the volumes' names.
func (s *Starter) volumeImages(ctx context.Context, pod *corev1.Pod, container *corev1.Container, secrets []corev1.Secret) (map[string]image.Image, error) {
	images := map[string]image.Image{}
	for _, mount := range container.VolumeMounts {
		source := volume.ImageSource(pod, mount.Name)
		if source == nil {
			continue
		}
		img, err := s.volumeImage(ctx, pod, container, mount.Name, source, secrets)
		if err != nil {
			return nil, plan.OfImageVolume(mount.Name, source.Reference, err)
		}
		images[mount.Name] = img
	}
	return images, nil
}

// volumeImage resolves a volume once in a pod's life, as the API promises, so that all its containers see the same files.
func (s *Starter) volumeImage(ctx context.Context, pod *corev1.Pod, container *corev1.Container, name string, source *corev1.ImageVolumeSource, secrets []corev1.Secret) (image.Image, error) {
	record := s.dir(pod).VolumeImage(name)
	defer s.resolving.Lock(record)()
	if img, ok := s.readResolved(record, source.Reference, secrets); ok {
		return img, nil
	}
	img, err := s.fetchImage(ctx, pod, container, wanted{ref: source.Reference, policy: source.PullPolicy, filesOnly: true}, secrets)
	if err != nil {
		return img, err
	}
	if err := writeResolved(record, source.Reference, img); err != nil {
		return img, plan.WithReason(plan.ReasonCreateError, fmt.Errorf("recording its digest: %w", err))
	}
	return img, nil
}

func imageMounts(pod *corev1.Pod, container *corev1.Container, inputs Inputs) ([]runtime.ImageMount, error) {
	specs, err := volume.ImageMounts(pod, container, inputs.env)
	var mounts []runtime.ImageMount
	for _, m := range specs {
		img := inputs.volumeImages[m.Volume]
		mounts = append(mounts, runtime.ImageMount{Volume: m.Volume, ImageID: img.ID, Layers: img.Layers, SubPath: m.SubPath, ContainerPath: m.ContainerPath})
	}
	return mounts, err
}
