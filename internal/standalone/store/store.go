// Package store runs a single etcd member that only its own user can reach.
//
// etcd ends the process when a write fails. So each write must fit in space that its files already
// have (gate.go), and its log's segments are trimmed and reused here (log.go, segments.go).
// That rests on these facts about etcd, which the tests check by killing it and cutting its power:
//
//   - It commits the database before it logs a snapshot, and only then unlocks the segments before.
//     No segment is removed or reused while it is locked. This is the one that durability needs.
//   - It starts from the snapshot's record in the log, and never reads a .snap file.
//   - It takes new segments from 0.tmp and 1.tmp as it finds them, and a length of zero ends the log.
//   - It ignores the data in a checksum record (padding.go).
package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"slices"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/embed"
	etcddir "go.etcd.io/etcd/server/v3/storage/datadir"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.uber.org/zap"
	"golang.org/x/sys/unix"
	"google.golang.org/grpc"

	"github.com/podstead/podstead/internal/shared/datadir"
)

const (
	alarmInterval = time.Second
	// reclaimPause keeps a store that is full of live data from being rewritten without end.
	reclaimPause = time.Minute
)

// Config says where the store lives.
type Config struct {
	// Dir holds the data.
	Dir string
	// SocketDir holds the socket. Its mode is the store's only access control, so Open closes it to others.
	SocketDir string
	// QuotaBytes is the size at which writes are refused.
	QuotaBytes int64
	Logger     *zap.Logger
}

// A Store is a running etcd.
type Store struct {
	// Endpoint is the URL at which this process reaches the store.
	Endpoint string

	dir       string
	etcd      *embed.Etcd
	socketDir *os.File

	gate     gate
	reserve  reserve
	segments segments
	sink     *snapshotSink
}

