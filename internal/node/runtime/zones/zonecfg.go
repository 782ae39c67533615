package zones

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// maxValue keeps a value, and the line that sets it, within the 1024 bytes at which zonecfg cuts.
const maxValue = 1000

// quote returns text as one value of zonecfg, which has no escapes and stores values as XML.
func quote(text string) (string, error) {
	unfit := func(r rune) bool { return r == '"' || unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF }
	switch {
	case len(text) > maxValue:
		return "", fmt.Errorf("zonecfg takes at most %d bytes, and %.40q… is longer", maxValue, text)
	case text == "" || !utf8.ValidString(text) || strings.ContainsFunc(text, unfit):
		return "", fmt.Errorf("zonecfg cannot take %q: use UTF-8 without double quotes or control characters", text)
	}
	return `"` + text + `"`, nil
}

// zoneConfig is all that zonecfg is told.
type zoneConfig struct {
	hostResources
	address  netip.Prefix
	controls controls
	// mounts have their paths in the zone without symbolic links.
	mounts []mount
}

// script returns the commands that create the zone.
func (z zoneConfig) script() (string, error) {
	var s script
	s.line("create -b")
	s.set("brand", "illumos")
	s.set("zonepath", z.Path)
	// After the host boots, it is for the node to say which pods still run.
	s.set("autoboot", "false")
	s.set("bootargs", "-i "+helper.Path)
	s.set("ip-type", "exclusive")
	// Unlike the rctl that it stands for, this also selects the fair-share scheduler.
	s.line("set cpu-shares=%d", z.controls.CPUShares)
	// The alias capped-cpu goes through a float, and turns 0.53 into 52.
	s.deny("zone.cpu-cap", z.controls.CPUCap)
	s.deny("zone.max-lwps", z.controls.Threads)
	// In this order: zonecfg adds no capped-memory to a zone that has zone.max-swap.
	if z.controls.Memory != 0 {
		s.add("capped-memory", func() { s.line("set physical=%d", z.controls.Memory) })
	}
	s.deny("zone.max-swap", z.controls.Memory)
	s.add("net", func() {
		s.set("physical", z.VNIC)
		s.set("allowed-address", z.address.String())
		s.set("defrouter", network.Gateway(z.address).String())
	})
	for _, m := range z.mounts {
		s.add("fs", func() {
			s.set("dir", m.Path)
			s.set("special", m.HostPath)
			s.set("type", "lofs")
			s.line("add options nodevices")
			if m.ReadOnly {
				s.line("add options ro")
			}
		})
	}
	s.line("verify")
	s.line("commit")
	return s.text.String(), s.err
}

type script struct {
	text strings.Builder
	err  error
}

func (s *script) line(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

func (s *script) set(property, value string) {
	quoted, err := quote(value)
	s.err = errors.Join(s.err, err)
	s.line("set %s=%s", property, quoted)
}

func (s *script) add(resource string, fill func()) {
	s.line("add %s", resource)
	fill()
	s.line("end")
}

func (s *script) deny(control string, limit int64) {
	if limit != 0 {
		s.add("rctl", func() {
			s.set("name", control)
			s.line("add value (priv=privileged,limit=%d,action=deny)", limit)
		})
	}
}
