//go:build linux

package runc

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/containerd/continuity/fs"
	securejoin "github.com/cyphar/filepath-securejoin"
	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/runtime-spec/specs-go"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/podfit"
)

const (
	reasonVolumeReadOnly = "VolumeLeftReadOnly"
	// maxVolumes bounds the copies and mounts that an image can ask of each start.
	maxVolumes = 100
)

// place is a path in a container as it was written, and with the image's symbolic links followed.
type place struct{ written, real string }

func (p place) within(dir place) bool {
	return podfit.Within(p.written, dir.written) || podfit.Within(p.real, dir.real)
}

type warning struct{ reason, message string }

// anonymousVolume is a VOLUME that gets a directory of its own.
type anonymousVolume struct {
	place
	// notPersistent is a warning, if the container's claim may have been meant for it.
	notPersistent string
}

// planAnonymousVolumes chooses which of an image's VOLUMEs get a directory.
// mounts are all of the container's, and claims those that are writable PVCs.
//
// containerd gives one to every VOLUME that is not exactly a mount's path. That hides part of a
// claim that is mounted above it, and the database then writes where nothing lasts.
func planAnonymousVolumes(volumes, mounts, claims []place, readOnlyRoot bool) (chosen []anonymousVolume, warnings []warning) {
	taken := slices.Clone(mounts)
	for _, own := range []string{"/dev", "/proc", "/sys"} {
		taken = append(taken, place{own, own})
	}
	onClaim := slices.ContainsFunc(volumes, func(v place) bool { return slices.ContainsFunc(claims, v.within) })
	parentsFirst := slices.SortedStableFunc(slices.Values(volumes), func(a, b place) int { return strings.Compare(a.real, b.real) })
	for _, v := range parentsFirst {
		if v.real == "/" || slices.ContainsFunc(taken, v.within) {
			continue
		}
		below := slices.IndexFunc(claims, func(claim place) bool { return claim.within(v) })
		var notPersistent string
		switch {
		case below >= 0 && readOnlyRoot:
			// The image keeps its data somewhere in v. If that is not in the claim, it must fail to write it.
			warnings = append(warnings, warning{reasonVolumeReadOnly, fmt.Sprintf(
				"The image's VOLUME %[1]s stays read-only, since data written there would miss the claim at %[2]s. "+
					"To keep all of it, mount the claim at %[1]s. If the rest need not last, mount an emptyDir there", v.written, claims[below].written)})
			continue
		case len(claims) > 0 && !onClaim:
			notPersistent = fmt.Sprintf(
				"The image's VOLUME %[1]s is not on a claim, so what is written there is lost with the pod, or at a change of image. "+
					"If it holds the data, copy that out, and mount the claim there instead of at %[2]s. If not, mount an emptyDir at %[1]s", v.written, claims[max(below, 0)].written)
			warnings = append(warnings, warning{v1alpha1.ReasonVolumeNotPersistent, notPersistent})
		}
		// Only by its real path does it hold another VOLUME: a link in it may lead elsewhere.
		chosen, taken = append(chosen, anonymousVolume{v, notPersistent}), append(taken, place{v.real, v.real})
	}
	return chosen, warnings
}

// makeAnonymousVolumes copies the image's VOLUMEs out of the root, in which nothing runs yet.
// The mounts that it returns must precede all others, so that they hide none.
func (c *container) makeAnonymousVolumes(spec runtime.ContainerSpec, config *specs.Spec) (binds []specs.Mount, err error) {
	if len(spec.Image.Volumes) == 0 {
		return nil, nil
	}
	if len(spec.Image.Volumes) > maxVolumes {
		return nil, configError("the image has %d VOLUMEs, and the node takes at most %d: build it with fewer", len(spec.Image.Volumes), maxVolumes)
	}
	var volumes, mounts, claims []place
	for _, name := range spec.Image.Volumes {
		v := c.locate(name)
		// A file cannot be a volume, and nor can what is below one or in a loop of links.
		if info, err := os.Lstat(filepath.Join(c.rootfs(), v.real)); v.real != "" && (os.IsNotExist(err) || err == nil && info.IsDir()) {
			volumes = append(volumes, v)
		}
	}
	for _, m := range spec.Mounts {
		mounts = append(mounts, c.locate(m.ContainerPath))
	}
	for _, m := range spec.Container.VolumeMounts {
		if mountsWritableClaim(spec.Pod, m) {
			claims = append(claims, c.locate(m.MountPath))
		}
	}
	chosen, warnings := planAnonymousVolumes(volumes, mounts, claims, config.Root.Readonly)
	for i, v := range chosen {
		dir := filepath.Join(c.layer(), "volumes", strconv.Itoa(i))
		if source := filepath.Join(c.rootfs(), v.real); v.notPersistent == "" {
			err = copyVolume(dir, source)
		} else {
			c.NotPersistent = cmp.Or(c.NotPersistent, v.notPersistent)
			// Another image must not find this one's files in place of its own.
			kept := filepath.Join(c.keptDir(), digest.FromString(c.ImageID+v.real).Encoded())
			dir, err = kept, keepVolume(kept, dir, source)
		}
		if err != nil {
			return nil, fmt.Errorf("copying the image's VOLUME %s: %w", v.written, err)
		}
		binds = append(binds, bindMount(runtime.Mount{HostPath: dir, ContainerPath: v.real}))
	}
	if spec.Warn != nil {
		for _, w := range warnings {
			spec.Warn(w.reason, w.message)
		}
	}
	return binds, nil
}

// locate follows links as the container would, and so never out of its root. real is empty if they lead nowhere.
func (c *container) locate(name string) place {
	p := place{written: path.Join("/", name)}
	if resolved, err := securejoin.SecureJoin(c.rootfs(), p.written); err == nil {
		p.real = path.Join("/", strings.TrimPrefix(resolved, c.rootfs()))
	}
	return p
}

func mountsWritableClaim(pod *corev1.Pod, m corev1.VolumeMount) bool {
	return !m.ReadOnly && slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.Name == m.Name && v.PersistentVolumeClaim != nil && !v.PersistentVolumeClaim.ReadOnly
	})
}

// keepVolume makes dir a copy of source, unless an earlier run has. Even after a crash it is whole or absent.
func keepVolume(dir, staging, source string) error {
	if _, err := os.Lstat(dir); !os.IsNotExist(err) {
		return err
	}
	if err := copyVolume(staging, source); err != nil {
		return err
	}
	err := filepath.WalkDir(staging, func(name string, entry os.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		return datadir.Sync(name)
	})
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	return cmp.Or(os.Rename(staging, dir), datadir.Sync(filepath.Dir(dir)))
}

// copyVolume keeps owners, modes and attributes, and copies links as links.
func copyVolume(dir, source string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if !exists(source) {
		return os.Chmod(dir, 0o755)
	}
	return fs.CopyDir(dir, source, fs.WithXAttrExclude("security.selinux"))
}
