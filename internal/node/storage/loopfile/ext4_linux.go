package loopfile

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/message"
)

// ext4ResizeFS is EXT4_IOC_RESIZE_FS.
const ext4ResizeFS = 0x40086610

type ext4 struct{}

func (ext4) fileSize(data int64) int64 { return ext4FileSize(data) }

func (ext4) format(ctx context.Context, file *os.File, data int64) error {
	size := ext4FileSize(data)
	// mkfs leaves the journal out of a smaller filesystem, so that is made larger and then shrunk.
	const journalledFrom = 11 * mib
	if err := file.Truncate(max(size, journalledFrom)); err != nil {
		return err
	}
	groups := roundUp(size, ext4GroupSize) / ext4GroupSize
	// With meta_bg, growth only appends and moves no block. A new file reads as zeros, so nothing needs zeroing.
	err := run(ctx, file, "mkfs.ext4", "-q", "-F", "-T", "default", "-m", "0", "-b", fmt.Sprint(blockSize), "-I", "256",
		"-N", fmt.Sprint(groups*ext4InodesPerGroup), "-J", fmt.Sprint("location=0,size=", ext4JournalSize(data)/mib),
		"-O", "64bit,metadata_csum,meta_bg,^resize_inode", "-E", "nodiscard,lazy_itable_init=1,lazy_journal_init=1", inherited)
	if err != nil || size >= journalledFrom {
		return err
	}
	return errors.Join(run(ctx, file, "resize2fs", "-f", inherited, fmt.Sprint(size/blockSize)), file.Truncate(size))
}

func (ext4) sizeIn(block []byte) int64 {
	super, order := block[1024:], binary.LittleEndian
	if order.Uint16(super[0x38:]) != unix.EXT4_SUPER_MAGIC {
		return 0
	}
	blocks := int64(order.Uint32(super[0x150:]))<<32 | int64(order.Uint32(super[0x4:]))
	return blocks << (10 + order.Uint32(super[0x18:]))
}

// check reads the whole filesystem only if it is to grow, or if the kernel has found errors in it.
func (e ext4) check(ctx context.Context, d device, size int64) error {
	// Interrupting either program would do more harm than waiting for it.
	ctx = context.WithoutCancel(ctx)
	grows, err := e.isSmaller(d, size)
	if err != nil {
		return err
	}
	flags := "-p"
	if grows {
		flags = "-pf"
	}
	// Statuses below 4 tell of repairs that were made.
	err = run(ctx, d.File, "e2fsck", flags, d.Name())
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.ExitCode()&^3 != 0 {
		return fmt.Errorf("%w: after `podstead down`, "+message.VolumeCheckTheCopy, err)
	} else if err != nil && !ran {
		return err
	}
	if !grows {
		return nil
	}
	return run(ctx, d.File, "resize2fs", "-f", d.Name(), fmt.Sprint(size/blockSize))
}

func (ext4) isSmaller(d device, size int64) (bool, error) {
	_, now, err := identify(d.File)
	return now < size, err
}

// mount keeps ext4 from zeroing blocks, which a loop device does by punching holes in its file.
func (ext4) mount(d device, dir string, flags uintptr) error {
	if err := unix.Mount(d.Name(), dir, "ext4", flags, "noinit_itable,errors=remount-ro"); err != nil {
		return err
	}
	_ = os.WriteFile(filepath.Join("/sys/fs/ext4", d.name(), "extent_max_zeroout_kb"), []byte("0"), 0) // Grow fills any holes.
	return nil
}

func (e ext4) grow(d device, root *os.File, size int64) error {
	if smaller, err := e.isSmaller(d, size); err != nil || !smaller {
		return err
	}
	err := ioctl(root, ext4ResizeFS, new(uint64(size/blockSize)))
	if errors.Is(err, unix.EPERM) {
		return ErrGrowsAtNextMount
	}
	return err
}
