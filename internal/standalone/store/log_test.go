package store_test

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Reads make etcd look for a forced snapshot sooner than the write that was meant to.
func TestEachCutLeavesOneSegmentAndNoSnapshotFileAmidReads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	client, _ := open(t, dir, 1<<30)
	ctx, cancel := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer cancel()
	readers.Go(func() {
		for ctx.Err() == nil {
			_, _ = client.Get(ctx, "absent")
		}
	})
	for i := range 60 {
		put := must(client.Put(ctx, "key", strings.Repeat("x", 1<<20+i*37)))
		must(client.Compact(ctx, put.Header.Revision))
		segments := must(filepath.Glob(filepath.Join(dir, "etcd/member/wal/*.wal")))
		snapshots := must(filepath.Glob(filepath.Join(dir, "etcd/member/snap/*.snap")))
		if len(segments) != 1 || len(snapshots) > 0 {
			t.Fatalf("after %d writes there are %v and %v", i+1, segments, snapshots)
		}
	}
}
