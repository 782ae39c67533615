//go:build linux

package runc

import (
	"net"
	"testing"

	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

func TestOnlyACopyGetsAnotherID(t *testing.T) {
	recorded := identify(identity{Path: "/a", Device: 1, Inode: 2}, identity{})
	rt.Equal(t, "the ID that 0.1.0 derives", recorded.ID, "673aee")
	for found, same := range map[identity]bool{
		{Path: "/a", Device: 9, Inode: 2}: true,
		{Path: "/b", Device: 1, Inode: 2}: true,
		{Path: "/a", Device: 1, Inode: 9}: false,
		{Path: "/b", Device: 9, Inode: 2}: false,
	} {
		if got := identify(found, recorded); (got.ID == recorded.ID) != same {
			t.Errorf("%+v became %+v", recorded, got)
		}
	}
}

func TestTheBridgeKeepsItsNameWhenTheDeviceIsRenumbered(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		dir := n.Runtime.(*Runtime).dir
		rt.Must(t, n.Close())
		rt.Must(t, Down(t.Context(), n.config.Dir))
		lastBoot, found, err := readRecord[identity](dir.identityRecord())
		rt.Must(t, err)
		rt.Equal(t, "the ID is on record", found, true)
		lastBoot.Device++
		lastBoot = identify(lastBoot, identity{})
		rt.Must(t, writeRecord(dir.identityRecord(), lastBoot))

		n.reopen(t)
		_, err = net.InterfaceByName("podstead-" + lastBoot.ID)
		rt.Must(t, err)
	})
}
