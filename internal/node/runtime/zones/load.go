package zones

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/runtime/launch"
)

// load reads what an earlier process left, at whatever point it ended.
func (r *Runtime) load(ctx context.Context) error {
	pods, err := os.ReadDir(r.dir.pods())
	if err != nil || len(pods) == 0 {
		return err
	}
	zones, err := r.host.zones(ctx)
	if err != nil {
		return err
	}
	for _, pod := range pods {
		s := &sandbox{uid: types.UID(pod.Name())}
		s.dir = r.dir.pod(s.uid)
		if err := restore(s.recordPath(), &s.record); missing(err) {
			if err := os.RemoveAll(s.dir); err != nil {
				return err
			}
		} else if err != nil {
			return err
		} else if err := r.loadSandbox(ctx, s, zones); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runtime) loadSandbox(ctx context.Context, s *sandbox, zones map[string]zoneStatus) error {
	foreign := s.record.Owner != string(r.dir)
	if foreign {
		s.record.Place = nil
	}
	if !s.record.runsIn(zones) {
		s.record.BootID = ""
	}
	r.mu.Lock()
	r.sandboxes[s.uid] = s
	if s.record.Place != nil && r.config.PodCIDR.Contains(s.record.IP) {
		r.addresses.Hold(string(s.uid), s.record.IP)
	}
	r.mu.Unlock()
	entries, err := os.ReadDir(s.containersDir())
	if err != nil && !missing(err) {
		return err
	}
	for _, entry := range entries {
		c := newContainer(s, entry.Name())
		if foreign {
			// The monitor, if it lives, belongs to the original.
			c.monitor += ".foreign"
		}
		if err = restore(c.recordPath(), &c.containerRecord); err == nil {
			err = r.follow(c)
		} else if missing(err) {
			err = c.discard()
		}
		if err != nil && !errors.Is(err, errNeverBegun) {
			return err
		}
	}
	if r.recordOf(s).ready() {
		return nil
	}
	// One zone that will not go must not keep the node from the others. Its pod's next step tries again.
	if err := r.undo(ctx, s); err != nil {
		klog.FromContext(ctx).Error(err, "Removing a zone that is not ready", "pod", s.uid)
	}
	return nil
}

func (r *Runtime) checkAddresses() error {
	for _, s := range r.Sandboxes() {
		if s.Ready && !r.config.PodCIDR.Contains(s.IP) {
			return fmt.Errorf("--pod-cidr %s: pod %s/%s runs at %s: keep the old range, or take the node down first", r.config.PodCIDR, s.Namespace, s.Name, s.IP)
		}
	}
	return nil
}

// Down stops the pods of the runtime in dir, each within its grace period, and removes their
// zones. Their exits are kept. programs is as in Config.
func Down(ctx context.Context, dir, programs string) error {
	if _, err := os.Stat(layout(dir).pods()); missing(err) {
		return nil
	}
	r, err := open(ctx, Config{Dir: dir, Programs: programs})
	if err != nil {
		return err
	}
	var stopping errgroup.Group
	for _, s := range r.allSandboxes() {
		graces := map[string]launch.Grace{}
		for _, c := range r.containersOf(s) {
			graces[c.id] = c.Grace
			c.MarkShutdown(c.dir)
		}
		stopping.Go(func() error {
			if err := launch.StopAll(ctx, r, graces); err != nil {
				return err
			}
			return r.StopSandbox(ctx, s.uid)
		})
	}
	return errors.Join(stopping.Wait(), r.Close())
}
