package zones

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// commandTimeout allows for installing a large image.
const commandTimeout = 15 * time.Minute

// host is the directory of the system's programs.
type host string

func hostAt(dir string) host { return host(cmp.Or(dir, "/usr/sbin")) }

func (h host) path(program string) string { return filepath.Join(string(h), program) }

func (h host) enter(zone string) helper.Zone {
	return helper.Zone{Zlogin: h.path("zlogin"), Name: zone}
}

// run sees a command through even if ctx ends: one that is cut short leaves a zone in between states.
func (h host) run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := helper.Detach(exec.CommandContext(ctx, h.path(program), args...))
	// A daemon that the command starts, as zoneadm does, may keep the pipes open.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 10*time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("%s %.200s: %w: %.1000s", program, strings.Join(args, " "), err, strings.TrimSpace(stderr.String()+stdout.String()))
	}
	return strings.TrimSpace(stdout.String()), nil
}

func (h host) do(ctx context.Context, program string, args ...string) error {
	_, err := h.run(ctx, program, args...)
	return err
}

// lists reports whether a command prints a line.
func (h host) lists(ctx context.Context, line, program string, args ...string) (bool, error) {
	out, err := h.run(ctx, program, args...)
	return slices.Contains(strings.Split(out, "\n"), line), err
}

func (h host) hasVNIC(ctx context.Context, p hostResources) (bool, error) {
	return h.lists(ctx, p.VNIC, "dladm", "show-vnic", "-p", "-o", "link")
}

func (h host) hasDataset(ctx context.Context, p hostResources) (bool, error) {
	return h.lists(ctx, p.Dataset, "zfs", "list", "-H", "-o", "name", "-d", "1", path.Dir(p.Dataset))
}

// zoneStatus is a line of zoneadm's list. That of an unknown zone is the zero value.
type zoneStatus struct {
	// id is another at each boot.
	id, state, path string
}

func (h host) zones(ctx context.Context) (map[string]zoneStatus, error) {
	out, err := h.run(ctx, "zoneadm", "list", "-cp")
	if err != nil {
		return nil, err
	}
	return parseZones(out)
}

func parseZones(list string) (map[string]zoneStatus, error) {
	zones := map[string]zoneStatus{}
	for line := range strings.Lines(list) {
		fields := strings.Split(strings.ReplaceAll(line, `\:`, "\x00"), ":")
		if len(fields) < 7 {
			return nil, fmt.Errorf("zoneadm list printed %q", line)
		}
		zones[fields[1]] = zoneStatus{id: fields[0], state: fields[2], path: strings.ReplaceAll(fields[3], "\x00", ":")}
	}
	return zones, nil
}

var plainPath = regexp.MustCompile(`^[\w/.,:@+=-]+$`)

// checkBrandPath is for the paths that zoneadm hands to the brand's scripts: through a shell
// of the global zone, and without quotes.
func checkBrandPath(what, name string) error {
	if !plainPath.MatchString(name) {
		return fmt.Errorf("%s is at %q, which zoneadm would give to a shell: use a path of ASCII letters, digits and /._,:@+=-", what, name)
	}
	return nil
}

// checkFree makes sure that whatever is later found under a pod's names is the pod's.
func (h host) checkFree(ctx context.Context, p hostResources) error {
	zones, zoneErr := h.zones(ctx)
	vnic, vnicErr := h.hasVNIC(ctx, p)
	dataset, datasetErr := h.hasDataset(ctx, p)
	if err := errors.Join(zoneErr, vnicErr, datasetErr); err != nil {
		return err
	}
	if _, zone := zones[p.Zone]; zone || vnic || dataset {
		return fmt.Errorf("zone %s, VNIC %s or dataset %s exists, and this node has no record of it: remove it", p.Zone, p.VNIC, p.Dataset)
	}
	return nil
}

// create takes a zone from nothing to running, and returns its ID. If it fails, destroy undoes it.
func (h host) create(ctx context.Context, z zoneConfig, link, scriptFile, seedFile, hostname string) (string, error) {
	for _, step := range []func() error{
		func() error { return h.do(ctx, "dladm", "create-vnic", "-t", "-l", link, z.VNIC) },
		func() error { return h.do(ctx, "zfs", "create", "-o", "sharenfs=off", "-o", "sharesmb=off", z.Dataset) },
		func() error { return os.Chmod(z.Path, 0o700) },
		// From a file, and only so, zonecfg stops at the first error.
		func() error { return h.do(ctx, "zonecfg", "-z", z.Zone, "-f", scriptFile) },
		func() error { return h.do(ctx, "zoneadm", "-z", z.Zone, "install", "-s", seedFile) },
		func() error { return h.do(ctx, "zoneadm", "-z", z.Zone, "boot") },
		func() error { return h.runInside(ctx, z.Zone, startupCommands(z.VNIC, z.address, hostname)) },
	} {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if err := step(); err != nil {
			return "", err
		}
	}
	zones, err := h.zones(ctx)
	if status := zones[z.Zone]; err == nil && status.state != "running" {
		err = fmt.Errorf("zone %s is %s after booting", z.Zone, cmp.Or(status.state, "gone"))
	}
	return zones[z.Zone].id, err
}

// halt ends all of a zone's processes, and returns the state that it found the zone in.
func (h host) halt(ctx context.Context, p hostResources) (string, error) {
	zones, err := h.zones(ctx)
	switch status := zones[p.Zone]; {
	case err != nil || status.state == "":
		return "", err
	case status.path != p.Path:
		return "", fmt.Errorf("zone %s is at %s instead of %s, so it is not this node's to remove", p.Zone, status.path, p.Path)
	case slices.Contains([]string{"configured", "incomplete", "installed"}, status.state):
		return status.state, nil
	default:
		return status.state, h.do(ctx, "zoneadm", "-z", p.Zone, "halt")
	}
}

// destroy removes whatever there is of a zone. It goes by what it finds, since a command that
// failed may have done its work or part of it.
func (h host) destroy(ctx context.Context, p hostResources) error {
	state, err := h.halt(ctx, p)
	if err == nil && state != "" && state != "configured" {
		err = h.do(ctx, "zoneadm", "-z", p.Zone, "uninstall", "-F")
	}
	if err == nil && state != "" {
		err = h.do(ctx, "zonecfg", "-z", p.Zone, "delete", "-F")
	}
	if err != nil {
		// Volumes may still be mounted below the dataset.
		return err
	}
	dataset, datasetErr := h.hasDataset(ctx, p)
	if dataset {
		datasetErr = h.do(ctx, "zfs", "destroy", "-r", p.Dataset)
	}
	vnic, vnicErr := h.hasVNIC(ctx, p)
	if vnic {
		vnicErr = h.do(ctx, "dladm", "delete-vnic", "-t", p.VNIC)
	}
	return errors.Join(datasetErr, vnicErr)
}
