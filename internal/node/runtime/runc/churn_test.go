//go:build linux

package runc

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/podstead/podstead/internal/node/runtime"
)

const churnSteps = 4

// churn takes pods through their lives until it is killed, printing a line before each step.
func churn(text string) error {
	var job victimJob
	if err := json.Unmarshal([]byte(text), &job); err != nil {
		return err
	}
	ctx := context.Background()
	r, err := New(ctx, job.Config)
	if err != nil {
		return err
	}
	exited := make(chan types.UID, 1)
	r.Notify(func(pod types.UID) { exited <- pod })
	for {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: uuid.NewUUID()}, Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "main", Ports: []corev1.ContainerPort{{Protocol: corev1.ProtocolTCP, HostPort: 8080, ContainerPort: 80}},
		}}}}
		run := string(pod.UID)
		steps := [churnSteps]func() error{
			func() error {
				_, err := r.EnsureSandbox(ctx, runtime.SandboxSpec{Pod: pod, Hostname: "churn"})
				return err
			},
			func() error {
				_, err := r.StartContainer(ctx, runtime.ContainerSpec{
					Pod: pod, Container: &pod.Spec.Containers[0], Image: job.Image, Metadata: map[string]string{"run": run},
					Argv:    []string{"sh", "-c", "mkdir /runs/$0 && echo ran && exit 7", run},
					Mounts:  []runtime.Mount{{HostPath: job.Runs, ContainerPath: "/runs"}},
					LogPath: filepath.Join(job.Runs+"-logs", run),
				})
				return err
			},
			func() error {
				<-exited
				return os.WriteFile(filepath.Join(job.Runs, run, "removing"), nil, 0o600)
			},
			func() error { return r.RemoveSandbox(ctx, pod.UID) },
		}
		for i, step := range steps {
			fmt.Println(i)
			if err := step(); err != nil {
				return err
			}
		}
	}
}
