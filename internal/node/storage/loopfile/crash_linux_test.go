package loopfile

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"
)

// victimVar makes the test's program one that is to be killed, and names its disk.
const victimVar = "PODSTEAD_TEST_CHURN"

// churn makes, converts, grows and removes volumes for ever. The one named "volume" must keep its row.
func churn(disk string) {
	ctx, kept, short := context.Background(), filepath.Join(disk, "volume"), filepath.Join(disk, "short-lived")
	fmt.Println("started")
	for size := int64(16 * mib); ; size += mib {
		for _, step := range rand.Perm(3) {
			switch step {
			case 0:
				_, _, _ = Create(ctx, short, mib), Mount(ctx, short), Remove(short)
			case 1:
				_, _ = Grow(ctx, kept, size+rand.N[int64](300*mib)), Prepare(ctx, kept, size)
			case 2:
				_ = Prepare(ctx, filepath.Join(disk, "plain"), mib)
			}
		}
	}
}

func TestAKillAtAnyStepLosesAndLeaksNothing(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		disk := newDisk(t, "2G")
		plain, short := filepath.Join(disk, "plain"), filepath.Join(disk, "short-lived")
		for range 12 {
			kept := newVolume(t, disk, size)
			check(t, errors.Join(os.Mkdir(plain, 0o755), os.WriteFile(filepath.Join(plain, "row"), []byte("kept"), 0o600)))
			victim := exec.Command("/proc/self/exe")
			victim.Env, victim.SysProcAttr = append(os.Environ(), victimVar+"="+disk), &unix.SysProcAttr{Setpgid: true}
			out, err := victim.StdoutPipe()
			check(t, errors.Join(err, victim.Start()))
			_, err = out.Read(make([]byte, 1))
			check(t, err)
			time.Sleep(rand.N(150 * time.Millisecond))
			// Its programs die with it, as under systemd.
			check(t, unix.Kill(-victim.Process.Pid, unix.SIGKILL))
			_ = victim.Wait()
			check(t, wait.PollUntilContextTimeout(t.Context(), time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
				return unix.Kill(-victim.Process.Pid, 0) != nil, nil
			}))

			check(t, errors.Join(Prepare(t.Context(), kept, size), Prepare(t.Context(), plain, mib), Remove(short)))
			growAnyhow(t, kept, size+400*mib)
			wantRow(t, kept)
			wantRow(t, plain)
			wantRoom(t, kept, size+400*mib)
			check(t, UnmountAll(disk))
			if size < xfsFrom {
				wantSound(t, filepath.Join(kept, FileName))
			} else {
				command(t, "xfs_repair", "-n", "-f", filepath.Join(kept, FileName))
			}
			check(t, errors.Join(Remove(kept), Remove(plain)))
			if left := names(t, disk); left != "lost+found" {
				t.Fatalf("the disk still holds %s", left)
			}
		}
	})
}

// wantSound expects e2fsck to miss nothing but lost+found.
func wantSound(t *testing.T, file string) {
	t.Helper()
	out, _ := exec.Command("e2fsck", "-fn", file).CombinedOutput()
	if !strings.Contains(string(out), "Pass 5") || strings.Count(string(out), "? no") != strings.Count(string(out), "lost+found not found") {
		t.Errorf("e2fsck says: %s", out)
	}
}

// shutDown stops a filesystem as a power cut would: it writes nothing more, not even its journal.
func shutDown(t *testing.T, dir string) {
	const shutdown, noLogFlush = 0x8004587d, 2
	root, err := os.Open(dir)
	check(t, err)
	check(t, errors.Join(ioctl(root, shutdown, new(uint32(noLogFlush))), root.Close()))
}

func TestWhatWasSyncedSurvivesAPowerCut(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		disk := newDisk(t, "1G")
		dir := newVolume(t, disk, size)
		if err := Grow(t.Context(), dir, 2*size); !errors.Is(err, ErrGrowsAtNextMount) {
			check(t, err)
		}
		// Each row goes to space that is new to the disk too, and so is lost unless the disk's own journal is committed.
		var rows []string
		for i := range 50 {
			rows = append(rows, strings.Repeat(fmt.Sprint(i), 50000))
			file, err := os.Create(filepath.Join(dir, fmt.Sprint(i)))
			check(t, err)
			_, err = file.WriteString(rows[i])
			check(t, errors.Join(err, file.Sync(), file.Close()))
		}
		check(t, os.WriteFile(filepath.Join(dir, "unsynced"), []byte("lost"), 0o600))
		shutDown(t, disk)
		rebooted := disk + " after"
		command(t, "cp", "--sparse=always", disk+".img", rebooted+".img")
		check(t, unix.Unmount(dir, 0))
		mountDisk(t, rebooted)

		dir = filepath.Join(rebooted, "volume")
		check(t, Grow(t.Context(), dir, 2*size))
		for i, want := range rows {
			if got, err := os.ReadFile(filepath.Join(dir, fmt.Sprint(i))); string(got) != want {
				t.Fatalf("row %d is lost (%v)", i, err)
			}
		}
		if got, _ := os.ReadFile(filepath.Join(dir, "unsynced")); string(got) == "lost" {
			t.Error("even what was not synced is there, so the power was not cut")
		}
		if total := int64(statfs(t, dir).Blocks) * blockSize; total < 2*size {
			t.Errorf("it has %d bytes", total)
		}
	})
}

func TestAFilesystemThatHasFailedRecoversForTheNextPod(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		dir := newVolume(t, newDisk(t, "600M"), size)
		check(t, syncFilesystem(dir))
		shutDown(t, dir)
		check(t, Prepare(t.Context(), dir, size))
		wantRow(t, dir)
		wantRoom(t, dir, size)
	})
}
