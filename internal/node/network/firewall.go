//go:build linux

package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"k8s.io/klog/v2"
	"sigs.k8s.io/knftables"
)

// errUnreadable marks a firewall that may or may not be in the way.
var errUnreadable = errors.New("cannot tell whether the host's firewall drops pods' traffic")

// firewall is the host's iptables rules, as Docker and ufw write them. The kernel has two sets, and a packet must pass
// both. Kubernetes' iptables package reaches only the one that the `iptables` command stands for.
type firewall struct {
	nft    knftables.Interface
	bridge string
	pods   netip.Prefix
	warn   sync.Once
	// unreadable is whether the last open could not read it.
	unreadable bool
}

func newFirewall(bridge string, pods netip.Prefix) (*firewall, error) {
	nft, err := knftables.New(knftables.IPv4Family, "filter", knftables.UseNetlink)
	if err != nil {
		return nil, fmt.Errorf("opening nftables: %w", err)
	}
	return &firewall{nft: nft, bridge: bridge, pods: pods}, nil
}

// CheckFirewall reports a firewall that Open would have to leave as it is. It changes nothing.
func CheckFirewall(ctx context.Context) error {
	f, err := newFirewall(namePrefix, netip.Prefix{})
	if err != nil {
		return err
	}
	return f.edit(ctx, nil, func(filterTable, opening) []string { return nil })
}

func hasLegacyFilter() bool {
	tables, _ := os.ReadFile("/proc/net/ip_tables_names") // absent without the module
	return slices.Contains(strings.Fields(string(tables)), "filter")
}

// programs names the variants of iptables that have a filter table. It runs neither, which would load their modules.
func (f *firewall) programs(ctx context.Context) (programs []string, err error) {
	if hasLegacyFilter() {
		programs = append(programs, "iptables-legacy")
	}
	chains, err := f.nft.List(ctx, "chain")
	if err != nil && !knftables.IsNotFound(err) {
		return programs, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	if slices.ContainsFunc(openings(f.bridge, f.pods, nil), func(o opening) bool { return slices.Contains(chains, o.builtin) }) {
		programs = append(programs, "iptables-nft")
	}
	return programs, nil
}

// edit carries out a plan in each filter table, in one step for each.
func (f *firewall) edit(ctx context.Context, services []netip.Prefix, plan func(filterTable, opening) []string) (failed error) {
	programs, unreadable := f.programs(ctx)
	for _, program := range programs {
		saved, err := exec.CommandContext(ctx, program+"-save", "-t", "filter").Output()
		if err == nil && !strings.Contains(string(saved), "*filter") {
			err = errors.New("it does not understand the table")
		}
		if err != nil {
			unreadable = fmt.Errorf("%w: %s-save: %w: install or update iptables (apt-get install iptables), or allow the bridge %s* yourself",
				errUnreadable, program, err, namePrefix)
			continue
		}
		table := parseFilterTable(string(saved))
		var commands []string
		for _, o := range openings(f.bridge, f.pods, services) {
			commands = append(commands, plan(table, o)...)
		}
		if len(commands) == 0 {
			continue
		}
		restore := exec.CommandContext(ctx, program+"-restore", "--noflush", "--wait=5")
		restore.Stdin = strings.NewReader("*filter\n" + strings.Join(commands, "\n") + "\nCOMMIT\n")
		if out, err := restore.CombinedOutput(); err != nil {
			failed = fmt.Errorf("changing the pods' rules in the host's firewall: %s-restore: %w: %s", program, err, strings.TrimSpace(string(out)))
		}
	}
	return cmp.Or(failed, unreadable)
}

// open lets pods through the chains that drop by default. An unreadable firewall is no error, since it may well be open.
// ranges are those that are routed to the bridge.
func (f *firewall) open(ctx context.Context, ranges []netip.Prefix) error {
	services := slices.DeleteFunc(slices.Clone(ranges), func(cidr netip.Prefix) bool { return cidr == f.pods })
	err := f.edit(ctx, services, filterTable.open)
	if f.unreadable = errors.Is(err, errUnreadable); !f.unreadable {
		return err
	}
	f.warn.Do(func() { klog.ErrorS(err, "Leaving the host's firewall as it is") })
	return nil
}

// shut takes back what open added.
func (f *firewall) shut(ctx context.Context) error {
	if err := f.edit(ctx, nil, filterTable.shut); !errors.Is(err, errUnreadable) {
		return err
	}
	return nil
}
