package store

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// use has a store open for the length of body.
func use(t *testing.T, dir string, logger *zap.Logger, body func(*Store)) {
	t.Helper()
	s, err := Open(t.Context(), Config{Dir: dir, SocketDir: t.TempDir(), QuotaBytes: 1 << 30, Logger: logger})
	succeed(t, err)
	defer func() { succeed(t, s.close()) }()
	body(s)
}

func TestWritesThatAreReplayedAfterACrashCountAsSpent(t *testing.T) {
	t.Parallel()
	running, crashed := t.TempDir(), t.TempDir()
	use(t, running, zap.NewNop(), func(s *Store) {
		succeed(t, s.put(t.Context(), map[string][]byte{"key": make([]byte, batchBytes)}))
		succeed(t, os.CopyFS(filepath.Join(crashed, "member"), os.DirFS(filepath.Join(running, "member"))))
	})
	use(t, crashed, zap.NewNop(), func(s *Store) {
		if inUse := s.etcd.Server.Backend().SizeInUse(); inUse < batchBytes {
			t.Errorf("the budget allows for a database of %d bytes, which holds %d", inUse, batchBytes)
		}
	})
}

func TestTheElectionWaitsForTheReplay(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	use(t, dir, zap.NewNop(), func(s *Store) {
		for range 250 {
			succeed(t, s.logNothing(t.Context(), 0))
		}
	})
	// This holds up raft as a busy machine would, while etcd replays the entries and drops them.
	// An election that is called meanwhile then ends the process every other time.
	core := zapcore.NewCore(zapcore.NewJSONEncoder(zapcore.EncoderConfig{}), zapcore.AddSync(io.Discard), zap.InfoLevel)
	slow := zap.New(core, zap.Hooks(func(entry zapcore.Entry) error {
		if entry.LoggerName == "raft" && strings.Contains(entry.Message, "configuration") {
			time.Sleep(20 * time.Millisecond)
		}
		return nil
	}))
	for range 8 {
		use(t, dir, slow, func(s *Store) { succeed(t, s.logNothing(t.Context(), 0)) })
	}
}
