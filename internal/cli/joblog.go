package cli

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// logTimeout is how long the end of a log is waited for once its Job's result is known. The node may be lost.
const logTimeout = 5 * time.Second

// jobLogs copies the logs of Jobs to the output, one after another. No result depends on them.
type jobLogs struct {
	target
	job string
	// stop waits for the end of job's log.
	stop func()
}

// follow does nothing for no Job, or for the one that it is following.
func (l *jobLogs) follow(ctx context.Context, job string) {
	if job == "" || job == l.job {
		return
	}
	l.finish()
	ctx, cancel := context.WithCancel(ctx)
	// Once the result is known, no container that has yet to start ever will.
	waiting, stopWaiting := context.WithCancel(ctx)
	var copying sync.WaitGroup
	copying.Go(func() {
		if err := l.copyLogs(ctx, waiting, job); err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) {
			l.command.PrintErrf("Cannot follow the log of Job %s: %v\n", job, err)
		}
	})
	l.job, l.stop = job, func() {
		stopWaiting()
		defer time.AfterFunc(logTimeout, cancel).Stop()
		copying.Wait()
		cancel()
	}
}

func (l *jobLogs) finish() {
	if l.stop != nil {
		l.stop()
		l.stop = nil
	}
}

func (l *jobLogs) copyLogs(ctx, waiting context.Context, job string) error {
	pods, err := corev1client.NewForConfig(l.config)
	if err != nil {
		return err
	}
	for i := 0; ; i++ {
		pod, container, err := l.awaitContainer(ctx, waiting, job, i)
		if container == "" {
			return err
		}
		log, err := pods.Pods(l.namespace).GetLogs(pod, &corev1.PodLogOptions{Container: container, Follow: true}).Stream(ctx)
		if err != nil {
			return err
		}
		_, err = io.Copy(l.command.OutOrStdout(), log)
		if log.Close(); err != nil {
			return err
		}
	}
}

// awaitContainer names the one at an index, init containers first, once it has started. It names none if it never will.
func (l *jobLogs) awaitContainer(ctx, waiting context.Context, job string, index int) (pod, container string, err error) {
	err = wait.PollUntilContextCancel(ctx, rereadDelay, true, func(ctx context.Context) (bool, error) {
		lastLook := waiting.Err() != nil
		var found corev1.PodList
		if err := l.List(ctx, &found, client.InNamespace(l.namespace), client.MatchingLabels{batchv1.JobNameLabel: job}); err != nil || len(found.Items) == 0 {
			return lastLook, err
		}
		seen := &observe.Pod{Pod: &found.Items[0]}
		containers := slices.Concat(seen.Spec.InitContainers, seen.Spec.Containers)
		if index >= len(containers) {
			return true, nil
		}
		if status := seen.Container(containers[index].Name); status.ContainerID != "" && status.State.Waiting == nil {
			pod, container = seen.Name, status.Name
		}
		return container != "" || lastLook || render.Ended(seen.Pod), nil
	})
	return pod, container, err
}
