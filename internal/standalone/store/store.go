// Package store runs a single etcd member that only its own user can reach.
package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/storage/datadir"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"go.uber.org/zap"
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

	etcd      *embed.Etcd
	socketDir *os.File
	reserve   reserve
}

// Open starts etcd and waits until it takes writes. The caller must then call Run.
func Open(ctx context.Context, c Config) (*Store, error) {
	if err := os.MkdirAll(c.SocketDir, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(c.SocketDir, 0o700); err != nil {
		return nil, err
	}
	socketDir, err := os.Open(c.SocketDir)
	if err != nil {
		return nil, err
	}
	endpoint := endpointIn(socketDir)
	etcd, err := embed.StartEtcd(etcdConfig(c, endpoint))
	if err != nil {
		return nil, errors.Join(err, socketDir.Close())
	}
	s := &Store{Endpoint: endpoint.String(), etcd: etcd, socketDir: socketDir, reserve: reserve{path: datadir.ToBackendFileName(c.Dir)}}
	select {
	case <-etcd.Server.ReadyNotify():
		err = s.reclaim(ctx)
	case <-etcd.Server.StopNotify():
		err = errors.New("it stopped while starting")
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		etcd.Server.HardStop() // Close would wait for a server that never became ready
		return nil, errors.Join(err, s.close())
	}
	s.reserve.keep()
	return s, nil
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
	// The only election is the one that each start waits for.
	config.TickMs, config.ElectionMs = 50, 250

	// The API server compacts the history. These bound the rest: no follower will ever need old log entries.
	config.QuotaBackendBytes = c.QuotaBytes
	config.SnapshotCount, config.SnapshotCatchUpEntries = 2000, 100
	config.MaxSnapFiles, config.MaxWalFiles = 2, 2
	config.BootstrapDefragThresholdMegabytes = 64
	return config
}

// reclaim lifts the alarm of a store that has reached its quota, as a burst of writes between two
// compactions can make it. The alarm stops the API server from compacting, so nothing else would.
func (s *Store) reclaim(ctx context.Context) error {
	server := s.etcd.Server
	if !s.full() {
		return nil
	}
	_, err := server.Compact(ctx, &pb.CompactionRequest{Revision: server.KV().Rev(), Physical: true})
	if err != nil && !errors.Is(err, mvcc.ErrCompacted) {
		return fmt.Errorf("compacting a full store: %w", err)
	}
	if err := server.Defragment(); err != nil {
		return fmt.Errorf("defragmenting a full store: %w", err)
	}
	_, err = server.Alarm(ctx, &pb.AlarmRequest{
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
	for pause := alarmInterval; ; s.reserve.keep() {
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
			s.etcd.GetLogger().Warn("The store reached its quota, so its history was dropped", zap.Error(s.reclaim(ctx)))
		}
	}
}

func (s *Store) close() error {
	s.etcd.Close()
	return s.socketDir.Close()
}
