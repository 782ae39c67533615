//go:build linux

package fakezones

import (
	"errors"
	"strings"
	"testing"
)

const minimal = "create -b; set brand=illumos; set zonepath=/z\n"

func TestZonecfgHasItsTraps(t *testing.T) {
	config, err := Configure(minimal + "add capped-cpu; set ncpus=0.53; end")
	if err != nil || config.Controls["zone.cpu-cap"] != 52 {
		t.Errorf("ncpus=0.53 gave %+v, %v", config, err)
	}
	config, err = Configure(minimal + `add fs; set dir="/` + strings.Repeat("x", 2000) + `"; set special=/a\; set type=lofs; end`)
	if err != nil || len(config.Mounts[0].Dir) != 1023 || config.Mounts[0].Special != `/a\` {
		t.Errorf("a long path and a backslash gave %+v, %v", config, err)
	}
	for _, mistake := range []string{
		"set bootargs=default", "set bootargs=a b", `set bootargs="a\"b"`, `set bootargs="a`, "set cpu-shares=65536", "add fs; end", "add fs",
		"add capped-memory; set swap=49M; end", "add capped-memory; set physical=64Mi; end", "set autoboot=false # why",
		"add rctl; set name=zone.max-swap; add value (priv=privileged,limit=1,action=deny); end; add capped-memory; set physical=64M; end",
		"add net; set physical=pod-1; set allowed-address=10.0.0.2/24; set defrouter=10.0.0.1; end",
	} {
		if config, err := Configure(minimal + mistake + "\nset autoboot=true"); err == nil || config == nil || config.AutoBoot {
			t.Errorf("%s: got %+v, %v; want an error, and a commit of what came before", mistake, config, err)
		}
	}
}

func TestZoneadmKeepsToItsStates(t *testing.T) {
	for state, refused := range map[string][]string{
		"configured": {"boot", "halt", "uninstall -F"},
		"incomplete": {"boot", "halt", "install -s /a"},
		"installed":  {"install -s /a", "uninstall"},
		"running":    {"boot", "install -s /a", "uninstall -F"},
	} {
		for _, verb := range refused {
			s := &State{Zones: map[string]*Zone{"z": {State: state}}}
			err := zoneadm(s, strings.Fields("-z z "+verb))
			if err == nil || !strings.Contains(err.Error(), "invalid for zones in state") && !errors.Is(err, errUsage) {
				t.Errorf("%s of a zone that is %s gave %v", verb, state, err)
			}
		}
	}
}

func TestLinkNamesEndInANumber(t *testing.T) {
	for name, want := range map[string]bool{
		"a0": true, "a1_10": true, "a": false, "a01": false, "1a1": false, "a-1": false, "a4294967295": false, strings.Repeat("a", 31) + "1": false,
	} {
		if ValidLinkName(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
