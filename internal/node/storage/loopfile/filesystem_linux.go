package loopfile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/message"
)

// A filesystem is a format that a volume's file can have.
type filesystem interface {
	// fileSize is how large a file must be to hold that many bytes of data.
	fileSize(data int64) int64
	// format must discard nothing, which would give the file's space back.
	format(ctx context.Context, file *os.File, data int64) error
	// sizeIn reads the filesystem's size from the first block, and is 0 if that has another format.
	sizeIn(block []byte) int64
	// check readies a device that is not mounted: it repairs what is safe to, and may grow the filesystem to size.
	check(ctx context.Context, d device, size int64) error
	mount(d device, dir string, flags uintptr) error
	// grow extends a mounted filesystem, unless it has that size.
	grow(d device, root *os.File, size int64) error
}

// filesystemsFor lists the formats for a new volume, best first. XFS makes inodes as they are needed,
// and grows while mounted on any host, but cannot be small.
func filesystemsFor(data int64) []filesystem {
	if _, err := program("mkfs.xfs"); err == nil && data >= xfsFrom {
		return []filesystem{xfs{}, ext4{}}
	}
	return []filesystem{ext4{}}
}

// identify returns the format of a file or device, and the size that its filesystem claims.
func identify(file *os.File) (filesystem, int64, error) {
	block := make([]byte, blockSize)
	if _, err := file.ReadAt(block, 0); err != nil && err != io.EOF {
		return nil, 0, err
	}
	for _, fs := range []filesystem{xfs{}, ext4{}} {
		if size := fs.sizeIn(block); size > 0 {
			return fs, size, nil
		}
	}
	return nil, 0, fmt.Errorf(message.VolumeNoFilesystem, file.Name())
}

// program also looks where root's PATH would.
func program(name string) (path string, err error) {
	for _, dir := range []string{"", "/usr/sbin/", "/sbin/"} {
		if path, err = exec.LookPath(dir + name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: "+message.VolumeNoTools, name)
}

// inherited is how a program names the file that run gives it. Should the program outlive the node,
// it cannot reach a later file of the same name.
const inherited = "/proc/self/fd/3"

func run(ctx context.Context, file *os.File, name string, args ...string) error {
	path, err := program(name)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.ExtraFiles = []*os.File{file}
	if out, err := cmd.CombinedOutput(); err != nil {
		out = bytes.TrimSpace(out[max(len(out)-400, 0):])
		return fmt.Errorf("%s: %w: %s", name, err, strings.Join(strings.Fields(string(out)), " "))
	}
	return nil
}

func ioctl[T any](file *os.File, request uintptr, argument *T) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, file.Fd(), request, uintptr(unsafe.Pointer(argument))); errno != 0 {
		return errno
	}
	return nil
}
