//go:build linux

package fakezones

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// State is what the programs keep between calls.
type State struct {
	Link  string
	VNICs []string
	// Datasets gives each one's mountpoint.
	Datasets map[string]string
	Zones    map[string]*Zone
	LastID   int
	// Calls holds every command line so far.
	Calls   [][]string
	Fault   Fault
	FaultAt int
}

// Zone is a configured zone.
type Zone struct {
	Config
	State string
	// ID and the host's PID of its init are set while it runs.
	ID, PID int
}

// Fault is a way for a call to go wrong.
type Fault int

const (
	// None lets every call through.
	None Fault = iota
	// Before fails the call without doing its work.
	Before
	// After fails the call once it has done its work.
	After
	// Killed ends the call by a signal, before its work. For zlogin, the signal is its child's.
	Killed
)

var errInjected = errors.New("injected fault")

func run(dir, name string, args []string) error {
	var fault Fault
	var inside func() error
	err := withState(dir, func(s *State) (err error) {
		if len(s.Calls) == s.FaultAt {
			fault = s.Fault
		}
		s.Calls = append(s.Calls, append([]string{name}, args...))
		switch {
		case fault == Before || fault == Killed:
			return nil
		case name == "zlogin":
			// A session must not keep the other programs waiting.
			inside, err = zlogin(s, args)
			return err
		}
		return programs[name](s, args)
	})
	if inside != nil && err == nil {
		err = inside()
	}
	switch {
	case fault == None:
		return err
	case fault == Killed && name == "zlogin":
		return nil
	case fault == Killed:
		return syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
	return errInjected
}

// withState keeps what work has changed even if it fails.
func withState(dir string, work func(*State) error) error {
	lock, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(dir, "state.json"))
	if err != nil {
		return err
	}
	var s State
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	return errors.Join(work(&s), writeState(dir, &s))
}

func writeState(dir string, s *State) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "state.json"), data, 0o600)
}

// match compares arguments with a pattern, and returns those that stand where it has an empty string.
func match(args []string, pattern ...string) (values []string, ok bool) {
	if len(args) != len(pattern) {
		return nil, false
	}
	for i, want := range pattern {
		if want == "" {
			values = append(values, args[i])
		} else if args[i] != want {
			return nil, false
		}
	}
	return values, true
}
