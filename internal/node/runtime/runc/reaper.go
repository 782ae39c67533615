//go:build linux

package runc

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
)

func sharesProcesses(pod *corev1.Pod) bool {
	return pod.Spec.ShareProcessNamespace != nil && *pod.Spec.ShareProcessNamespace && !pod.Spec.HostPID
}

// startReaper starts PID 1 of a shared process namespace, which no bind mount can keep
// alive. The pod's containers can see and trace it, so it is a container itself: one
// static program in an empty root, with no privilege.
func (r *Runtime) startReaper(ctx context.Context, s *sandbox, pod *corev1.Pod) error {
	program, err := findProgram("catatonit", "catatonit")
	if err != nil {
		return err
	}
	c, err := r.startContainer(ctx, s, runtime.ContainerSpec{
		Pod: pod,
		Container: &corev1.Container{SecurityContext: &corev1.SecurityContext{
			RunAsUser:                new(int64(65535)),
			RunAsGroup:               new(int64(65535)),
			ReadOnlyRootFilesystem:   new(true),
			AllowPrivilegeEscalation: new(false),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		}},
		Argv:    []string{"/pause", "-P"},
		Mounts:  []runtime.Mount{{HostPath: program, ContainerPath: "/pause", ReadOnly: true}},
		LogPath: r.dir.podRun(s.uid, "reaper.log"),
	}, true)
	if err == nil && !c.Running() {
		return errors.New("catatonit did not start: " + c.Exit.Message)
	}
	return err
}

func (s *sandbox) reaperDied() bool {
	return slices.ContainsFunc(s.containers, func(c *container) bool { return c.Reaper && c.Exit != nil })
}
