package eviction

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/podstead/podstead/internal/node/tree"
)

// diskWatch looks after the bytes and inodes of the node's filesystem.
type diskWatch struct {
	*Manager
	evicting evictions
	// walkedAt holds the readings as they were when the pods' files were last walked in vain.
	walkedAt map[Signal]Pressure
}

func (w *diskWatch) read() (readings []Pressure, err error) {
	disk, err := w.config.Stats.Filesystem()
	if err != nil {
		return nil, err
	}
	readings = append(readings, w.record(Disk, disk.AvailableBytes, w.config.Thresholds.For(Disk, disk.Bytes)))
	if disk.Inodes > 0 {
		readings = append(readings, w.record(Inodes, disk.FreeInodes, w.config.Thresholds.For(Inodes, disk.Inodes)))
	}
	return readings, nil
}

func (w *diskWatch) check(ctx context.Context, _ bool) (time.Duration, error) {
	awaited := w.evicting.awaited()
	readings, err := w.read()
	// Some filesystems count space as free only a moment after its files have gone.
	if err != nil || awaited {
		return steadyPause, err
	}
	pause := longestPause
	for _, p := range readings {
		if !p.Met() {
			delete(w.walkedAt, p.Signal)
		} else if worthWalking(p, w.walkedAt[p.Signal]) {
			return shortestPause, w.relieve(ctx, p.Signal)
		}
		pause = min(pause, p.Pause())
	}
	return pause, nil
}

// worthWalking spares a disk that stays short from being walked at every reading.
func worthWalking(now, last Pressure) bool {
	return now.At.Sub(last.At) >= revisitInterval || last.Available-now.Available > min(now.Threshold/16, last.Available/2)
}

// relieve frees what no pod needs, and evicts a pod if that is not enough.
func (w *diskWatch) relieve(ctx context.Context, signal Signal) error {
	w.announceReclaim(signal)
	w.config.Reclaim(ctx)
	p, err := w.reread(signal)
	if w.walkedAt[signal] = p; err != nil || !p.Evicts() {
		return err
	}
	holdings := w.walk(signal)
	// The shortage may have ended during the walk.
	if p, err = w.reread(signal); err != nil {
		return err
	}
	if victim, message := Victim(p, holdings, Host{}); victim != nil {
		w.evicting[victim.UID] = w.evict(ctx, victim, message)
		delete(w.walkedAt, signal)
	}
	return nil
}

func (w *diskWatch) reread(signal Signal) (Pressure, error) {
	_, err := w.read()
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pressures[signal], err
}

// walk takes a file's time for that of its growth, so that nothing is measured until the disk is short.
func (w *diskWatch) walk(signal Signal) (holdings []Holding) {
	for _, pod := range slices.DeleteFunc(w.config.Pods(), w.evicting.has) {
		holding := Holding{Pod: pod}
		w.config.Stats.ScratchFiles(pod, func(file fs.FileInfo) {
			amount := int64(1)
			if signal == Disk {
				amount = tree.Size(file)
			}
			holding.addFile(amount, time.Since(tree.ChangedAt(file)))
		})
		holdings = append(holdings, holding)
	}
	return holdings
}

// addFile counts a file that last changed age ago. One from far in the future predates a step of the clock.
func (h *Holding) addFile(amount int64, age time.Duration) {
	h.Used += amount
	for i, lookback := range lookbacks {
		if age.Abs() < lookback {
			h.Gained[i] += amount
		}
	}
}
