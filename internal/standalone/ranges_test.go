package standalone

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/datadir"
)

func TestRangesComeFromFlagsThenEarlierStartsThenWhatIsFree(t *testing.T) {
	type settings = datadir.Settings
	to := netip.MustParsePrefix
	old := settings{NodeName: "n", ServiceCIDR: defaultServiceCIDR}
	picked := settings{NodeName: "n", ServiceCIDR: to("172.28.0.0/16"), PodCIDR: to("172.29.0.0/22")}
	for name, c := range map[string]struct {
		asked, fixed settings
		route, want  string
	}{
		"new":                       {route: "0.0.0.0/0", want: "10.244.0.0/22 10.96.0.0/16 []"},
		"new, with a VPN":           {route: "10.0.0.0/8", want: "172.29.0.0/22 172.28.0.0/16 [The"},
		"the VPN has gone":          {fixed: picked, route: "0.0.0.0/0", want: "172.29.0.0/22 172.28.0.0/16 []"},
		"no pod range on record":    {fixed: old, route: "10.0.0.0/8", want: "10.244.0.0/22 10.96.0.0/16 [Warning"},
		"a route among Services":    {fixed: old, route: "10.96.7.0/24", want: "10.244.0.0/22 10.96.0.0/16 [Warning"},
		"a route among pods":        {fixed: old, route: "10.244.1.0/24", want: "--pod-cidr: 10.244.0.0/22 overlaps"},
		"a new pod range":           {asked: settings{PodCIDR: to("10.1.0.0/24")}, fixed: picked, route: "0.0.0.0/0", want: "10.1.0.0/24 172.28.0.0/16 []"},
		"a flag takes the default":  {asked: settings{PodCIDR: to("10.96.0.0/24")}, route: "0.0.0.0/0", want: "10.96.0.0/24 10.240.0.0/16 [The"},
		"so far run without a node": {fixed: settings{ServiceCIDR: defaultServiceCIDR}, route: "10.0.0.0/8", want: "172.28.0.0/22 10.96.0.0/16 [Warning"},
	} {
		r, err := chooseRanges(c.asked, c.fixed, network.Routes{{To: to(c.route)}})
		got := fmt.Sprint(r.pods, r.services, r.notes)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
