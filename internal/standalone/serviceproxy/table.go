package serviceproxy

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
	"sigs.k8s.io/knftables"
)

const tableName = "kube-proxy"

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

func (t *Table) inspect(ctx context.Context) (exists, ours bool, err error) {
	chains, err := t.nft.List(ctx, "chain")
	if err != nil && !knftables.IsNotFound(err) {
		return false, false, fmt.Errorf("reading nftables table %s: %w", tableName, err)
	}
	return len(chains) > 0, slices.Contains(chains, t.mark), nil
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

// claim marks the table, and reports whether the mark was missing.
func (t *Table) claim(ctx context.Context) (missing bool, err error) {
	if _, ours, err := t.inspect(ctx); ours || err != nil {
		return false, err
	}
	tx := t.nft.NewTransaction()
	tx.Add(&knftables.Table{})
	tx.Add(&knftables.Chain{Name: t.mark})
	if err := t.nft.Run(ctx, tx); err != nil {
		return true, fmt.Errorf("making nftables table %s: %w", tableName, err)
	}
	return true, nil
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
