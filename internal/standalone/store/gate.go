package store

import (
	"context"
	"errors"
	"fmt"
	"sync"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"go.uber.org/zap"
	"golang.org/x/sys/unix"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// compactAfter is how much is spent between compactions, while the database cannot grow.
const compactAfter = 2 << 20

// A gate lets a write through only if it fits in space that the store already has: etcd ends the
// process when a write fails, and free space may be gone a moment after it was seen.
type gate struct {
	// writing is shared by writes, and held alone to measure or change the store's files.
	writing sync.RWMutex

	// mu guards the rest among those who share writing.
	mu   sync.Mutex
	left budget
	// unsettled means that there have been writes since the files were measured.
	unsettled    bool
	untilCompact int64
}

func (g *gate) spend(w write) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.left.covers(w) {
		return false
	}
	g.left, g.unsettled = g.left.after(w), true
	g.untilCompact -= w.pageBytes()
	return true
}

func (s *Store) intercept(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	message, _ := request.(proto.Message)
	w, writes := asWrite(message)
	if !writes {
		return handle(ctx, request)
	}
	done, err := s.admit(ctx, w)
	if err != nil {
		return nil, status.Error(codes.ResourceExhausted, err.Error())
	}
	defer done()
	return handle(ctx, request)
}

// admit makes room for a write. The caller calls done once it is written.
func (s *Store) admit(ctx context.Context, w write) (done func(), err error) {
	g := &s.gate
	if g.writing.RLock(); g.spend(w) {
		return g.writing.RUnlock, nil
	}
	g.writing.RUnlock()

	g.writing.Lock()
	if g.spend(w) {
		return g.writing.Unlock, nil
	}
	if err = s.makeRoom(context.WithoutCancel(ctx), w); err == nil && g.spend(w) {
		return g.writing.Unlock, nil
	}
	g.writing.Unlock()
	if err == nil || errors.Is(err, unix.ENOSPC) {
		return nil, fullError(s.dir)
	}
	return nil, fmt.Errorf("making room in %s: %w", s.dir, err)
}

func fullError(dir string) error {
	return fmt.Errorf("the disk that holds %s is full (%w): delete the pod or claim that filled it, or free space there", dir, unix.ENOSPC)
}

// makeRoom renews the budget, so that it covers w if that can be done. The caller holds gate.writing.
func (s *Store) makeRoom(ctx context.Context, w write) error {
	g, server := &s.gate, s.etcd.Server
	if g.unsettled {
		// A write whose caller gave up may still be on its way.
		if err := s.logNothing(ctx, 0); err != nil {
			return err
		}
		server.Backend().ForceCommit()
		g.unsettled = false
	}
	if err := s.measure(); err != nil {
		return err
	}
	if g.left.needsSegment(w) {
		err := s.cutLog(ctx)
		if err != nil && !errors.Is(err, unix.ENOSPC) {
			return errors.Join(err, s.measure())
		}
		defer func() { g.left.lastSegment = err != nil }()
	}
	if err := s.trimLog(ctx); err != nil {
		s.etcd.GetLogger().Warn("Could not trim the store's log", zap.Error(err))
	}
	// The API server compacts too seldom for a database that cannot grow.
	if g.left.ordinary < max(w.pageBytes(), compactAfter) && g.untilCompact <= 0 && g.left.canCompact() {
		g.untilCompact = compactAfter
		if err := s.compact(ctx); err != nil {
			return errors.Join(err, s.measure())
		}
	}
	return s.measure()
}

func (s *Store) measure() (err error) {
	s.gate.left = budget{}
	db := s.etcd.Server.Backend()
	now := usage{inUse: db.SizeInUse(), size: db.Size()}
	if now.allocated, err = s.reserve.extend(now.size); err != nil {
		return err
	}
	if _, now.logOffset, err = s.segments.end(); err != nil {
		return err
	}
	s.gate.left = now.budget()
	return nil
}

// compact drops all history.
func (s *Store) compact(ctx context.Context) error {
	server := s.etcd.Server
	_, err := server.Compact(ctx, &pb.CompactionRequest{Revision: server.KV().Rev(), Physical: true})
	if err != nil && !errors.Is(err, mvcc.ErrCompacted) {
		return fmt.Errorf("compacting a full store: %w", err)
	}
	// Pages count as free only a commit after the one that freed them.
	server.Backend().ForceCommit()
	server.Backend().ForceCommit()
	return nil
}
