package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"
	envfile "k8s.io/kubernetes/pkg/kubelet/util/env"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/podenv"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/shared/podfit"
)

func (w *worker) startStep(action plan.Action) step {
	s := &w.snapshot
	pod, podIP, runs := s.Pod, s.PodIP(w.host), s.Sandbox.Containers
	last := w.inputs[action.Name()]
	var next inputs
	return step{done: func() { w.inputs[action.Name()] = &next }, work: func(ctx context.Context) (err error) {
		if refused := podfit.Ephemeral(pod, action.Name(), w.runtime.Abilities()); len(refused) > 0 {
			return stepError{plan.ReasonConfigError, refused.ToAggregate()}
		}
		if next, err = w.gather(ctx, pod, podIP, action.Container, last); err != nil {
			return err
		}
		spec, err := w.containerSpec(ctx, pod, action, next.image, next.env)
		if err != nil {
			return stepError{plan.ReasonConfigError, err}
		}
		if err := w.prune(ctx, runs, action.Name()); err != nil {
			return stepError{plan.ReasonCreateError, err}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// Past this point the run is finished with, or adopted by the next agent.
		run, err := w.runtime.StartContainer(context.WithoutCancel(ctx), spec)
		switch {
		case errors.Is(err, runtime.ErrConfig):
			// The reason says as much, and tools look for the kubelet's words at the start.
			return stepError{plan.ReasonConfigError, errors.New(strings.TrimPrefix(err.Error(), runtime.ErrConfig.Error()+": "))}
		case err != nil:
			return stepError{plan.ReasonCreateError, err}
		}
		w.event(pod, action.Container, corev1.EventTypeNormal, events.CreatedContainer, "Container created")
		if !run.Running() && run.Exit.Reason == runtime.ReasonStartError {
			w.event(pod, action.Container, corev1.EventTypeWarning, events.FailedToStartContainer, "Error: "+run.Exit.Message)
		} else {
			w.event(pod, action.Container, corev1.EventTypeNormal, events.StartedContainer, "Container started")
		}
		return nil
	}}
}

// prune removes all but the latest run of a container, which is about to become the
// previous one.
func (w *worker) prune(ctx context.Context, runs []runtime.Container, name string) error {
	runs = slices.DeleteFunc(slices.Clone(runs), func(c runtime.Container) bool { return c.Name != name })
	for _, run := range runs[:max(len(runs)-1, 0)] {
		if err := os.RemoveAll(w.files.runDir(name, run.Attempt)); err != nil {
			return err
		}
		if err := w.runtime.RemoveContainer(ctx, run.ID); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) containerSpec(ctx context.Context, pod *corev1.Pod, action plan.Action, img image.Image, env map[string]string) (spec runtime.ContainerSpec, err error) {
	container, origin := action.Container, action.Origin
	origin.RepoDigest = img.RepoDigest
	spec = runtime.ContainerSpec{
		Pod: pod, Container: container, Attempt: action.Attempt,
		Image:    runtime.Image{ID: img.ID, Layers: img.Layers, User: img.Config.User, WorkingDir: img.Config.WorkingDir, StopSignal: img.Config.StopSignal},
		LogPath:  w.files.log(container.Name, action.Attempt),
		Metadata: origin.Metadata(),
	}
	spec.Env = podenv.Environ(img.Config.Env, env)
	if spec.Argv = podenv.Argv(container, img.Config.Entrypoint, img.Config.Cmd, env); len(spec.Argv) == 0 {
		return spec, errors.New("no command specified: the image has none, so set the container's command")
	}
	spec.Mounts, err = w.mounts(ctx, pod, container, action.Attempt, env)
	return spec, err
}

func (w *worker) environment(ctx context.Context, pod *corev1.Pod, podIP string, container *corev1.Container) (map[string]string, error) {
	lister := corelisters.NewServiceLister(w.services.GetIndexer())
	services, err := lister.Services(pod.Namespace).List(labels.Everything())
	if err != nil {
		return nil, err
	}
	if api, err := lister.Services(metav1.NamespaceDefault).Get("kubernetes"); err == nil {
		services = append(services, api)
	}
	return podenv.Sources{
		Pod: pod, PodIP: podIP, HostIP: w.host.IP.String(), Allocatable: w.allocatable, Services: services, Objects: w.volumes,
		FileValue: func(ctx context.Context, ref *corev1.FileKeySelector) (string, error) {
			return w.fileValue(ctx, pod, ref)
		},
	}.Resolve(ctx, container)
}

// fileValue reads a file that a container wrote, so the path may not lead out of the
// volume, nor to a pipe that would block.
func (w *worker) fileValue(ctx context.Context, pod *corev1.Pod, ref *corev1.FileKeySelector) (string, error) {
	reader := &corev1.Container{VolumeMounts: []corev1.VolumeMount{{Name: ref.VolumeName, MountPath: "/"}}}
	mounts, err := w.volumes.Mounts(ctx, pod, reader, nil)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(mounts[0].HostPath)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(ref.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s in volume %s is not a regular file", ref.Path, ref.VolumeName)
	}
	value, err := envfile.ParseEnv(fmt.Sprintf("/dev/fd/%d", file.Fd()), ref.Key)
	if err != nil {
		// The parser's error may quote the file.
		return "", fmt.Errorf("%s in volume %s is not a file of KEY='value' lines", ref.Path, ref.VolumeName)
	}
	return value, nil
}

// mounts adds this run's termination log to sharedMounts.
func (w *worker) mounts(ctx context.Context, pod *corev1.Pod, container *corev1.Container, attempt int32, env map[string]string) ([]runtime.Mount, error) {
	mounts, err := w.sharedMounts(ctx, pod, container, env)
	if err != nil || container.TerminationMessagePath == "" {
		return mounts, err
	}
	message := w.files.message(container.Name, attempt)
	if err := w.files.write(message, "", 0o666); err != nil {
		return nil, err
	}
	return addUnlessTaken(mounts, runtime.Mount{HostPath: message, ContainerPath: path.Join("/", container.TerminationMessagePath)}), nil
}

// sharedMounts returns the container's volumes, and the pod's own files where no volume
// takes their place.
func (w *worker) sharedMounts(ctx context.Context, pod *corev1.Pod, container *corev1.Container, env map[string]string) ([]runtime.Mount, error) {
	volumes, err := w.volumes.Mounts(ctx, pod, container, env)
	if err != nil {
		return nil, err
	}
	var mounts []runtime.Mount
	for _, m := range volumes {
		mounts = append(mounts, runtime.Mount(m))
	}
	readOnly := container.SecurityContext != nil && ptr.Deref(container.SecurityContext.ReadOnlyRootFilesystem, false)
	mounts = addUnlessTaken(mounts, runtime.Mount{HostPath: w.files.hosts(), ContainerPath: etcHosts})
	return addUnlessTaken(mounts, runtime.Mount{HostPath: w.files.resolvConf(), ContainerPath: "/etc/resolv.conf", ReadOnly: readOnly}), nil
}

func addUnlessTaken(mounts []runtime.Mount, own runtime.Mount) []runtime.Mount {
	if slices.ContainsFunc(mounts, func(m runtime.Mount) bool { return path.Join("/", m.ContainerPath) == own.ContainerPath }) {
		return mounts
	}
	return append(mounts, own)
}
