package serviceproxy

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
	"sigs.k8s.io/knftables"
)

const (
	tableName = "kube-proxy"
	// These two are the proxier's.
	servicesChain  = "services"
	noEndpointsMap = "no-endpoint-services"
	// refusalPrefix and a hook name the chains that addRefusals adds.
	refusalPrefix = "podstead-no-endpoints-"
)

// Table is kube-proxy's nftables table, as one data directory sees it. Its name cannot be chosen, so
// a host has room for one, and an empty chain in it says whose it is.
type Table struct {
	nft  knftables.Interface
	mark string
}

// OpenTable changes nothing. The mark comes from the directory's inode, so that a copy of the
// directory never takes the original's table for its own.
func OpenTable(dataDir string) (*Table, error) {
	var stat unix.Stat_t
	if err := unix.Stat(dataDir, &stat); err != nil {
		return nil, fmt.Errorf("reading %s: %w", dataDir, err)
	}
	nft, err := knftables.New(knftables.IPv4Family, tableName, knftables.UseNetlink)
	if err != nil {
		return nil, fmt.Errorf("opening nftables: %w", err)
	}
	return &Table{nft: nft, mark: fmt.Sprintf("podstead-%d-%d", stat.Dev, stat.Ino)}, nil
}

func (t *Table) chains(ctx context.Context) ([]string, error) {
	chains, err := t.nft.List(ctx, "chain")
	if err != nil && !knftables.IsNotFound(err) {
		return nil, fmt.Errorf("reading nftables table %s: %w", tableName, err)
	}
	return chains, nil
}

func (t *Table) inspect(ctx context.Context) (exists, ours bool, err error) {
	chains, err := t.chains(ctx)
	return len(chains) > 0, slices.Contains(chains, t.mark), err
}

// hasRules reports whether a proxier has synced since the last reboot or `down`.
func (t *Table) hasRules(ctx context.Context) (bool, error) {
	chains, err := t.chains(ctx)
	return slices.Contains(chains, servicesChain), err
}

// CheckFree reports a table that is another cluster's.
func (t *Table) CheckFree(ctx context.Context) error {
	exists, ours, err := t.inspect(ctx)
	if exists && !ours {
		return fmt.Errorf("another cluster's Services are on this host: stop that cluster (for Podstead, with `podstead down --data-dir ...`) "+
			"or, if it is gone, run `nft delete table ip %s`", tableName)
	}
	return err
}

// claim adds our chains to the table, and reports whether any was missing.
func (t *Table) claim(ctx context.Context) (missing bool, err error) {
	chains, err := t.chains(ctx)
	if err != nil || slices.Contains(chains, t.mark) && slices.Contains(chains, refusalPrefix+string(knftables.OutputHook)) {
		return false, err
	}
	tx := t.nft.NewTransaction()
	tx.Add(&knftables.Table{})
	tx.Add(&knftables.Chain{Name: t.mark})
	addRefusals(tx)
	if err := t.nft.Run(ctx, tx); err != nil {
		return true, fmt.Errorf("making nftables table %s: %w", tableName, err)
	}
	return true, nil
}

// addRefusals keeps a Service's port on the host's address from going to a pod's hostPort while the Service has no endpoints.
// The proxier refuses such connections only after all redirection. These chains come between its and the node's.
func addRefusals(tx *knftables.Transaction) {
	tx.Add(&knftables.Map{Name: noEndpointsMap, Type: "ipv4_addr . inet_proto . inet_service : verdict"})
	for _, hook := range []knftables.BaseChainHook{knftables.PreroutingHook, knftables.OutputHook} {
		chain := &knftables.Chain{Name: refusalPrefix + string(hook), Type: new(knftables.NATType), Hook: &hook, Priority: new(knftables.DNATPriority + "+1")}
		tx.Add(chain)
		tx.Flush(chain)
		tx.Add(&knftables.Rule{Chain: chain.Name, Rule: "fib daddr type local ip daddr . meta l4proto . th dport vmap @" + noEndpointsMap})
	}
}

// Remove deletes the table if it is this directory's.
func (t *Table) Remove(ctx context.Context) error {
	if _, ours, err := t.inspect(ctx); !ours {
		return err
	}
	tx := t.nft.NewTransaction()
	tx.Delete(&knftables.Table{})
	if err := t.nft.Run(ctx, tx); err != nil {
		return fmt.Errorf("deleting nftables table %s: %w", tableName, err)
	}
	return nil
}
