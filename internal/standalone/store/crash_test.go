package store_test

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.uber.org/zap"

	"github.com/podstead/podstead/internal/standalone/store"
	"github.com/podstead/podstead/test/framework/isolate"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

const (
	// writerVar makes the test binary a process that writes to a store until it is killed.
	writerVar = "PODSTEAD_TEST_WRITER"
	counters  = 4
)

// An engine is what such a process runs.
type engine string

const (
	ours engine = "ours"
	// stock has etcd's defaults, and previous has the settings of release 0.1.0 but snapshots sooner.
	stock    engine = "stock"
	previous engine = "previous"
)

func TestMain(m *testing.M) {
	if kind := os.Getenv(writerVar); kind != "" {
		seed, _ := strconv.ParseUint(os.Args[2], 10, 64)
		writeForever(engine(kind), os.Args[1], seed)
	}
	os.Exit(m.Run())
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (e engine) start(dir string) *clientv3.Client {
	if e == ours {
		s := must(store.Open(context.Background(), store.Config{
			Dir: filepath.Join(dir, "etcd"), SocketDir: filepath.Join(dir, "run"), QuotaBytes: 1 << 30, Logger: zap.NewNop(),
		}))
		go func() { panic(s.Run(context.Background())) }()
		return must(clientv3.New(clientv3.Config{Endpoints: []string{s.Endpoint}, Logger: zap.NewNop()}))
	}
	wal.SegmentSizeBytes = 64_000_000
	config := embed.NewConfig()
	config.Dir, config.LogLevel = filepath.Join(dir, "etcd"), "error"
	config.ListenPeerUrls, config.ListenClientUrls = nil, []url.URL{}
	if e == previous {
		config.TickMs, config.ElectionMs = 50, 250
		config.SnapshotCount, config.SnapshotCatchUpEntries, config.MaxSnapFiles, config.MaxWalFiles = 50, 100, 2, 2
	}
	etcd := must(embed.StartEtcd(config))
	<-etcd.Server.ReadyNotify()
	return v3client.New(etcd.Server)
}

// writeForever prints each counter as it finds it, and again after each write. A counter is both in its
// key's value and the key's version, which differ if any one write was lost or repeated.
func writeForever(e engine, dir string, seed uint64) {
	ctx, client := context.Background(), e.start(dir)
	var found [counters]int64
	key := func(i int) string { return fmt.Sprint("/registry/leases/", i) }
	for i := range found {
		for _, kv := range must(client.Get(ctx, key(i))).Kvs {
			if found[i] = kv.Version; !strings.HasPrefix(string(kv.Value), fmt.Sprint(kv.Version, " ")) {
				panic(fmt.Sprintf("version %d of %s holds %.12q", kv.Version, kv.Key, kv.Value))
			}
		}
		fmt.Println(i, found[i], 0)
	}
	for i, count := range found {
		go func() {
			for random := rand.New(rand.NewPCG(seed, uint64(i))); ; {
				size := random.IntN(200 << 10)
				if i == 0 && random.IntN(8) == 0 {
					size = 1_500_000
				}
				count++
				put := must(client.Put(ctx, key(i), fmt.Sprint(count, " ", strings.Repeat("x", size))))
				fmt.Println(i, count, size)
				if i == 0 && count%4 == 0 {
					_, _ = client.Compact(ctx, put.Header.Revision) // The store may have got there first.
				}
			}
		}()
	}
	select {}
}

// A history is what a series of processes have acknowledged.
type history struct {
	dir          string
	random       *rand.Rand
	acknowledged [counters]int64
}

func newHistory(t *testing.T, dir string) *history {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("SEED"), "1"), 10, 64)
	check(t, err)
	t.Logf("SEED=%d", seed)
	return &history{dir: dir, random: rand.New(rand.NewPCG(seed, 0))}
}

func (h *history) segments() []string {
	paths, _ := filepath.Glob(filepath.Join(h.dir, "etcd/member/wal/*.wal"))
	return paths
}

// run checks that a new process finds all that was acknowledged. It lets it write so many bytes,
// and kills it when moment returns.
func (h *history) run(t *testing.T, e engine, bytes int, moment func()) {
	t.Helper()
	ctx, kill := context.WithTimeout(t.Context(), 3*time.Minute)
	defer kill()
	var complaints strings.Builder
	process := exec.CommandContext(ctx, must(os.Executable()), h.dir, fmt.Sprint(h.random.Uint64()))
	process.Env, process.Stderr = append(os.Environ(), writerVar+"="+string(e)), &complaints
	lines := bufio.NewScanner(must(process.StdoutPipe()))
	check(t, process.Start())
	killing := false
	for lines.Scan() {
		var i, count, size int64
		must(fmt.Sscan(lines.Text(), &i, &count, &size))
		if count < h.acknowledged[i] {
			t.Errorf("%s: counter %d is at %d, and %d was acknowledged", e, i, count, h.acknowledged[i])
		}
		h.acknowledged[i] = count
		if bytes -= int(size); bytes < 0 && !killing {
			killing = true
			go func() { moment(); kill() }()
		}
	}
	if err := process.Wait(); !killing || process.ProcessState.Exited() {
		t.Fatalf("%s ended by itself: %v\n%s", e, err, &complaints)
	}
}

// duringACut returns a moment shortly after a new segment appears, while the old one is being done away with.
func (h *history) duringACut() func() {
	delay := time.Duration(h.random.Int64N(int64(20 * time.Millisecond)))
	return func() {
		for giveUp := time.Now().Add(5 * time.Second); len(h.segments()) < 2 && time.Now().Before(giveUp); {
			time.Sleep(200 * time.Microsecond)
		}
		time.Sleep(delay)
	}
}

func atOnce() {}

func TestCrashesAndPowerCutsLoseNoWrite(t *testing.T) {
	// On the smaller disk segments are reused, and padded at each start.
	for name, mebibytes := range map[string]int{"with room": 400, "nearly full": 150} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			isolate.Test(t, func(t *testing.T) {
				disk := smalldisk.Mount(t, filepath.Join(t.TempDir(), "disk"), mebibytes)
				h := newHistory(t, disk.Dir)
				for round := range 9 {
					moment := h.duringACut()
					if round%3 == 2 {
						moment = atOnce
					}
					if h.run(t, ours, h.random.IntN(8<<20), moment); round%2 == 0 {
						disk.CutPower(t)
					}
				}
				if store.HasRoom(disk.Dir) != (name == "with room") {
					t.Error("the disk has the wrong size for this case")
				}
				// A stock etcd needs more room than that.
				h.dir = t.TempDir()
				must(exec.Command("cp", "-a", filepath.Join(disk.Dir, "etcd"), h.dir).Output())
				h.run(t, stock, 0, atOnce)
				h.run(t, ours, 0, atOnce)
			})
		})
	}
}

func TestTheLargeSegmentsOfAKilledEtcdAreTakenOver(t *testing.T) {
	t.Parallel()
	h := newHistory(t, t.TempDir())
	h.run(t, previous, 75<<20, atOnce)
	if len(h.segments()) < 2 {
		t.Fatalf("etcd left only %v", h.segments())
	}
	h.run(t, ours, 0, h.duringACut())
	client, stop := open(t, h.dir, 1<<30)
	must(client.Put(t.Context(), "key", value))
	stop()
	if left := h.segments(); len(left) != 1 || must(os.Stat(left[0])).Size() > 9<<20 {
		t.Errorf("the log is still in %v", left)
	}
	h.run(t, previous, 0, atOnce)
}
