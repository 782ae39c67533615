//go:build linux

package fakezones

import (
	"fmt"
	"os"
	"path"
	"strings"
)

func zfs(s *State, args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	name := args[len(args)-1]
	mountpoint, exists := s.Datasets[name]
	if _, ok := match(args, "create", "-o", "sharenfs=off", "-o", "sharesmb=off", ""); ok {
		parent, found := s.Datasets[path.Dir(name)]
		if exists || !found {
			return fmt.Errorf("cannot create '%s': it exists, or its parent does not", name)
		}
		s.Datasets[name] = path.Join(parent, path.Base(name))
		return os.MkdirAll(s.Datasets[name], 0o755)
	}
	if !exists {
		return fmt.Errorf("cannot open '%s': dataset does not exist", name)
	}
	if _, ok := match(args, "list", "-H", "-o", "mountpoint", ""); ok {
		fmt.Println(mountpoint)
		return nil
	}
	if _, ok := match(args, "list", "-H", "-o", "name", "-d", "1", ""); ok {
		for other := range s.Datasets {
			if other == name || path.Dir(other) == name {
				fmt.Println(other)
			}
		}
		return nil
	}
	if _, ok := match(args, "destroy", "-r", ""); ok {
		return s.destroyDataset(name)
	}
	return errUsage
}

func (s *State) destroyDataset(name string) error {
	mountpoint := s.Datasets[name]
	for _, z := range s.Zones {
		if z.State == "running" && strings.HasPrefix(z.Path+"/", mountpoint+"/") {
			return fmt.Errorf("cannot destroy '%s': dataset is busy", name)
		}
	}
	for other := range s.Datasets {
		if strings.HasPrefix(other+"/", name+"/") {
			delete(s.Datasets, other)
		}
	}
	return os.RemoveAll(mountpoint)
}
