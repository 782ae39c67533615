package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	etcddir "go.etcd.io/etcd/server/v3/storage/datadir"
	"golang.org/x/sys/unix"
)

const (
	snapshotAttempts = 3
	// snapshotNames covers the entries that etcd may log unasked while a snapshot is being taken.
	snapshotNames = 16
)

// logNothing logs an entry of about size bytes that changes nothing, and waits until it is applied.
func (s *Store) logNothing(ctx context.Context, size int64) error {
	absent := []byte{0}
	_, err := s.etcd.Server.Txn(ctx, &pb.TxnRequest{
		Compare: []*pb.Compare{{Key: absent, Target: pb.Compare_VALUE, TargetUnion: &pb.Compare_Value{Value: make([]byte, size)}}},
		Success: []*pb.RequestOp{{Request: &pb.RequestOp_RequestDeleteRange{RequestDeleteRange: &pb.DeleteRangeRequest{Key: absent}}}},
	})
	return err
}

// cutLog has etcd start a new segment. It ends this one in small steps, to stay within its last block.
func (s *Store) cutLog(ctx context.Context) error {
	full, offset, err := s.segments.end()
	if err == nil {
		err = s.segments.stock(nil)
	}
	for last := full; err == nil && last == full; {
		if err = s.logNothing(ctx, min(max(segmentBytes-entryOverhead-offset, 0), batchBytes)); err == nil {
			last, offset, err = s.segments.end()
		}
	}
	return err
}

// trimLog does away with all segments but the last. etcd lets go of them once it has taken a snapshot.
func (s *Store) trimLog(ctx context.Context) error {
	written, err := s.segments.written()
	if err != nil || len(written) == 1 {
		return err
	}
	// A snapshot does not count if it is no later than the last segment's first entry, and etcd
	// skips one if it has just taken another in memory.
	for range snapshotAttempts {
		if err := s.snapshot(ctx); err != nil {
			return err
		}
		if old := released(written); len(old) == len(written)-1 {
			return s.segments.stock(old)
		}
	}
	return errors.New("etcd holds on to its old segments")
}

// snapshot has etcd commit the database, note that in its log, and unlock the segments before.
func (s *Store) snapshot(ctx context.Context) error {
	// This comes first so that, if it keeps failing, the attempts do not use up the log.
	if err := s.sink.catch(s.etcd.Server.Term(), s.etcd.Server.AppliedIndex()); err != nil {
		return err
	}
	if err := s.logNothing(ctx, 0); err != nil {
		return err
	}
	s.forceSnapshot()
	// etcd takes it after the first of these at the latest, and applies the second only when it is done.
	for range 2 {
		if err := s.logNothing(ctx, 0); err != nil {
			return err
		}
	}
	return s.sink.clear()
}

// forceSnapshot sets a flag that has no lock. etcd clears it only when it is set, and the entry that follows makes it seen.
//
//go:norace
func (s *Store) forceSnapshot() { s.etcd.Server.ForceSnapshot() }

// A snapshotSink takes etcd's snapshot files into memory. etcd ends the process if it cannot make
// one, yet never reads them: it starts from the snapshot's record in its log.
type snapshotSink struct {
	dir    string
	memory *os.File
}

func openSnapshotSink(dataDir string) (*snapshotSink, error) {
	fd, err := unix.MemfdCreate("etcd-snapshot", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("memfd_create: %w", err)
	}
	s := &snapshotSink{dir: etcddir.ToSnapDir(dataDir), memory: os.NewFile(uintptr(fd), "etcd-snapshot")}
	// What the last run left there gives its inode to the link.
	err, _ = s.clear(), os.Remove(s.link())
	if err = errors.Join(err, os.Symlink(fmt.Sprintf("/proc/self/fd/%d", fd), s.link())); err != nil {
		return nil, errors.Join(err, s.memory.Close())
	}
	return s, nil
}

// close leaves an empty file in place of the link, which would dangle.
func (s *snapshotSink) close() error {
	err := errors.Join(s.clear(), os.Remove(s.link()), s.memory.Close())
	_ = os.WriteFile(s.link(), nil, 0o600) // It only holds an inode.
	return err
}

func (s *snapshotSink) link() string { return filepath.Join(s.dir, "sink") }

// catch gives the link the names that the next snapshot may have. Hard links take no inode.
func (s *snapshotSink) catch(term, applied uint64) error {
	for i := range uint64(snapshotNames) {
		err := os.Link(s.link(), filepath.Join(s.dir, fmt.Sprintf("%016x-%016x.snap", term, applied+i)))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// clear undoes catch, and removes any snapshot file that it missed.
func (s *snapshotSink) clear() error {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".snap" {
			err = errors.Join(err, os.Remove(filepath.Join(s.dir, entry.Name())))
		}
	}
	return err
}
