package podenv

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
)

// Argv joins a container's command and args to its image's entrypoint and cmd. Only
// what the pod supplies is expanded.
func Argv(container *corev1.Container, entrypoint, cmd []string, env map[string]string) []string {
	var argv []string
	if len(container.Command) == 0 {
		argv = slices.Clone(entrypoint)
		if len(container.Args) == 0 {
			return append(argv, cmd...)
		}
	}
	lookup := expansion.MappingFuncFor(env)
	for _, arg := range slices.Concat(container.Command, container.Args) {
		argv = append(argv, expansion.Expand(arg, lookup))
	}
	return argv
}

// Environ lists the image's variables and then the container's, which override them.
func Environ(image []string, env map[string]string) []string {
	environ := slices.Clone(image)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		environ = append(environ, name+"="+env[name])
	}
	return environ
}
