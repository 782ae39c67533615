package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/storage/backend"
	etcddir "go.etcd.io/etcd/server/v3/storage/datadir"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/datadir"
)

const (
	// objectKeys is where the API server keeps objects. Its other key records compactions of this very store.
	objectKeys  = "/registry/"
	readTimeout = 5 * time.Minute
	// batchBytes keeps a transaction within etcd's limit on a request.
	batchBytes = 1 << 20
)

// ErrNotRunning means that no process serves the store.
var ErrNotRunning = errors.New("the store is not running")

// Contents are the API objects at one revision, by key. Those that expire, such as events, are left out.
type Contents struct {
	Revision int64
	Objects  map[string][]byte
}

// Exists reports whether a store was ever started in c.Dir.
func Exists(c Config) bool {
	_, err := os.Stat(etcddir.ToBackendFileName(c.Dir))
	return !errors.Is(err, os.ErrNotExist)
}

// ReadRunning reads a store that any process has open.
func ReadRunning(ctx context.Context, c Config) (Contents, error) {
	socketDir, err := os.Open(c.SocketDir)
	if err != nil {
		return Contents{}, errors.Join(ErrNotRunning, err)
	}
	defer func() { _ = socketDir.Close() }()
	endpoint := endpointIn(socketDir)
	// etcd's client would wait for a server to appear.
	probe, err := net.Dial(endpoint.Scheme, endpoint.Path)
	if err != nil {
		return Contents{}, errors.Join(ErrNotRunning, err)
	}
	_ = probe.Close()
	client, err := clientv3.New(clientv3.Config{Endpoints: []string{endpoint.String()}, Logger: c.Logger})
	if err != nil {
		return Contents{}, err
	}
	defer func() { _ = client.Close() }()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	// One request sees one revision, and no compaction can overtake it.
	all, err := client.Get(ctx, objectKeys, clientv3.WithPrefix())
	if err != nil {
		return Contents{}, err
	}
	contents := Contents{Revision: all.Header.Revision, Objects: map[string][]byte{}}
	for _, kv := range all.Kvs {
		if kv.Lease == 0 {
			contents.Objects[string(kv.Key)] = kv.Value
		}
	}
	return contents, nil
}

// ReadStopped reads a store that no process has open. It starts it to do so: after a crash,
// the latest writes are only in etcd's log.
func ReadStopped(ctx context.Context, c Config) (Contents, error) {
	s, err := Open(ctx, c)
	if err != nil {
		return Contents{}, err
	}
	contents, err := ReadRunning(ctx, c)
	return contents, errors.Join(err, s.close())
}

// Create makes a new store that holds the objects, each at a revision after contents.Revision.
// All before that counts as compacted, so a client that resumes a watch is told to list again.
func Create(ctx context.Context, c Config, contents Contents) error {
	if err := checkRoom(filepath.Dir(c.Dir), contents); err != nil {
		return err
	}
	s, err := Open(ctx, c)
	if err != nil {
		return err
	}
	if err := s.close(); err != nil {
		return err
	}
	// A store that is starting takes its revision from its last compaction, if no key has a later one.
	db := backend.NewDefaultBackend(c.Logger, etcddir.ToBackendFileName(c.Dir))
	tx := db.BatchTx()
	tx.LockOutsideApply()
	mvcc.UnsafeSetScheduledCompact(tx, contents.Revision)
	mvcc.UnsafeSetFinishedCompact(tx, contents.Revision)
	tx.Unlock()
	if err := db.Close(); err != nil {
		return err
	}
	if s, err = Open(ctx, c); err != nil {
		return err
	}
	return errors.Join(s.put(ctx, contents.Objects), s.close())
}

// checkRoom comes first because etcd answers a full disk by ending the process.
func checkRoom(dir string, contents Contents) error {
	// An object is in the log, and in pages that may be half empty.
	need := uint64(datadir.StoreRoom)
	for key, value := range contents.Objects {
		need += 3 * uint64(len(key)+len(value))
	}
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return fmt.Errorf("reading the free space of %s: %w", dir, err)
	}
	if free := disk.Bavail * uint64(disk.Bsize); free < need {
		return fmt.Errorf("%s has %d MiB free and the store needs %d MiB: make room, or use another disk", dir, free>>20, need>>20+1)
	}
	return nil
}

func (s *Store) put(ctx context.Context, objects map[string][]byte) error {
	for keys := slices.Sorted(maps.Keys(objects)); len(keys) > 0; {
		var batch []*pb.RequestOp
		for size := 0; len(keys) > 0 && len(batch) < int(embed.DefaultMaxTxnOps); keys = keys[1:] {
			put := &pb.PutRequest{Key: []byte(keys[0]), Value: objects[keys[0]]}
			if size += len(put.Key) + len(put.Value); size > batchBytes && len(batch) > 0 {
				break
			}
			batch = append(batch, &pb.RequestOp{Request: &pb.RequestOp_RequestPut{RequestPut: put}})
		}
		request := &pb.TxnRequest{Success: batch}
		w, _ := asWrite(request)
		done, err := s.admit(ctx, w)
		if err == nil {
			_, err = s.etcd.Server.Txn(ctx, request)
			done()
		}
		if err != nil {
			return fmt.Errorf("storing objects: %w", err)
		}
	}
	return nil
}
