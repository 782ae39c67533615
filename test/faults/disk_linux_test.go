package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestAFullDiskDuringRolloutsAndRotations(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		random := seeded(t)
		disk := mountSmallDisk(t, s)
		s.DataDir = filepath.Join(disk, "data")
		f := newFixture(t, s)
		f.startsMayFail = true
		for round, c := range []change{newImage, newPassword, newPods, newKey, newPods, newImage} {
			f.plan(c)
			if !f.interrupt(1 + random.IntN(3)) {
				t.Fatalf("%s was done before the disk filled", c.name)
			}
			// etcd may need a new file at any time.
			s.Process.MayEnd()
			refused := f.traffic.refused.Load()
			free := fill(t, disk, round >= 3)
			f.ns.Eventually("a write to a volume to be refused", func(context.Context) error {
				if f.traffic.refused.Load() == refused {
					return errors.New("none was")
				}
				return nil
			})
			// The change goes as far as it can. In some rounds the store then runs out too.
			f.Consistently(t, "service on a full disk", 15*time.Second, f.mostlyServing)
			if round%3 == 1 {
				f.exhaustStore()
				f.expectNoSpace()
				s.Launch(t)
				s.Process.MayEnd()
				f.exhaustStore()
			}
			check(t, f.mostlyServing(t.Context()))

			free()
			if _, ended := s.Process.Ended(); ended {
				f.expectNoSpace()
				s.Up(t)
			}
			f.ns.Eventually("convergence", f.converged)
		}
		f.finish()
	})
}

// mountSmallDisk makes an ext4 filesystem in a file. Its loop device goes with the private host's mounts.
func mountSmallDisk(t *testing.T, s *cluster.Standalone) (dir string) {
	dir = filepath.Dir(s.DataDir) + "-disk"
	check(t, os.Mkdir(dir, 0o755))
	// By default some blocks are kept for root, and so for `up`.
	s.Run(t, isolate.Need(t, "mke2fs"), "-q", "-t", "ext4", "-b", "4096", "-m", "0", "-N", "4096", dir+".img", "512M")
	s.Run(t, "mount", "-o", "loop", dir+".img", dir)
	return dir
}

// fill takes all the free space, and goes on taking what others free, until it is told to give it back.
func fill(t *testing.T, disk string, inodesToo bool) (free func()) {
	dir := filepath.Join(disk, "filler")
	check(t, os.Mkdir(dir, 0o700))
	filler, err := os.Create(filepath.Join(dir, "blocks"))
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		var size, files int64
		wait.Until(func() {
			for inodesToo && os.WriteFile(filepath.Join(dir, fmt.Sprint(files)), nil, 0o600) == nil {
				files++
			}
			for step := int64(16 << 20); step >= 4096; step /= 16 {
				for unix.Fallocate(int(filler.Fd()), 0, size, step) == nil {
					size += step
				}
			}
		}, 20*time.Millisecond, ctx.Done())
	}()
	return func() {
		cancel()
		<-stopped
		check(t, errors.Join(filler.Close(), os.RemoveAll(dir)))
		unix.Sync()
	}
}

// mostlyServing asks the processes, since the API may be gone.
func (f *fixture) mostlyServing(context.Context) error {
	_ = f.recorder.audit(f.t) // Starts may be due.
	running := 0
	for _, command := range cluster.Processes(f.t) {
		if strings.HasPrefix(command, "/ledger main") {
			running++
		}
	}
	if running < f.design.replicas-1 {
		return fmt.Errorf("%d of %d instances run, and the budget spares one", running, f.design.replicas)
	}
	return nil
}

// exhaustStore writes until `up` ends. The store's files have room of their own for a while.
func (f *fixture) exhaustStore() {
	f.t.Helper()
	f.ns.Eventually("`up` to end", func(ctx context.Context) error {
		if _, ended := f.Process.Ended(); ended {
			return nil
		}
		bulk := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "bulk-"}, BinaryData: map[string][]byte{"bulk": make([]byte, 256<<10)}}
		return fmt.Errorf("it still runs, and answered a write with %v", f.ns.Client().Create(ctx, bulk))
	})
}

func (f *fixture) expectNoSpace() {
	f.t.Helper()
	code, _ := f.Process.Ended()
	said := f.Process.Log()
	f.logf("`up` ended with status %d: %s", code, said)
	if code <= 0 || !strings.Contains(said, "no space left on device") {
		f.t.Error("it must fail, and say that there is no space")
	}
}
