package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/standalone/store"
)

const smallQuota = 2 << 20

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, quota int64) (client *clientv3.Client, stop func()) {
	t.Helper()
	s, err := store.Open(t.Context(), store.Config{
		Dir: filepath.Join(dir, "etcd"), SocketDir: filepath.Join(dir, "run"), QuotaBytes: quota, Logger: zap.NewNop(),
	})
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error)
	go func() { result <- s.Run(ctx) }()
	client, err = clientv3.New(clientv3.Config{Endpoints: []string{s.Endpoint}, Logger: zap.NewNop()})
	check(t, err)
	stop = sync.OnceFunc(func() {
		check(t, client.Close())
		cancel()
		check(t, <-result)
	})
	t.Cleanup(stop)
	return client, stop
}

func TestSocketIsPrivateInADirectoryOfAnyName(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), strings.Repeat("a, b: 100% #?", 12))
	check(t, os.MkdirAll(filepath.Join(dir, "run"), 0o755))
	client, _ := open(t, dir, smallQuota)
	_, err := client.Put(t.Context(), "key", "value")
	check(t, err)
	info, err := os.Stat(filepath.Join(dir, "run"))
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's directory has mode %s", info.Mode())
	}
}

var value = strings.Repeat("x", 128<<10)

func fillWithHistory(t *testing.T, client *clientv3.Client) {
	t.Helper()
	var err error
	for writes := 0; err == nil && writes < 2000; writes++ {
		_, err = client.Put(t.Context(), "key", value)
	}
	if !errors.Is(err, rpctypes.ErrNoSpace) {
		t.Fatalf("writing past the quota: got %v, want %v", err, rpctypes.ErrNoSpace)
	}
}

func expectLatestValue(t *testing.T, client *clientv3.Client) {
	t.Helper()
	kept, err := client.Get(t.Context(), "key")
	check(t, err)
	if len(kept.Kvs) != 1 || string(kept.Kvs[0].Value) != value {
		t.Error("the latest value was lost")
	}
}

func TestRestartFreesAStoreThatHistoryFilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	client, stop := open(t, dir, smallQuota)
	fillWithHistory(t, client)
	stop()

	client, _ = open(t, dir, smallQuota)
	_, err := client.Put(t.Context(), "other", value)
	check(t, err)
	expectLatestValue(t, client)
}

func TestAStoreThatHistoryFilledFreesItself(t *testing.T) {
	t.Parallel()
	client, _ := open(t, t.TempDir(), smallQuota)
	fillWithHistory(t, client)
	check(t, wait.PollUntilContextTimeout(t.Context(), 20*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		_, err := client.Put(ctx, "other", value)
		return err == nil, nil
	}))
	expectLatestValue(t, client)
}
