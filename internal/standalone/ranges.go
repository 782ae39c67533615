package standalone

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/datadir"
)

var (
	defaultPodCIDR     = node.NewOptions().PodCIDR
	defaultServiceCIDR = netip.MustParsePrefix("10.96.0.0/16")
)

// ranges are the addresses of a cluster's pods and Services.
type ranges struct {
	pods, services netip.Prefix
	// notes are for the person at the terminal.
	notes []string
}

// chooseRanges takes each range from the flags, else from earlier starts, else from what the host leaves free.
func chooseRanges(asked, fixed datadir.Settings, routes network.Routes) (ranges, error) {
	r := ranges{pods: cmp.Or(asked.PodCIDR, fixed.PodCIDR), services: cmp.Or(fixed.ServiceCIDR, asked.ServiceCIDR)}
	if fixed.NodeName != "" {
		// Release 0.1.0 ran a node without recording its range.
		r.pods = cmp.Or(r.pods, defaultPodCIDR)
	}
	if r.pods.Overlaps(r.services) {
		return r, fmt.Errorf("--service-cidr %s overlaps --pod-cidr %s: change one of them", r.services, r.pods)
	}
	for _, each := range []struct {
		flag, name  string
		cidr, other *netip.Prefix
		preferred   netip.Prefix
		// permanent is a range that can no longer be changed. A new VPN is no reason to keep databases down.
		permanent bool
	}{
		{"--service-cidr", "Service", &r.services, &r.pods, defaultServiceCIDR, fixed.ServiceCIDR.IsValid()},
		{"--pod-cidr", "pod", &r.pods, &r.services, defaultPodCIDR, false},
	} {
		if !each.cidr.IsValid() {
			free, ok := append(network.Routes{{To: *each.other}}, routes...).Free(each.preferred)
			if !ok {
				return r, fmt.Errorf("the host has routes to every range that Podstead would pick: give %s a range whose machines you do not need", each.flag)
			}
			if *each.cidr = free; free != each.preferred {
				r.notes = append(r.notes, fmt.Sprintf("The %s range is %s, because %s is in use.", each.name, free, each.preferred))
			}
		}
		if err := routes.Conflict(*each.cidr); err != nil && !each.permanent {
			return r, fmt.Errorf("%s: %w: choose another range", each.flag, err)
		}
		if route, found := routes.Overlap(*each.cidr); found {
			r.notes = append(r.notes, fmt.Sprintf("Warning: the %s range %s overlaps %s, and hides the machines that are in both.", each.name, *each.cidr, route))
		}
	}
	return r, nil
}

// settleRanges puts the ranges that this start will use in the options, and creates nothing.
func (c *cluster) settleRanges(asked, fixed datadir.Settings) error {
	routes, err := network.HostRoutes()
	if err != nil {
		return err
	}
	chosen, err := chooseRanges(asked, fixed, routes)
	if err != nil {
		return err
	}
	for _, note := range chosen.notes {
		c.tell("%s", note)
	}
	c.Node.PodCIDR, c.ServiceCIDR = chosen.pods, chosen.services
	return nil
}

// recordPodRange keeps a changed range. It waits for the node, which refuses the change while pods run in the old one.
func (c *cluster) recordPodRange() error {
	settings, err := c.dir.Settings(datadir.Settings{})
	if err != nil || cmp.Or(settings.PodCIDR, defaultPodCIDR) == c.Node.PodCIDR {
		return err
	}
	settings.PodCIDR = c.Node.PodCIDR
	return c.dir.SaveSettings(settings)
}
