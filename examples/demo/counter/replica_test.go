package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited a minute for " + what)
		}
	}
}

// service finds each instance under its name on one server, and the leader under "leader".
type service struct {
	t      *testing.T
	routes *http.ServeMux
	url    string
}

func newService(t *testing.T) *service {
	s := &service{t: t, routes: http.NewServeMux()}
	server := httptest.NewServer(s.routes)
	t.Cleanup(server.Close)
	s.url = server.URL + "/"
	return s
}

func (s *service) route(name string, to *replica) {
	s.routes.Handle("/"+name+"/", http.StripPrefix("/"+name, to.handler()))
}

func (s *service) start(name, founder string) *replica {
	j, err := openJournal(filepath.Join(s.t.TempDir(), "journal"), name)
	check(s.t, err)
	r := &replica{journal: j, founder: founder, urlOf: func(instance string) string { return s.url + instance }, leaderURL: s.url + "leader"}
	s.route(name, r)
	var following sync.WaitGroup
	following.Go(func() { r.follow(s.t.Context()) })
	s.t.Cleanup(following.Wait)
	return r
}

func TestHandoversUnderWritesLoseNone(t *testing.T) {
	s := newService(t)
	all := []*replica{s.start("a", "a"), s.start("b", "a"), s.start("c", "a")}
	var acknowledged []string
	write := func() {
		for _, r := range all {
			name := strconv.Itoa(len(acknowledged))
			if _, err := r.add(visitLine, name); err == nil {
				acknowledged = append(acknowledged, name)
			} else if !errors.Is(err, errNotLeader) {
				t.Fatal(err)
			}
		}
	}
	for turn := range 6 {
		from, to := all[turn%3], all[(turn+1)%3]
		eventually(t, to.self+" to catch up", func() bool { write(); return from.leads() && to.caughtUp() })
		handed := make(chan error, 1)
		go func() { handed <- from.handOver(t.Context(), to.self) }()
		eventually(t, to.self+" to lead", func() bool { write(); return to.leads() })
		check(t, <-handed)
		check(t, from.handOver(t.Context(), to.self))
		if got := to.visitors(); from.leads() || !slices.Equal(got, acknowledged) {
			t.Fatalf("%s has %d of %d visits; whether %s still leads: %t", to.self, len(got), len(acknowledged), from.self, from.leads())
		}
	}
}

func TestALeaderDoesNotHandOverToAnInstanceThatIsDown(t *testing.T) {
	leader := newService(t).start("a", "a")
	eventually(t, "a to lead", leader.leads)
	if err := leader.handOver(t.Context(), "b"); err == nil || !leader.leads() {
		t.Errorf("the leader is %s, and the error %v", leader.state().leader, err)
	}
}

func TestARebuiltFounderCopiesTheLeader(t *testing.T) {
	s := newService(t)
	leader := s.start("b", "b")
	eventually(t, "b to lead", leader.leads)
	_, err := leader.add(visitLine, "kept")
	check(t, err)
	s.route("leader", leader)

	founder := s.start("a", "a")
	eventually(t, "a to catch up", founder.caughtUp)
	if got := founder.visitors(); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("it has %q", got)
	}
}

func TestARestartKeepsTheRoleAndDropsHalfALine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	check(t, os.WriteFile(path, []byte("leader a\nvisit one\nleader somebody"), 0o600))
	j, err := openJournal(path, "a")
	check(t, err)
	count, err := j.add(visitLine, "two")
	check(t, err)
	text, err := os.ReadFile(path)
	check(t, err)
	if count != 2 || string(text) != "leader a\nvisit one\nvisit two\n" {
		t.Errorf("it counts %d, and holds %q", count, text)
	}
}
