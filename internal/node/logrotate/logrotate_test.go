package logrotate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/node/runtime"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

type justExited struct{ Runtime }

func (justExited) ReopenLog(context.Context, string) error { return runtime.ErrNotRunning }

func TestALogStaysReadableIfItsContainerExitsDuringRotation(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	check(t, os.WriteFile(log, nil, 0o600), os.Truncate(log, MaxSize+1))
	if _, err := rotate(t.Context(), justExited{}, runtime.Container{LogPath: log}); !errors.Is(err, runtime.ErrNotRunning) {
		t.Errorf("got the error %v", err)
	}
	if info, err := os.Stat(log); err != nil || info.Size() != MaxSize+1 {
		t.Errorf("the log is not in its place: %v", err)
	}
}

func record(second int, tag, text string) string {
	return fmt.Sprintf("2026-01-01T00:00:%02d.5Z stdout %s %s\n", second, tag, text)
}

func add(path string, records ...string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(strings.Join(records, ""))
	return errors.Join(err, f.Close())
}

func expect(t *testing.T, log string, options ReadOptions, want string) {
	t.Helper()
	var got strings.Builder
	check(t, Read(t.Context(), log, options, &got))
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func TestEveryOptionSpansTheFiles(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	check(t,
		add(previous(log), "cut by a full disk\n", record(1, "F", "one"), record(2, "P", "t")),
		add(log, strings.Repeat("\x00", 3*bufferSize/2), record(2, "F", "wo"), record(3, "F", "")),
		add(Next(log), record(4, "F", "four\r"), "2026-01-01T00:00:05Z stdout F half"))
	for want, options := range map[string]ReadOptions{
		"one\ntwo\n\nfour\r\n": {TailLines: new(int64(100))},
		"one\ntwo\n\nfour\n":   {Terminal: true},
		"two\n\nfour\r\n":      {TailLines: new(int64(4))},
		"four\r\n":             {TailLines: new(int64(1))},
		"":                     {TailLines: new(int64(0))},
		"one\ntw":              {LimitBytes: new(int64(6))},
		"\nfour\r\n":           {Since: time.Date(2026, 1, 1, 0, 0, 3, 0, time.UTC)},
		"2026-01-01T00:00:01.500000000Z one\n2026-01-01T00:00:02.500000000Z two\n": {Timestamps: true, LimitBytes: new(int64(70))},
	} {
		expect(t, log, options, want)
	}
}

func TestAFollowerGetsTheEndOfEachFile(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	var want string
	pass := 0
	options := ReadOptions{Follow: func() bool {
		pass++
		last, first := fmt.Sprint("last ", pass), fmt.Sprint("first ", pass+1)
		check(t, add(log, record(0, "F", last)), add(Next(log), record(0, "F", first)))
		want += last + "\n" + first + "\n"
		return pass < 4
	}}
	var got strings.Builder
	check(t, Read(t.Context(), log, options, &got))
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func TestAShiftThatWasCutShortLosesAndRepeatsNothing(t *testing.T) {
	for steps := range 3 {
		log := filepath.Join(t.TempDir(), "log")
		check(t, add(log, record(0, "F", "old")), add(Next(log), record(0, "F", "new")))
		if steps > 0 {
			check(t, os.Rename(log, previous(log)))
		}
		if steps > 1 {
			check(t, os.Link(Next(log), log))
		}
		expect(t, log, ReadOptions{}, "old\nnew\n")
		_, err := shift(log)
		check(t, err, add(Next(log), record(0, "F", "newer")))
		expect(t, log, ReadOptions{}, "old\nnew\nnewer\n")
	}
}
