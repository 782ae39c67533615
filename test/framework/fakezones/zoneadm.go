//go:build linux

package fakezones

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func zoneadm(s *State, args []string) error {
	if _, ok := match(args, "list", "-cp"); ok {
		fmt.Println("0:global:running:/::ipkg:shared:0")
		for name, z := range s.Zones {
			id := "-"
			if z.State == "running" {
				id = strconv.Itoa(z.ID)
			}
			fmt.Printf("%s:%s:%s:%s::%s:excl:0\n", id, name, z.State, strings.ReplaceAll(z.Path, ":", `\:`), z.Brand)
		}
		return nil
	}
	if len(args) < 3 || args[0] != "-z" {
		return errUsage
	}
	z := s.Zones[args[1]]
	if z == nil {
		return fmt.Errorf("%s: No such zone configured", args[1])
	}
	from := func(work func() error, states ...string) error {
		if !slices.Contains(states, z.State) {
			return fmt.Errorf("zone '%s': %s operation is invalid for zones in state '%s'", args[1], args[2], z.State)
		}
		return work()
	}
	if seed, ok := match(args[2:], "install", "-s", ""); ok {
		return from(func() error { return s.install(z, seed[0]) }, "configured")
	}
	switch strings.Join(args[2:], " ") {
	case "boot":
		return from(func() error { return s.boot(z) }, "installed")
	case "halt":
		return from(z.halt, "installed", "running")
	case "uninstall -F":
		return from(func() error { return s.uninstall(z) }, "installed", "incomplete")
	}
	return errUsage
}

func (z *Zone) root() string { return filepath.Join(z.Path, "root") }

func (s *State) datasetAt(dir string) string {
	for name, mountpoint := range s.Datasets {
		if mountpoint == dir {
			return name
		}
	}
	return ""
}

func (s *State) verify(z *Zone) error {
	if info, err := os.Lstat(z.Path); err != nil || !info.IsDir() || info.Mode().Perm() != 0o700 || s.datasetAt(z.Path) == "" {
		return fmt.Errorf("%s must be a dataset with mode 700", z.Path)
	}
	if z.Net == nil || !slices.Contains(s.VNICs, z.Net.Physical) || s.linkInUse(z.Net.Physical) {
		return errors.New("could not verify net: its link is missing or in use")
	}
	for _, m := range z.Mounts {
		if _, err := os.Stat(m.Special); err != nil {
			return fmt.Errorf("could not verify fs %s: %w", m.Dir, err)
		}
	}
	return nil
}

func (s *State) install(z *Zone, seed string) error {
	if err := s.verify(z); err != nil {
		return err
	}
	z.State = "incomplete"
	// The real one gives both to the brand through a shell, without quotes.
	if strings.ContainsAny(z.Path+seed, " \t\n;&|<>()$`\\\"'*?[") {
		return fmt.Errorf("a shell has taken %s or %s apart", z.Path, seed)
	}
	if !filepath.IsAbs(seed) {
		return fmt.Errorf("could not find ZFS filesystem %s", seed)
	}
	if err := os.Mkdir(z.root(), 0o755); err != nil {
		return err
	}
	if out, err := exec.Command("tar", "-C", z.root(), "-xf", seed).CombinedOutput(); err != nil {
		return fmt.Errorf("tar: %w: %s", err, out)
	}
	z.State = "installed"
	return nil
}

func (s *State) uninstall(z *Zone) error {
	z.State = "configured"
	if name := s.datasetAt(z.Path); name != "" {
		return s.destroyDataset(name)
	}
	return nil
}

func (z *Zone) initPath() string {
	if named, ok := match(strings.Fields(z.BootArgs), "-i", ""); ok {
		return named[0]
	}
	return "/sbin/init"
}
