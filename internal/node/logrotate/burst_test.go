package logrotate

import (
	"bufio"
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/node/runtime"
)

type oneContainer struct {
	Runtime
	log string
}

func (c oneContainer) Sandboxes() []runtime.Sandbox {
	return []runtime.Sandbox{{Containers: []runtime.Container{{LogPath: c.log}}}}
}

func TestASuddenBurstIsRotatedWithoutWaitingForTheNextCheck(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	check(t, add(log, record(0, "F", "old")), add(Next(log)))
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { run(ctx, oneContainer{log: log}, nil, time.Hour, 0) })
	for range 3 {
		// Had it not gone idle by now, the test would only be weaker.
		time.Sleep(5 * busyInterval)
		check(t, add(Next(log), record(0, "F", "new")))
		check(t, wait.PollUntilContextTimeout(ctx, time.Millisecond, 30*time.Second, true, func(context.Context) (bool, error) {
			next, err := os.Stat(Next(log))
			return err == nil && next.Size() == 0, err
		}))
	}
}

func TestAReadHasNoGapIfTheWriterMovesOnWhileTheFilesAreOpened(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	check(t, add(log, record(0, "F", "one")))
	first, err := openFiles(log, nil)
	check(t, err, add(log, record(0, "F", "two")), add(Next(log), record(0, "F", "three")))
	second, err := openFiles(log, first[0].info)
	check(t, err)

	var got strings.Builder
	r := &reader{in: bufio.NewReader(nil), out: bufio.NewWriter(&got), left: math.MaxInt64, files: append(first, second...)}
	check(t, r.drain())
	if r.files.close(); got.String() != "one\ntwo\nthree\n" {
		t.Errorf("got %q", got.String())
	}
}

// lateContainer has no container until one is stored.
type lateContainer struct {
	Runtime
	started atomic.Pointer[oneContainer]
	looked  chan struct{}
}

func (c *lateContainer) Sandboxes() []runtime.Sandbox {
	if started := c.started.Load(); started != nil {
		return started.Sandboxes()
	}
	c.looked <- struct{}{}
	return nil
}

func TestANewContainerIsRotatedWithoutWaitingForTheNextCheck(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	check(t, add(log, record(0, "F", "old")), add(Next(log), record(0, "F", "new")))
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	rt, started := &lateContainer{looked: make(chan struct{})}, make(chan struct{}, 1)
	running.Go(func() { run(ctx, rt, started, time.Hour, 0) })
	<-rt.looked
	rt.started.Store(&oneContainer{log: log})
	started <- struct{}{}
	check(t, wait.PollUntilContextTimeout(ctx, time.Millisecond, 30*time.Second, true, func(context.Context) (bool, error) {
		next, err := os.Stat(Next(log))
		return err == nil && next.Size() == 0, err
	}))
}
