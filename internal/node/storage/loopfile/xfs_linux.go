package loopfile

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"
)

type xfs struct{}

func (xfs) fileSize(data int64) int64 { return xfsFileSize(data) }

func (xfs) format(ctx context.Context, file *os.File, data int64) error {
	// Growth adds allocation groups of the first size, so they begin as few and large as they can.
	// Reflinks and reverse maps would each keep a share of the space.
	groups := max(min(data/(4*gib), 4), 2, data>>39)
	return run(ctx, file, "mkfs.xfs", append(withoutNewFeatures(xfsUsage(ctx)),
		"-q", "-K", "-b", fmt.Sprint("size=", blockSize), "-s", fmt.Sprint("size=", blockSize),
		"-m", "reflink=0,rmapbt=0", "-d", fmt.Sprint("agcount=", groups), "-l", fmt.Sprint("size=", xfsLogSize), inherited)...)
}

// withoutNewFeatures turns off what our oldest kernel cannot mount, so that a volume outlasts a return to an earlier
// kernel, or a restore on another host. mkfs.xfs refuses an option that its usage does not list.
func withoutNewFeatures(usage string) (args []string) {
	for _, feature := range [][2]string{{"-i", "nrext64=0"}, {"-i", "exchange=0"}, {"-n", "parent=0"}, {"-m", "metadir=0"}} {
		if strings.Contains(usage, feature[1]) {
			args = append(args, feature[:]...)
		}
	}
	return args
}

func xfsUsage(ctx context.Context) string {
	path, err := program("mkfs.xfs")
	if err != nil {
		return ""
	}
	usage, _ := exec.CommandContext(ctx, path).CombinedOutput() // It fails for want of a device.
	return string(usage)
}

func (xfs) sizeIn(block []byte) int64 {
	if string(block[:4]) != "XFSB" {
		return 0
	}
	return int64(binary.BigEndian.Uint32(block[4:])) * int64(binary.BigEndian.Uint64(block[8:]))
}

// check has nothing to do: XFS replays its log when it is mounted.
func (xfs) check(context.Context, device, int64) error { return nil }

// mount lets a copy of a volume be mounted beside the original, whose UUID it has.
func (xfs) mount(d device, dir string, flags uintptr) error {
	return unix.Mount(d.Name(), dir, "xfs", flags, "nouuid")
}

// These are XFS_IOC_FSGEOMETRY_V1 and XFS_IOC_FSGROWFSDATA, with their arguments, from xfs_fs.h.
const (
	xfsGetGeometry = 0x80705864
	xfsGrowData    = 0x4010586e
)

type xfsGeometry struct {
	_            [7]uint32
	inodePercent uint32
	blocks       uint64
	_            [72]byte
}

type xfsGrowth struct {
	blocks       uint64
	inodePercent uint32
	_            uint32
}

func (xfs) grow(_ device, root *os.File, size int64) error {
	var now xfsGeometry
	// XFS leaves out a last group of under 64 blocks.
	if err := ioctl(root, xfsGetGeometry, &now); err != nil || int64(now.blocks)+64 > size/blockSize {
		return err
	}
	return ioctl(root, xfsGrowData, &xfsGrowth{blocks: uint64(size / blockSize), inodePercent: now.inodePercent})
}
