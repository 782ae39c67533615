//go:build linux

package runc

import "github.com/podstead/podstead/internal/node/netpolicy/firewall"

// NewFirewall returns the tables that enforce NetworkPolicy on this runtime's network. Down removes them.
func (r *Runtime) NewFirewall() *firewall.Tables {
	name, address := r.network.Bridge()
	return firewall.NewTables(r.dir.id, firewall.Bridge{Name: name, Address: address, Port: r.network.Port})
}
