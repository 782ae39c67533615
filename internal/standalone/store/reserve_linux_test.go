package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/test/framework/isolate"
)

func TestTheStoreTakesWritesForAWhileOnAFullDisk(t *testing.T) {
	t.Parallel()
	isolate.Test(t, func(t *testing.T) {
		disk := t.TempDir()
		check(t, unix.Mount("small", disk, "tmpfs", 0, "size=180m"))
		t.Cleanup(func() { check(t, unix.Unmount(disk, unix.MNT_DETACH)) })
		client, _ := open(t, disk)
		filler, err := os.Create(filepath.Join(disk, "filler"))
		check(t, err)
		for err == nil {
			_, err = filler.WriteString(value)
		}
		if check(t, filler.Close()); !errors.Is(err, unix.ENOSPC) {
			t.Fatal(err)
		}
		for i := range 4 {
			_, err := client.Put(t.Context(), fmt.Sprint(i), value)
			check(t, err)
		}
		// This commits the writes, and etcd ends the process if it cannot.
		_, err = client.HashKV(t.Context(), client.Endpoints()[0], 0)
		check(t, err)
	})
}
