package faults

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

func TestUpStartsAfterDownWithNoBlocksAndNoInodes(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		disk := onSmallDisk(t, s)
		s.Up(t)
		ns := s.Namespace(t)
		ns.ApplyStore("kept", 1)
		ns.AwaitWorkload("kept")
		ns.Store("kept-0", "value")
		s.Stop(t)
		s.Down(t)

		freeInodes, freeBlocks := disk.FillOnce(t, smalldisk.Inodes), disk.FillOnce(t, smalldisk.Blocks)
		s.Up(t)
		freeBlocks()
		freeInodes()
		ns.AwaitWorkload("kept")
		if got := ns.Stored("kept-0"); got != "value" {
			t.Errorf("the volume holds %q", got)
		}
	})
}

// A hole in etcd's log stands in for a file system that needs free space to overwrite a file.
func TestUpOutlastsAWriteThatFailsInEtcd(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		disk := onSmallDisk(t, s)
		s.Up(t)
		ns := s.Namespace(t)
		segments, err := filepath.Glob(filepath.Join(s.DataDir, "etcd/member/wal/*.wal"))
		check(t, err)
		segment, err := os.OpenFile(segments[len(segments)-1], os.O_WRONLY, 0)
		check(t, err)
		check(t, errors.Join(unix.Fallocate(int(segment.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, 6<<20, 1<<20), segment.Close()))
		unix.Sync()
		free := disk.Fill(t, smalldisk.Blocks)

		var names []string
		write := func(ctx context.Context) error {
			object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "bulk-"}, BinaryData: map[string][]byte{"bulk": make([]byte, 200<<10)}}
			err := ns.Client().Create(ctx, object)
			if err == nil {
				names = append(names, object.Name)
			}
			return err
		}
		for write(t.Context()) == nil {
			continue
		}
		said := func(text string) {
			t.Helper()
			ns.Eventually("`up` to say: "+text, func(context.Context) error {
				if !strings.Contains(s.Process.Log(), text) {
					return errors.New(s.Process.Log())
				}
				return nil
			})
		}
		said("The disk that holds " + s.DataDir + " is full")
		free()
		said("Podstead has restarted")
		ns.Eventually("a write", write)
		for _, name := range names {
			check(t, ns.Get(t.Context(), name, &corev1.ConfigMap{}))
		}
	})
}
