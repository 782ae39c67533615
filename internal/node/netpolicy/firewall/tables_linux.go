package firewall

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
	"sigs.k8s.io/knftables"

	"github.com/podstead/podstead/internal/node/network"
)

// hooks are the chains that are named after their hook. The others are jumped to.
var hooks = []knftables.BaseChainHook{knftables.PreroutingHook, knftables.InputHook, knftables.ForwardHook, knftables.OutputHook}

// Tables are one node's two tables. They exist only while a pod is isolated, and outlive
// the process. Its methods must not be called concurrently.
type Tables struct {
	bridge          Bridge
	packets, frames table
	removed         bool
	// generation is what nftables' would be if nobody else had written since the last Apply began.
	generation uint32
}

// NewTables changes nothing. id is that of the pod network.
func NewTables(id string, bridge Bridge) *Tables {
	name := "podstead-policy-" + id
	return &Tables{bridge: bridge, packets: table{family: knftables.IPv4Family, name: name}, frames: table{family: knftables.BridgeFamily, name: name}}
}

// Remove deletes the tables of the pod network with the given ID.
func Remove(ctx context.Context, id string) error { return NewTables(id, Bridge{}).remove(ctx) }

// Apply brings the kernel in line with a snapshot. It starts no process if it already is.
func (t *Tables) Apply(ctx context.Context, s Snapshot) error {
	// An nft killed half-way would leave it unknown which rules are in force.
	ctx = context.WithoutCancel(ctx)
	rules := Compile(s, t.bridge)
	if rules.IP == nil {
		return t.remove(ctx)
	}
	t.removed = false
	current, err := network.Generation()
	if err != nil {
		return err
	}
	if current != t.generation {
		t.generation, t.packets.suspect, t.frames.suspect = current, true, true
	}
	if err := t.write(ctx, &t.packets, rules.IP); err != nil {
		return err
	}
	return t.write(ctx, &t.frames, rules.Bridge)
}

func (t *Tables) write(ctx context.Context, to *table, chains map[string][]string) error {
	if !to.suspect && maps.EqualFunc(to.written, chains, slices.Equal) {
		return nil
	}
	if err := to.write(ctx, chains); err != nil {
		return err
	}
	t.generation++
	return nil
}

// Intact reports whether the rules are certain to be as they were written. Any other write to nftables raises
// a doubt, since writing them again costs less than reading them back.
func (t *Tables) Intact() bool {
	if t.packets.written == nil {
		return true
	}
	current, err := network.Generation()
	return err == nil && current == t.generation
}

// remove keeps the IP table until last, as the sign that there may be a bridge table. A
// host without policies is then never asked for the bridge family.
func (t *Tables) remove(ctx context.Context) error {
	if t.removed {
		return nil
	}
	exists, err := t.packets.exists(ctx)
	if err != nil {
		return err
	}
	// A kernel that cannot open the bridge family has no table in it.
	if (exists || t.frames.written != nil) && t.frames.open() == nil {
		if err := t.frames.remove(ctx); err != nil {
			return err
		}
	}
	if exists {
		if err := t.packets.remove(ctx); err != nil {
			return err
		}
	}
	t.packets.written, t.removed = nil, true
	return nil
}

// Forget ends the connections of an address, which would otherwise pass to its next pod as established.
func (t *Tables) Forget(ip netip.Addr) error {
	if t.removed {
		return nil
	}
	if _, err := netlink.ConntrackDeleteFilters(netlink.ConntrackTable, unix.AF_INET, flowsOf(ip)); err != nil {
		return fmt.Errorf("forgetting the connections of %s: %w", ip, err)
	}
	return nil
}

type flowsOf netip.Addr

func (f flowsOf) MatchConntrackFlow(flow *netlink.ConntrackFlow) bool {
	ip := netip.Addr(f).AsSlice()
	return flow.Forward.SrcIP.Equal(ip) || flow.Reverse.SrcIP.Equal(ip)
}

type table struct {
	family  knftables.Family
	name    string
	nft     knftables.Interface
	written map[string][]string
	// suspect is set if someone else may have changed what was written.
	suspect bool
}

func (t *table) open() error {
	if t.nft != nil {
		return nil
	}
	nft, err := knftables.New(t.family, t.name, knftables.UseNetlink)
	if err != nil {
		return fmt.Errorf("opening nftables' %s family: %w", t.family, err)
	}
	t.nft = nft
	return nil
}

func (t *table) exists(ctx context.Context) (bool, error) {
	if err := t.open(); err != nil {
		return false, err
	}
	chains, err := t.nft.List(ctx, "chain")
	if err != nil && !knftables.IsNotFound(err) {
		return false, fmt.Errorf("reading nftables table %s %s: %w", t.family, t.name, err)
	}
	return len(chains) > 0, nil
}

func (t *table) write(ctx context.Context, chains map[string][]string) error {
	if err := t.open(); err != nil {
		return err
	}
	tx := t.nft.NewTransaction()
	tx.Add(&knftables.Table{Comment: new("Podstead NetworkPolicy")})
	tx.Flush(&knftables.Table{})
	names := slices.Sorted(maps.Keys(chains))
	for _, name := range names {
		chain := &knftables.Chain{Name: name}
		if hook := knftables.BaseChainHook(name); slices.Contains(hooks, hook) {
			chain.Type, chain.Hook, chain.Priority = new(knftables.FilterType), &hook, new(knftables.FilterPriority)
		}
		tx.Add(chain)
	}
	for _, name := range names {
		for _, rule := range chains[name] {
			tx.Add(&knftables.Rule{Chain: name, Rule: rule})
		}
	}
	return t.run(ctx, tx, chains)
}

func (t *table) remove(ctx context.Context) error {
	tx := t.nft.NewTransaction()
	tx.Add(&knftables.Table{})
	tx.Delete(&knftables.Table{})
	return t.run(ctx, tx, nil)
}

func (t *table) run(ctx context.Context, tx *knftables.Transaction, result map[string][]string) error {
	if err := t.nft.Run(ctx, tx); err != nil {
		return fmt.Errorf("writing nftables table %s %s: %w", t.family, t.name, err)
	}
	t.written, t.suspect = result, false
	return nil
}