// Open starts etcd and waits until it takes writes. The caller must then call Run.
func Open(ctx context.Context, c Config) (*Store, error) {
	s := &Store{dir: c.Dir, reserve: reserve{path: etcddir.ToBackendFileName(c.Dir)}, segments: segments{dir: etcddir.ToWALDir(c.Dir)}}
	if wal.Exist(s.segments.dir) {
		if err := s.segments.prepare(); err != nil {
			return nil, fmt.Errorf("preparing its log: %w", err)
		}
	} else if !HasRoom(c.Dir) {
		return nil, fmt.Errorf("a new store needs %d MiB: %w", datadir.StoreRoom>>20, unix.ENOSPC)
	}
	if err := os.MkdirAll(c.SocketDir, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(c.SocketDir, 0o700); err != nil {
		return nil, err
	}
	var err error
	if s.socketDir, err = os.Open(c.SocketDir); err != nil {
		return nil, err
	}
	endpoint := endpointIn(s.socketDir)
	s.Endpoint = endpoint.String()
	config := etcdConfig(c, endpoint)
	config.GRPCAdditionalServerOptions = []grpc.ServerOption{grpc.ChainUnaryInterceptor(s.intercept)}
	s.gate.writing.Lock()
	defer s.gate.writing.Unlock()
	if s.etcd, err = embed.StartEtcd(config); err != nil {
		return nil, errors.Join(err, s.socketDir.Close())
	}
	elect(ctx, s.etcd.Server)
	select {
	case <-s.etcd.Server.ReadyNotify():
		err = s.begin(ctx)
	case <-s.etcd.Server.StopNotify():
		err = errors.New("it stopped while starting")
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		s.segments.keep()
		s.etcd.Server.HardStop() // Close would wait for a server that never became ready
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// begin sets space aside while there may still be some.
func (s *Store) begin(ctx context.Context) (err error) {
	if s.sink, err = openSnapshotSink(s.dir); err != nil {
		return err
	}
	// What etcd has replayed from its log has no pages until it is committed.
	s.etcd.Server.Backend().ForceCommit()
	if err := s.makeRoom(ctx, write{}); err != nil {
		return err
	}
	// On a full disk the store can serve without either. Each is tried again when it is needed.
	if err := errors.Join(s.segments.stock(nil), s.reclaim(ctx)); !errors.Is(err, unix.ENOSPC) {
		return err
	}
	return nil
}

// endpointIn goes through a descriptor because a socket's path is limited to 107 bytes and here has
// to pass for a URL, whatever the directory is called.
func endpointIn(socketDir *os.File) url.URL {
	return url.URL{Scheme: "unix", Path: fmt.Sprintf("/proc/self/fd/%d/etcd.sock", socketDir.Fd())}
}

func etcdConfig(c Config, endpoint url.URL) *embed.Config {
	config := embed.NewConfig()
	config.Name = "podstead"
	config.Dir = c.Dir
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(c.Logger)
	config.ListenClientUrls = []url.URL{endpoint}
	config.AdvertiseClientUrls = []url.URL{endpoint}
	config.EnableGRPCGateway = false

	// A member must have a peer URL, but with no peers nothing needs to listen there.
	config.ListenPeerUrls = nil
	config.AdvertisePeerUrls = []url.URL{{Scheme: "http", Host: "127.0.0.1:2380"}}
	config.InitialCluster = config.InitialClusterFromName(config.Name)
	config.TickMs, config.ElectionMs = tickMs, electionMs

	// A write is durable once it is in the log. Each commit of the database rewrites a dozen pages, so few are made at rest.
	// Reads copy what is not yet committed, so there is never much.
	config.BackendBatchInterval, config.BackendBatchLimit = 5*time.Minute, 200

	// The API server compacts the history. These bound the rest: no follower will ever need old log entries.
	config.QuotaBackendBytes = c.QuotaBytes
	config.SnapshotCatchUpEntries = 100
	// trimLog takes the snapshots, and removes or reuses the files.
	config.SnapshotCount, config.MaxSnapFiles, config.MaxWalFiles = math.MaxInt64, 0, 0
	if db, err := os.Stat(etcddir.ToBackendFileName(c.Dir)); err == nil && hasRoomToCopy(c.Dir, db.Size()) {
		config.BootstrapDefragThresholdMegabytes = 64
	}
	return config
}

// reclaim lifts the alarm of a store that has reached its quota, as a burst of writes between two
// compactions can make it. The alarm stops the API server from compacting, so nothing else would.
// The caller holds gate.writing.
func (s *Store) reclaim(ctx context.Context) error {
	server := s.etcd.Server
	if !s.full() {
		return nil
	}
	if err := s.measure(); err != nil {
		return err
	}
	if !s.gate.left.canCompact() {
		return fullError(s.dir)
	}
	// The files are about to change.
	s.gate.left, s.gate.unsettled = budget{}, true
	if err := s.compact(ctx); err != nil {
		return err
	}
	if !hasRoomToCopy(s.dir, server.Backend().SizeInUse()) {
		return fullError(s.dir)
	}
	if err := server.Defragment(); err != nil {
		return fmt.Errorf("defragmenting a full store: %w", err)
	}
	_, err := server.Alarm(ctx, &pb.AlarmRequest{
		Action: pb.AlarmRequest_DEACTIVATE, Alarm: pb.AlarmType_NOSPACE, MemberID: uint64(server.MemberID()),
	})
	return err
}

func (s *Store) full() bool {
	return slices.ContainsFunc(s.etcd.Server.Alarms(), func(a *pb.AlarmMember) bool { return a.Alarm == pb.AlarmType_NOSPACE })
}

// Run keeps the store writable until ctx ends or the store fails, and closes it.
func (s *Store) Run(ctx context.Context) error {
	return errors.Join(s.maintain(ctx), s.close())
}

func (s *Store) maintain(ctx context.Context) error {
	for pause := alarmInterval; ; {
		select {
		case <-ctx.Done():
			return nil
		case err := <-s.etcd.Err():
			return err
		case <-s.etcd.Server.StopNotify():
			return errors.New("its server has shut down")
		case <-time.After(pause):
		}
		if pause = alarmInterval; s.full() {
			pause = reclaimPause
			s.gate.writing.Lock()
			err := s.reclaim(ctx)
			s.gate.writing.Unlock()
			s.etcd.GetLogger().Warn("The store reached its quota, so its history was dropped", zap.Error(err))
		}
	}
}

func (s *Store) close() error {
	s.segments.keep()
	s.etcd.Close()
	if s.sink != nil {
		return errors.Join(s.sink.close(), s.socketDir.Close())
	}
	return s.socketDir.Close()
}
