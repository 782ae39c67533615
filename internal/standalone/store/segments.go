package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/datadir"
)

const (
	// blockBytes is the smallest block that a file system has.
	blockBytes = 1 << 10
	// frameBytes is the size of the length before each record, and what records are aligned to.
	frameBytes = 8
	// etcd starts a new segment after the write that passes segmentBytes. That is just inside
	// a block, so a small write can pass it without needing another.
	segmentBytes = 8<<20 + frameBytes
)

func init() { wal.SegmentSizeBytes = segmentBytes }

// etcd takes its next segment from each of nextSegments in turn, and at once allocates the other. If
// that fails it ends the process at the next turn, but it uses a file that is already there.
var nextSegments = []string{"0.tmp", "1.tmp"}

// etcd ignores other files whose names end like these.
const (
	// extraSegment stands in if the process was killed before it had replaced one that etcd took.
	extraSegment = "extra.tmp"
	// draftSegment is not yet known to be blank.
	draftSegment = "draft.tmp"
	keptSuffix   = ".kept.tmp"
)

// segments are the files of etcd's write-ahead log. On a full disk old ones are reused, never freed.
type segments struct {
	dir string
	// last and offset are what end last returned.
	last   string
	offset int64
}

func (s *segments) path(name string) string { return filepath.Join(s.dir, name) }

// written returns the paths of those that have records, oldest first.
func (s *segments) written() (paths []string, err error) {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".wal") {
			paths = append(paths, s.path(entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, cmp.Or(err, wal.ErrFileNotFound)
	}
	return paths, err
}

// end returns the last segment, and where its records end.
func (s *segments) end() (last string, offset int64, err error) {
	paths, err := s.written()
	if err != nil {
		return "", 0, err
	}
	if last = paths[len(paths)-1]; last != s.last {
		s.last, s.offset = last, 0
	}
	file, err := os.Open(last)
	if err != nil {
		return "", 0, err
	}
	defer func() { _ = file.Close() }()
	for frame := make([]byte, frameBytes); ; {
		if _, err := file.ReadAt(frame, s.offset); errors.Is(err, io.EOF) {
			return last, s.offset, nil
		} else if err != nil {
			return "", 0, err
		}
		// The top byte only describes the alignment.
		length := int64(binary.LittleEndian.Uint64(frame) << 8 >> 8)
		if length == 0 {
			return last, s.offset, nil
		}
		s.offset += frameBytes + roundUp(length, frameBytes)
	}
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// released returns the oldest segments that a running etcd has unlocked, because a snapshot covers them.
func released(written []string) []string {
	for i, path := range written[:len(written)-1] {
		lock, err := fileutil.TryLockFile(path, os.O_WRONLY, fileutil.PrivateFileMode)
		if err != nil {
			return written[:i]
		}
		_ = lock.Close()
	}
	return written[:len(written)-1]
}

// stock replaces the blank segments that etcd has taken, and uses up or removes the old ones.
// If it succeeds, etcd can start one more segment.
func (s *segments) stock(old []string) error {
	for _, name := range []string{nextSegments[0], nextSegments[1], extraSegment} {
		if fileutil.Exist(s.path(name)) {
			continue
		}
		var err error = syscall.ENOSPC
		if len(old) == 0 || HasRoom(s.dir) {
			err = s.makeBlank(name)
		}
		if err != nil && len(old) > 0 {
			if err := os.Rename(old[0], s.path(draftSegment)); err != nil {
				return err
			}
			old, err = old[1:], s.makeBlank(name)
		}
		if err != nil && name != extraSegment && s.install(extraSegment, name) != nil {
			return err
		}
	}
	for _, path := range old {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	// This is the call that etcd will make. XFS may refuse it on a full disk, although the file has its blocks.
	for _, name := range nextSegments {
		if err := change(s.path(name), allocateSegment); err != nil {
			return err
		}
	}
	return nil
}

func allocateSegment(file *os.File) error { return fileutil.Preallocate(file, segmentBytes, true) }

// makeBlank makes a segment out of the draft, or else out of free space.
func (s *segments) makeBlank(name string) error {
	draft, fill := s.path(draftSegment), allocateSegment
	if fileutil.Exist(draft) {
		fill = func(file *os.File) error {
			// A power cut must not bring it back, blank, under its old name.
			if err := datadir.Sync(s.dir); err != nil {
				return err
			}
			return errors.Join(file.Truncate(segmentBytes), writeZeros(file, 0, segmentBytes))
		}
	}
	if err := change(draft, func(file *os.File) error { return errors.Join(fill(file), file.Sync()) }); err != nil {
		_ = os.Remove(draft)
		return err
	}
	return s.install(draftSegment, name)
}

// install renames a blank segment, unless etcd has just made its own. etcd would write the header
// to the file that it has open and the records to the one that has the name, and none could be read.
func (s *segments) install(blank, name string) error {
	err := unix.Renameat2(unix.AT_FDCWD, s.path(blank), unix.AT_FDCWD, s.path(name), unix.RENAME_NOREPLACE)
	switch {
	case errors.Is(err, unix.EEXIST):
		return nil
	case errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOSYS):
		// The file system cannot promise that, so the segment is made in place, as etcd does it.
		return errors.Join(os.Remove(s.path(blank)), change(s.path(name), allocateSegment))
	}
	return err
}

// keep gives the blank segments second names, since etcd removes one when it stops.
func (s *segments) keep() {
	for _, name := range nextSegments {
		_ = os.Link(s.path(name), s.path(name+keptSuffix)) // Then the next start makes another.
	}
}

// restore undoes keep, before etcd starts.
func (s *segments) restore() error {
	for _, name := range nextSegments {
		kept := s.path(name + keptSuffix)
		info, err := os.Stat(kept)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
		case info.Sys().(*syscall.Stat_t).Nlink > 1:
			// It is still in its place, or has been written to since.
			err = os.Remove(kept)
		default:
			// stock blanks it, in case another etcd has used it.
			err = os.Rename(kept, s.path(draftSegment))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepare readies the log of a stopped etcd for its start.
func (s *segments) prepare() error {
	if err := s.restore(); err != nil {
		return err
	}
	for _, name := range nextSegments {
		// etcd's own size for them is larger.
		if info, err := os.Stat(s.path(name)); err == nil && info.Size() > segmentBytes {
			if err := os.Truncate(s.path(name), segmentBytes); err != nil {
				return err
			}
		}
	}
	if err := s.stock(nil); err != nil || HasRoom(s.dir) {
		return err
	}
	paths, err := s.written()
	if err != nil {
		return err
	}
	return change(paths[len(paths)-1], padSegment)
}

func change(path string, edit func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, fileutil.PrivateFileMode)
	if err != nil {
		return err
	}
	return errors.Join(edit(file), file.Close())
}

func writeZeros(file *os.File, from, to int64) error {
	for zeros := make([]byte, 256<<10); from < to; from += int64(len(zeros)) {
		if _, err := file.WriteAt(zeros[:min(int64(len(zeros)), to-from)], from); err != nil {
			return err
		}
	}
	return nil
}
