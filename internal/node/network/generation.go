//go:build linux

package network

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"
)

// Generation returns nftables' count of the transactions in this network namespace, whoever made them.
func Generation() (uint32, error) {
	request := nl.NewNetlinkRequest(unix.NFNL_SUBSYS_NFTABLES<<8|unix.NFT_MSG_GETGEN, 0)
	request.AddData(&nl.Nfgenmsg{})
	replies, err := request.Execute(unix.NETLINK_NETFILTER, 0)
	if err != nil {
		return 0, fmt.Errorf("reading nftables' generation: %w", err)
	}
	for _, reply := range replies {
		attributes, err := nl.ParseRouteAttrAsMap(reply[nl.SizeofNfgenmsg:])
		if id, found := attributes[unix.NFTA_GEN_ID]; err == nil && found {
			return binary.BigEndian.Uint32(id.Value), nil
		}
	}
	return 0, errors.New("nftables did not give its generation")
}
