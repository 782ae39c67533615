package model

import (
	"errors"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/exec"
)

// Container is what one has loaded. Only what came from Secrets is in it.
type Container struct {
	// Image is by the name that was pulled, even if the spec now has it by digest.
	Image string
	// Files are by path, and Env by variable.
	Files, Env map[string][]byte
}

// volumes are those of a pod that come from Secrets, as its node last wrote them.
type volumes struct {
	// version is the pod's at that time.
	version string
	files   map[string]map[string][]byte
}

// Mounts reports whether a pod has the claim as a volume.
func Mounts(pod *corev1.Pod, claim *corev1.PersistentVolumeClaim) bool {
	return pod.Namespace == claim.Namespace && slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim.Name
	})
}

// mount sets up all of a new pod's volumes or none. Later, one whose Secret is gone keeps its files.
func (c *Cluster) mount(pod *corev1.Pod) {
	mounted, first := c.volumes[pod.UID], false
	if mounted == nil {
		mounted, first = &volumes{files: map[string]map[string][]byte{}}, true
	}
	for i := range pod.Spec.Volumes {
		volume := &pod.Spec.Volumes[i]
		if source := volume.PersistentVolumeClaim; source != nil && first {
			if claim := Find[corev1.PersistentVolumeClaim](c.Objects, pod.Namespace, source.ClaimName); claim == nil || claim.DeletionTimestamp != nil {
				return
			}
		}
		if volume.Secret == nil {
			continue
		}
		if files, complete := c.project(pod.Namespace, volume.Secret); complete {
			mounted.files[volume.Name] = files
		} else if first {
			return
		}
	}
	mounted.version, c.volumes[pod.UID] = pod.ResourceVersion, mounted
}

func (c *Cluster) project(namespace string, source *corev1.SecretVolumeSource) (files map[string][]byte, complete bool) {
	secret := Find[corev1.Secret](c.Objects, namespace, source.SecretName)
	if secret == nil {
		return nil, false
	}
	if len(source.Items) == 0 {
		return secret.Data, true
	}
	files = map[string][]byte{}
	for _, item := range source.Items {
		if files[item.Path], complete = secret.Data[item.Key]; !complete {
			return nil, false
		}
	}
	return files, true
}

func (c *Cluster) start(pod *corev1.Pod, container *corev1.Container, image string) (started *Container, complete bool) {
	started, complete = &Container{Image: resolve(image), Files: c.files(pod, container, nil), Env: map[string][]byte{}}, true
	for _, variable := range container.Env {
		if variable.ValueFrom == nil || variable.ValueFrom.SecretKeyRef == nil {
			continue
		}
		source := variable.ValueFrom.SecretKeyRef
		if secret := Find[corev1.Secret](c.Objects, pod.Namespace, source.Name); secret != nil && secret.Data[source.Key] != nil {
			started.Env[variable.Name] = secret.Data[source.Key]
		} else {
			complete = false
		}
	}
	return started, complete
}

// resume takes the containers of a restored pod to have started with what their Secrets hold now.
func (c *Cluster) resume(pod *corev1.Pod) {
	c.mount(pod)
	for _, container := range Containers(pod) {
		if status := StatusOf(pod, container.Name); status.ContainerID != "" {
			c.Started[status.ContainerID], _ = c.start(pod, container, status.Image)
		}
	}
}

// Containers lists those of every kind.
func Containers(pod *corev1.Pod) (all []*corev1.Container) {
	for _, containers := range [][]corev1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
		for i := range containers {
			all = append(all, &containers[i])
		}
	}
	return all
}

// Running is nil if the container is not.
func (c *Cluster) Running(pod *corev1.Pod, container string) *Container {
	if status := StatusOf(pod, container); status.State.Running != nil {
		return c.Started[status.ContainerID]
	}
	return nil
}

// Files is what a container would read now, by path.
func (c *Cluster) Files(pod *corev1.Pod, name string) map[string][]byte {
	for _, container := range Containers(pod) {
		if container.Name == name {
			return c.files(pod, container, c.Running(pod, name))
		}
	}
	return nil
}

func (c *Cluster) files(pod *corev1.Pod, container *corev1.Container, running *Container) map[string][]byte {
	files, mounted := map[string][]byte{}, c.volumes[pod.UID]
	if mounted == nil {
		return nil
	}
	for _, mount := range container.VolumeMounts {
		for name, content := range mounted.files[mount.Name] {
			switch {
			case mount.SubPath == "":
				files[path.Join(mount.MountPath, name)] = content
			case name != mount.SubPath:
			case running != nil:
				// A file that is mounted by itself is never refreshed.
				files[mount.MountPath] = running.Files[mount.MountPath]
			default:
				files[mount.MountPath] = content
			}
		}
	}
	return files
}

// Exec knows cat, ls and false. Any other command has the container load its files again.
func (c *Cluster) Exec(namespace, name, container string, argv []string) (output []byte, err error) {
	exit := func(code int) ([]byte, error) {
		return nil, exec.CodeExitError{Err: errors.New("the command failed"), Code: code}
	}
	pod := Find[corev1.Pod](c.Objects, namespace, name)
	switch {
	case pod == nil || c.Running(pod, container) == nil:
		return nil, errors.New("the container does not run")
	case c.Lost(pod.Spec.NodeName):
		return nil, errors.New("the node cannot be reached")
	case argv[0] == "false":
		return exit(1)
	case argv[0] != "cat" && argv[0] != "ls":
		c.Running(pod, container).Files = c.Files(pod, container)
		return nil, nil
	case c.Distroless:
		return exit(127)
	case argv[0] == "ls":
		return list(c.Files(pod, container), argv[len(argv)-1]), nil
	}
	files, env := c.Files(pod, container), c.Running(pod, container).Env
	const environ = "/proc/self/environ"
	files[environ] = []byte{}
	for _, variable := range slices.Sorted(maps.Keys(env)) {
		files[environ] = slices.Concat(files[environ], []byte(variable+"="), env[variable], []byte{0})
	}
	for _, file := range argv[1:] {
		content, exists := files[file]
		if !exists {
			return exit(1)
		}
		output = append(output, content...)
	}
	return output, nil
}

// list takes a volume's ..data for the directory that it is mounted at, which holds the same files.
func list(files map[string][]byte, directory string) (output []byte) {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if path.Join(path.Dir(file), "..data") == path.Clean(directory) {
			output = append(output, path.Base(file)+"\n"...)
		}
	}
	return output
}
