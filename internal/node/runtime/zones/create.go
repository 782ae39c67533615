package zones

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/podstead/podstead/internal/node/runtime"
)

// EnsureSandbox implements runtime.Runtime.
func (r *Runtime) EnsureSandbox(ctx context.Context, spec runtime.SandboxSpec) (made runtime.Sandbox, err error) {
	err = r.withSandbox(spec.Pod.UID, creating, func(s *sandbox) error {
		if !r.recordOf(s).ready() {
			if err := r.release(ctx, s); err != nil {
				return err
			}
			if err := r.create(ctx, s, spec); err != nil {
				return errors.Join(err, r.undo(context.WithoutCancel(ctx), s))
			}
		}
		made, _ = r.snapshot(s)
		return nil
	})
	return made, err
}

// undo removes what there is of a sandbox that is not ready, and its record if nobody has seen that.
func (r *Runtime) undo(ctx context.Context, s *sandbox) error {
	if err := errors.Join(os.RemoveAll(s.installDir()), r.release(ctx, s)); err != nil {
		return err
	}
	r.mu.Lock()
	r.addresses.Release(string(s.uid))
	r.mu.Unlock()
	if r.recordOf(s).made() {
		return nil
	}
	return r.forget(s)
}

// create refuses whatever it can before it makes anything on the host.
func (r *Runtime) create(ctx context.Context, s *sandbox, spec runtime.SandboxSpec) (err error) {
	if spec.Root == nil {
		return errors.New("a zone needs its image and mounts before it boots")
	}
	z := zoneConfig{hostResources: hostResourcesFor(spec.Pod, string(r.dir), r.config.Dataset, r.mountpoint)}
	if z.controls, err = controlsFor(spec.Pod, r.config.PodPidsLimit); err != nil {
		return err
	}
	table, err := mountTable(spec.Root.Mounts)
	if err != nil {
		return err
	}
	seedFile, scriptFile := filepath.Join(s.installDir(), "root.tar"), filepath.Join(s.installDir(), "zonecfg")
	if err := checkBrandPath("the zone's tar", seedFile); err != nil {
		return err
	}
	if err := os.MkdirAll(s.installDir(), 0o700); err != nil {
		return err
	}
	if z.mounts, err = r.writeSeed(s, seedFile, spec.Root, table); err != nil {
		return fmt.Errorf("preparing the zone's root: %w", err)
	}
	if z.address, err = r.takeAddress(s); err != nil {
		return err
	}
	script, err := z.script()
	if err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(scriptFile, []byte(script), 0o600), r.host.checkFree(ctx, z.hostResources)); err != nil {
		return err
	}
	// The record precedes the zone, so that the next process can remove what this one half made.
	if err := r.update(s, func(record *sandboxRecord) {
		record.Namespace, record.Name, record.Owner = spec.Pod.Namespace, spec.Pod.Name, string(r.dir)
		record.Place, record.IP, record.Hostname = &z.hostResources, z.address.Addr(), spec.Hostname
		record.ImageID, record.Controls, record.Mounts = spec.Root.ImageID, z.controls, table
	}); err != nil {
		return err
	}
	id, err := r.host.create(ctx, z, r.config.Link, scriptFile, seedFile, spec.Hostname)
	if err := errors.Join(err, os.RemoveAll(s.installDir())); err != nil {
		return err
	}
	return r.update(s, func(record *sandboxRecord) {
		record.BootID = id
		if !record.made() {
			record.CreatedAt, record.Metadata = time.Now().UTC(), maps.Clone(spec.Metadata)
		}
	})
}

func (r *Runtime) takeAddress(s *sandbox) (netip.Prefix, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ip, free := r.addresses.Take(string(s.uid))
	if !free {
		return netip.Prefix{}, fmt.Errorf("no address is free in %s", r.config.PodCIDR)
	}
	return netip.PrefixFrom(ip, r.config.PodCIDR.Bits()), nil
}

// writeSeed writes the zone's tar, keeps the image's account files, and returns the mounts for zonecfg.
func (r *Runtime) writeSeed(s *sandbox, name string, root *runtime.Root, table []mount) (_ []mount, err error) {
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	out := bufio.NewWriterSize(file, 1<<20)
	seed, err := newSeed(out)
	if err == nil {
		err = seed.addImage(root.Archive)
	}
	if err == nil {
		err = errors.Join(seed.require(shell, ipmgmtd, ifconfig, route, hostnameProgram, mountFD), os.MkdirAll(filepath.Join(s.dir, "etc"), 0o700))
	}
	if err != nil {
		return nil, err
	}
	for _, account := range []string{"/etc/passwd", "/etc/group"} {
		content, err := seed.account(account)
		if err == nil {
			err = os.WriteFile(filepath.Join(s.dir, account), content, 0o600)
		}
		if err != nil {
			return nil, err
		}
	}
	mounts, err := seed.addMountPoints(table, r.dir.bin())
	if err != nil {
		return nil, err
	}
	return mounts, errors.Join(seed.finish(), out.Flush())
}
