//go:build linux

package fakezones

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ValidLinkName applies the rules of dladm(8).
func ValidLinkName(name string) bool {
	parts := regexp.MustCompile(`^[A-Za-z](?:\w*[A-Za-z_])?(0|[1-9]\d*)$`).FindStringSubmatch(name)
	if parts == nil || len(name) > 31 {
		return false
	}
	number, err := strconv.ParseUint(parts[1], 10, 64)
	return err == nil && number <= 4294967294
}

func dladm(s *State, args []string) error {
	if _, ok := match(args, "show-link", "-p", "-o", "link"); ok {
		fmt.Println(strings.Join(append([]string{s.Link}, s.VNICs...), "\n"))
		return nil
	}
	if _, ok := match(args, "show-vnic", "-p", "-o", "link"); ok {
		fmt.Println(strings.Join(s.VNICs, "\n"))
		return nil
	}
	if v, ok := match(args, "create-vnic", "-t", "-l", "", ""); ok {
		switch over, name := v[0], v[1]; {
		case over != s.Link || !ValidLinkName(name):
			return fmt.Errorf("invalid link name '%s' or '%s'", over, name)
		case slices.Contains(s.VNICs, name):
			return fmt.Errorf("vnic creation over %s failed: object already exists", over)
		default:
			s.VNICs = append(s.VNICs, name)
			return nil
		}
	}
	if v, ok := match(args, "delete-vnic", "-t", ""); ok {
		i := slices.Index(s.VNICs, v[0])
		if i < 0 || s.linkInUse(v[0]) {
			return fmt.Errorf("vnic deletion failed: %s is busy or unknown", v[0])
		}
		s.VNICs = slices.Delete(s.VNICs, i, i+1)
		return nil
	}
	return errUsage
}

func (s *State) linkInUse(name string) bool {
	for _, z := range s.Zones {
		if z.State == "running" && z.Net != nil && z.Net.Physical == name {
			return true
		}
	}
	return false
}
