package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"testing"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/podstead/podstead/internal/standalone/store"
)

func configIn(dir string) store.Config {
	return store.Config{Dir: filepath.Join(dir, "etcd"), SocketDir: filepath.Join(dir, "run"), QuotaBytes: 64 << 20, Logger: zap.NewNop()}
}

func TestCreatedStoreHoldsObjectsOfAnyNumberAndSize(t *testing.T) {
	t.Parallel()
	objects := map[string][]byte{}
	for i := range 300 {
		objects[fmt.Sprint("/registry/small/", i)] = fmt.Append(nil, i)
	}
	for i := range 3 {
		objects[fmt.Sprint("/registry/large/", i)] = bytes.Repeat([]byte{byte(i)}, 1400<<10)
	}
	config := configIn(t.TempDir())
	check(t, store.Create(t.Context(), config, store.Contents{Revision: 1000, Objects: objects}))
	if _, err := store.ReadRunning(t.Context(), config); !errors.Is(err, store.ErrNotRunning) {
		t.Errorf("reading it as if it ran: got %v", err)
	}
	got, err := store.ReadStopped(t.Context(), config)
	check(t, err)
	if !maps.EqualFunc(objects, got.Objects, bytes.Equal) {
		t.Errorf("%d objects went in, and %d others came out", len(objects), len(got.Objects))
	}
}

func TestCopyOfAStoreTellsOldWatchersToListAgain(t *testing.T) {
	t.Parallel()
	ctx, original, restored := t.Context(), t.TempDir(), t.TempDir()
	client, _ := open(t, original, smallQuota)
	lease, err := client.Grant(ctx, 3600)
	check(t, err)
	_, err = client.Txn(ctx).Then(
		clientv3.OpPut("/registry/kept", "a"),
		clientv3.OpPut("/registry/event", "b", clientv3.WithLease(lease.ID)),
		clientv3.OpPut("compact_rev_key", "1")).Commit()
	check(t, err)
	contents, err := store.ReadRunning(ctx, configIn(original))
	check(t, err)
	seen := contents.Revision
	contents.Revision = 1 << 50
	check(t, store.Create(ctx, configIn(restored), contents))

	client, _ = open(t, restored, smallQuota)
	all, err := client.Get(ctx, "", clientv3.WithPrefix())
	check(t, err)
	if len(all.Kvs) != 1 || string(all.Kvs[0].Key) != "/registry/kept" || all.Kvs[0].ModRevision <= contents.Revision {
		t.Errorf("the copy holds %v", all.Kvs)
	}
	if answer := <-client.Watch(ctx, "/registry/kept", clientv3.WithRev(seen)); !errors.Is(answer.Err(), rpctypes.ErrCompacted) {
		t.Errorf("resuming a watch: got %v", answer.Err())
	}
}
