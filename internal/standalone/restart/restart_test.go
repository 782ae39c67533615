package restart

import (
	"net/netip"
	"strings"
	"testing"
	"time"
)

func TestRestartIsDueOnlyWhenItMendsSomething(t *testing.T) {
	lan, other, loopback := netip.MustParseAddr("192.168.1.5"), netip.MustParseAddr("192.168.1.9"), netip.MustParseAddr("127.0.0.1")
	at := func(addresses ...netip.Addr) Host {
		addresses = append(addresses, loopback)
		return Host{Addresses: addresses, Default: addresses[0]}
	}
	type look struct {
		after time.Duration
		host  Host
	}
	const s = time.Second
	for name, c := range map[string]struct {
		nodeIP netip.Addr
		looks  []look
		// want is in the last look's reason. The others have none.
		want string
	}{
		"a new lease":            {lan, []look{{0, at()}, {3 * s, at(other)}, {6 * s, at(other)}}, "from 192.168.1.5 to 192.168.1.9"},
		"a VPN":                  {lan, []look{{0, at(other, lan)}, {time.Hour, at(other, lan)}}, ""},
		"two short outages":      {lan, []look{{0, at()}, {50 * s, at()}, {53 * s, at(lan)}, {56 * s, at()}, {100 * s, at()}}, ""},
		"a long outage":          {lan, []look{{0, at()}, {60 * s, at()}}, "to 127.0.0.1"},
		"a network after boot":   {loopback, []look{{0, at()}, {time.Hour, at()}, {2 * time.Hour, at(lan)}, {2*time.Hour + 3*s, at(lan)}}, "to 192.168.1.5"},
		"--node-ip":              {netip.Addr{}, []look{{0, at(other)}, {time.Hour, at(other)}}, ""},
		"two years":              {lan, []look{{RenewAfter - s, at(lan)}, {RenewAfter, at(lan)}}, "due for renewal"},
		"a clock that goes back": {netip.Addr{}, []look{{-10 * time.Minute, at(lan)}, {-time.Hour, at(lan)}}, "set back"},
	} {
		started := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		state, reason := State{Started: started, NodeIP: c.nodeIP}, ""
		for _, look := range c.looks {
			if reason != "" {
				t.Errorf("%s: restarted before %s, because %s", name, look.after, reason)
			}
			state, reason = state.Next(look.host, started.Add(look.after))
		}
		if !strings.Contains(reason, c.want) || c.want == "" && reason != "" {
			t.Errorf("%s: the reason is %q, want %q", name, reason, c.want)
		}
	}
}
