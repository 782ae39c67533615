package stats

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/podstead/podstead/internal/node/tree"
)

const (
	// diskWait is how long a caller waits for measurements. Those that take longer go on, for the next caller.
	diskWait = 500 * time.Millisecond
	// A mount point's figures are reused for mountReuse. Those of a walk are for walkReuse, or for
	// walkRest times as long as it took, so that no directory costs more than 1% of a core.
	mountReuse = time.Second
	walkReuse  = 10 * time.Second
	walkRest   = 100
	// forgetAfter drops the directories that are no longer asked about.
	forgetAfter = 10 * time.Minute

	// Each measurement has one of a few turns, but for no longer than turnLength: a dead network mount
	// must not hold up the rest. From largeTree inodes on, walks go one at a time.
	turns      = 4
	turnLength = 100 * time.Millisecond
	largeTree  = 2000
)

// dirUsage is what a directory holds, and the state of its filesystem.
type dirUsage struct {
	Filesystem
	at                    time.Time
	usedBytes, usedInodes int64
}

// disks measures directories, and remembers the results.
type disks struct {
	// measure is measureDir, but in tests.
	measure func(of target, large func()) (usage dirUsage, walked bool, err error)
	turn    chan struct{}
	large   sync.Mutex

	mu   sync.Mutex
	dirs map[target]*measuredDir
}

// target is what one measurement is of.
type target struct {
	dir string
	// filesystem asks for the directory's whole filesystem, which takes no walk.
	filesystem bool
}

type measuredDir struct {
	// usage is nil if the last measurement failed, or there has been none.
	usage      *dirUsage
	asked, due time.Time
	// slow is set if a measurement is not worth waiting for.
	slow bool
	// rarelyWalked is set if its filesystem is measured apart, since a disk can fill between two walks.
	rarelyWalked bool
	// done is nil unless a measurement is under way, and is closed at its end.
	done chan struct{}
}

func newDisks() *disks {
	return &disks{measure: measureDir, turn: make(chan struct{}, turns), dirs: map[target]*measuredDir{}}
}

// usage returns the latest figures of each directory that has any, having measured those that are due.
func (d *disks) usage(ctx context.Context, now time.Time, dirs []string) map[string]dirUsage {
	ctx, cancel := context.WithTimeout(ctx, diskWait)
	defer cancel()
	for _, done := range d.refresh(now, dirs) {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	known := map[string]dirUsage{}
	for _, dir := range dirs {
		latest := func(of target) *dirUsage {
			m := d.dirs[of]
			if m == nil {
				return nil
			}
			m.slow = m.slow || m.done != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
			return m.usage
		}
		own, whole := latest(target{dir: dir}), latest(target{dir: dir, filesystem: true})
		if own == nil {
			continue
		}
		usage := *own
		if whole != nil && whole.at.After(own.at) {
			usage.Filesystem = whole.Filesystem
		}
		known[dir] = usage
	}
	return known
}

// refresh starts the measurements that are due, and returns those to wait for.
func (d *disks) refresh(now time.Time, dirs []string) (awaited []chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	ask := func(of target) *measuredDir {
		m := d.dirs[of]
		if m == nil {
			m = &measuredDir{}
			d.dirs[of] = m
		}
		if m.asked = now; m.done == nil && !now.Before(m.due) {
			m.done = make(chan struct{})
			go d.update(of, m)
		}
		if m.done != nil && !m.slow {
			awaited = append(awaited, m.done)
		}
		return m
	}
	for _, dir := range dirs {
		if ask(target{dir: dir}).rarelyWalked {
			ask(target{dir: dir, filesystem: true})
		}
	}
	maps.DeleteFunc(d.dirs, func(_ target, m *measuredDir) bool { return m.done == nil && now.Sub(m.asked) > forgetAfter })
	return awaited
}

func (d *disks) update(of target, m *measuredDir) {
	d.turn <- struct{}{}
	endTurn := sync.OnceFunc(func() { <-d.turn })
	defer time.AfterFunc(turnLength, endTurn).Stop()
	defer endTurn()

	began, large := time.Now(), false
	usage, walked, err := d.measure(of, func() {
		endTurn()
		queued := time.Now()
		d.large.Lock()
		began, large = began.Add(time.Since(queued)), true
	})
	if large {
		d.large.Unlock()
	}
	took, reuse := time.Since(began), mountReuse
	if walked {
		reuse = max(walkReuse, walkRest*took)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	m.usage, m.due, m.slow, m.rarelyWalked = &usage, time.Now().Add(reuse), took > diskWait, reuse > walkReuse
	if err != nil {
		m.usage = nil
	}
	close(m.done)
	m.done = nil
}

// measureDir asks the filesystem if the directory is a mount point, and otherwise walks it. It calls large once at most.
func measureDir(of target, large func()) (usage dirUsage, walked bool, err error) {
	dir, err := filepath.EvalSymlinks(of.dir)
	if err != nil {
		return usage, false, err
	}
	own, ownErr := os.Stat(dir)
	parent, parentErr := os.Stat(filepath.Dir(dir))
	if err := errors.Join(ownErr, parentErr); err != nil {
		return usage, false, err
	}
	device := func(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Dev }
	if walked = !of.filesystem && device(own) == device(parent) && !os.SameFile(own, parent); walked {
		tree.Visit(dir, func(info fs.FileInfo) {
			usage.usedBytes += tree.Size(info)
			if usage.usedInodes++; usage.usedInodes == largeTree {
				large()
			}
		})
	}
	usage.at = time.Now()
	if usage.Filesystem, err = statFilesystem(dir); !walked {
		usage = wholeFilesystem(usage.Filesystem, usage.at)
	}
	return usage, walked, err
}

func wholeFilesystem(f Filesystem, at time.Time) dirUsage {
	return dirUsage{Filesystem: f, at: at, usedBytes: f.Bytes - f.FreeBytes, usedInodes: f.Inodes - f.FreeInodes}
}
