//go:build linux

package runc

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// identity ties an ID to the directory that it was made for.
type identity struct {
	ID     string `json:"id"`
	Path   string `json:"path"`
	Device uint64 `json:"device"`
	Inode  uint64 `json:"inode"`
}

// identify returns the identity of the directory found. It keeps the recorded ID after a move, which changes the path,
// and after a reboot, which may change the device's number. A copy has another inode, or if it is a snapshot of the
// filesystem, both another path and another device, and so never takes the original's pods for its own.
func identify(found, recorded identity) identity {
	if recorded.ID != "" && recorded.Inode == found.Inode && (recorded.Path == found.Path || recorded.Device == found.Device) {
		found.ID = recorded.ID
		return found
	}
	// Release 0.1.0 kept no record, and its pods run under this ID.
	sum := sha256.Sum256(fmt.Appendf(nil, "%d:%d", found.Device, found.Inode))
	found.ID = hex.EncodeToString(sum[:3])
	return found
}
