package store_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/podstead/podstead/test/framework/isolate"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

const podKey = "/registry/pods/default/"

// update writes as the API server does.
func update(ctx context.Context, client *clientv3.Client, key, value string) error {
	old, err := client.Get(ctx, key)
	if err != nil {
		return err
	}
	unchanged := clientv3.Compare(clientv3.ModRevision(key), "=", old.Kvs[0].ModRevision)
	_, err = client.Txn(ctx).If(unchanged).Then(clientv3.OpPut(key, value)).Commit()
	return err
}

func TestTheStoreRunsAndRestartsInTheSpaceThatItHas(t *testing.T) {
	t.Parallel()
	isolate.Test(t, func(t *testing.T) {
		disk := smalldisk.Mount(t, filepath.Join(t.TempDir(), "disk"), 160)
		client, stop := open(t, disk.Dir, 1<<30)
		const pods, updates = 4, 100
		for i := range pods {
			_, err := client.Put(t.Context(), fmt.Sprint(podKey, i), "")
			check(t, err)
		}
		free := disk.Fill(t, smalldisk.Blocks)

		var err error
		stored := -1
		for ; err == nil; stored++ {
			_, err = client.Put(t.Context(), fmt.Sprint("/registry/configmaps/", stored+1), value)
		}
		if stored < 20 || !strings.Contains(err.Error(), "the disk that holds "+disk.Dir) {
			t.Fatalf("after %d writes: %v", stored, err)
		}
		// Together the rounds write more than the log and the database's reserve hold.
		for round := range 4 {
			status := func(n int) string { return fmt.Sprint(round, n, value[:30<<10]) }
			if round == 3 {
				free()
				disk.Fill(t, smalldisk.Inodes)
				free = disk.Fill(t, smalldisk.Blocks)
			}
			var writers sync.WaitGroup
			for i := range pods {
				writers.Go(func() {
					for n := range updates {
						if err := update(t.Context(), client, fmt.Sprint(podKey, i), status(n)); err != nil {
							t.Errorf("update %d of round %d: %v", n, round, err)
							return
						}
					}
				})
			}
			if writers.Wait(); round < 3 {
				stop()
				client, stop = open(t, disk.Dir, 1<<30)
			}
			got, err := client.Get(t.Context(), podKey, clientv3.WithPrefix())
			check(t, err)
			if len(got.Kvs) != pods || string(got.Kvs[0].Value) != status(updates-1) {
				t.Fatalf("round %d was lost", round)
			}
		}
		deleted, err := client.Delete(t.Context(), "/registry/configmaps/", clientv3.WithPrefix())
		check(t, err)
		if deleted.Deleted != int64(stored) {
			t.Errorf("%d of %d acknowledged writes were there", deleted.Deleted, stored)
		}

		free()
		for i := range 300 {
			_, err = client.Put(t.Context(), fmt.Sprint("/registry/configmaps/", i), value)
			check(t, err)
		}
	})
}

func TestHistoryIsDroppedOnADiskThatCannotHoldACopyOfIt(t *testing.T) {
	t.Parallel()
	isolate.Test(t, func(t *testing.T) {
		disk := smalldisk.Mount(t, filepath.Join(t.TempDir(), "disk"), 185)
		const quota = 40 << 20
		client, stop := open(t, disk.Dir, quota)
		fillWithHistory(t, client)
		stop()

		client, _ = open(t, disk.Dir, quota)
		_, err := client.Put(t.Context(), "other", value)
		check(t, err)
		expectLatestValue(t, client)
	})
}
