package command

import (
	"context"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"github.com/podstead/podstead/internal/workload/plan"
)

// hanging runs each program until it is released or given up.
type hanging struct {
	release chan struct{}
	running chan struct{}
}

func (h hanging) Exec(ctx context.Context, _ metav1.Object, _ string, _ []string, _ io.Reader, _ io.Writer) error {
	h.running <- struct{}{}
	defer func() { <-h.running }()
	select {
	case <-h.release:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type fixture struct {
	*Pool
	hanging
	t     *testing.T
	woken chan types.NamespacedName
}

func newFixture(t *testing.T) fixture {
	f := fixture{t: t, hanging: hanging{make(chan struct{}), make(chan struct{}, 1000)}, woken: make(chan types.NamespacedName, 1000)}
	f.Pool = &Pool{Executor: f.hanging, Clock: clock.RealClock{}, Go: func(run func()) { go run() }, Wake: func(name types.NamespacedName) { f.woken <- name }}
	t.Cleanup(f.Stop)
	return f
}

func (f fixture) start(workload, pod, purpose string) bool {
	defer synctest.Wait()
	id := plan.CommandID{Process: plan.Process{Pod: types.UID(pod), CommandLine: "reload"}, Purpose: purpose}
	return f.Start(f.t.Context(), types.NamespacedName{Name: workload}, &corev1.Pod{}, &plan.Command{CommandID: id, Programs: []plan.Program{{}}})
}

func (f fixture) runsOf(workload, pod string) []plan.CommandRun {
	defer synctest.Wait()
	return f.Runs(types.NamespacedName{Name: workload}, []*corev1.Pod{{ObjectMeta: metav1.ObjectMeta{UID: types.UID(pod)}}})[types.UID(pod)]
}

func TestAContainerRunsOneCopyAndItsEndWakesTheWorkload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.start("w", "p", "first")
		time.Sleep(time.Hour)
		if f.start("w", "p", "second"); len(f.running) != 1 || len(f.woken) != 0 {
			t.Fatalf("%d copies run", len(f.running))
		}
		close(f.release)
		if woken := <-f.woken; woken.Name != "w" {
			t.Errorf("%s was woken", woken)
		}
		if runs := f.runsOf("w", "p"); len(runs) != 1 || runs[0].Purpose != "first" || runs[0].State != plan.CommandSucceeded {
			t.Errorf("the results are %+v", runs)
		}
		if time.Sleep(resultLifetime); len(f.runsOf("w", "p")) > 0 || len(f.workloads) > 0 {
			t.Error("the result is kept for ever")
		}
	})
}

func TestACommandCountsForTheContainerThatRanWhenItStarted(t *testing.T) {
	for restartedAfter, want := range map[time.Duration]string{-time.Second: "new", time.Second: ""} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t)
			f.start("w", "p", "")
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "p"}}
			running := &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(time.Now().Add(restartedAfter))}
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{ContainerID: "new", State: corev1.ContainerState{Running: running}}}
			if got := f.Runs(types.NamespacedName{Name: "w"}, []*corev1.Pod{pod})["p"][0].ContainerID; got != want {
				t.Errorf("with a restart after %s, it runs in %q", restartedAfter, got)
			}
		})
	}
}

func TestHungCommandsKeepOtherWorkloadsWaitingOnlyAsTheyStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		for workload := range 32 {
			for pod := range 20 {
				f.start(fmt.Sprint(workload), fmt.Sprint(workload, "-", pod), "")
			}
		}
		if len(f.running) != overall || f.start("other", "p", "") {
			t.Fatalf("%d started at once", len(f.running))
		}
		time.Sleep(startTime)
		if !f.start("other", "p", "") || f.start("0", "one more", "") {
			t.Fatal("the wrong Workload waits")
		}
		if time.Sleep(plan.CommandTimeout); !f.start("0", "one more", "") {
			t.Error("commands that have timed out keep their places")
		}
	})
}

func TestTheCommandOfAPodThatIsGoneIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.start("w", "kept", "")
		f.start("w", "gone", "")
		if runs := f.runsOf("w", "kept"); len(runs) != 1 || len(f.running) != 1 {
			t.Errorf("%d run, and it knows of %+v", len(f.running), runs)
		}
	})
}
