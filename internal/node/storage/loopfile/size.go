package loopfile

import (
	"fmt"

	"github.com/podstead/podstead/internal/shared/message"
)

const (
	mib = 1 << 20
	gib = 1 << 30

	// blockSize suits direct I/O on every disk, and a volume however much it grows.
	blockSize = 4096
	// MaxSize keeps the sums below from overflowing.
	MaxSize = 1 << 60

	// xfsFrom is the smallest volume whose file reaches the 300 MB that mkfs.xfs asks for.
	xfsFrom    = 256 * mib
	xfsLogSize = 64 * mib

	// Growth adds groups that have as many inodes as the first, so even the smallest volume gets a whole group's.
	ext4GroupSize      = 128 * mib
	ext4InodesPerGroup = 8192
	ext4InodeTableSize = ext4InodesPerGroup * 256
)

// xfsFileSize is the size of a file in which XFS has room for that many bytes of data.
func xfsFileSize(data int64) int64 {
	reservePool := min(data/16+4*mib, 32*mib)
	return roundUp(data+data/100+reservePool+xfsLogSize, mib)
}

// ext4FileSize is the same for ext4.
func ext4FileSize(data int64) int64 {
	reservedClusters := min(data/40, 16*mib)
	size := data + data/100 + reservedClusters + ext4JournalSize(data) + mib/2
	groups := roundUp(size, ext4GroupSize-ext4InodeTableSize) / (ext4GroupSize - ext4InodeTableSize)
	size = roundUp(size+groups*ext4InodeTableSize, mib/4)
	// A last group with little room beside its inodes would be left out.
	return max(size, (groups-1)*ext4GroupSize+ext4InodeTableSize+mib)
}

func ext4JournalSize(data int64) int64 { return min(max(data/32/mib, 4), 128) * mib }

// headroom is what new volumes leave free on a disk: twice the amount at which the node reports DiskPressure.
func headroom(disk int64) int64 { return min(disk/10, 2*gib) }

// A disk is the filesystem that holds the volumes.
type disk struct {
	path       string
	size, free int64
	// owed is the holes in the volumes' files, which their pods may fill at any time.
	owed int64
}

// admit says why the disk cannot give a volume that many more bytes.
func (d disk) admit(need int64) error {
	if spare := max(d.free-d.owed-headroom(d.size), 0); need > spare {
		return fmt.Errorf("%s must keep %s free; "+message.VolumeNeedsRoom,
			d.path, inUnits(headroom(d.size)), inUnits(roundUp(need, mib)), inUnits(spare))
	}
	return nil
}

func inUnits(bytes int64) string {
	if bytes < 10*gib {
		return fmt.Sprintf("%dMi", bytes/mib)
	}
	return fmt.Sprintf("%.1fGi", float64(bytes)/gib)
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }
