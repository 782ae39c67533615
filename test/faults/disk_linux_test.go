package faults

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

func TestAFullDiskDuringRolloutsAndRotations(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		random := seeded(t)
		disk := onSmallDisk(t, s)
		f := newFixture(t, s)
		f.startsMayFail = true
		for round, c := range []change{newImage, newPassword, newPods, newKey, newPods, newImage} {
			f.plan(c)
			if !f.interrupt(1 + random.IntN(3)) {
				t.Fatalf("%s was done before the disk filled", c.name)
			}
			free := fill(t, disk, round >= 3)
			// The change goes as far as it can.
			f.Consistently(t, "service on a full disk", 15*time.Second, f.mostlyServing)
			free()
			f.ns.Eventually("convergence", f.converged)
		}
		f.finish()
	})
}

func onSmallDisk(t *testing.T, s *cluster.Standalone) smalldisk.Disk {
	disk := smalldisk.Mount(t, filepath.Dir(s.DataDir)+"-disk", 512)
	s.DataDir = filepath.Join(disk.Dir, "data")
	return disk
}

func fill(t *testing.T, disk smalldisk.Disk, inodesToo bool) (free func()) {
	freeInodes := func() {}
	if inodesToo {
		freeInodes = disk.Fill(t, smalldisk.Inodes)
	}
	freeBlocks := disk.Fill(t, smalldisk.Blocks)
	return func() { freeBlocks(); freeInodes() }
}

// mostlyServing asks the processes, since statuses may lag.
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
