package supervise_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/internal/standalone/supervise"
)

func TestPartThatEndsUnaskedFailsTheGroup(t *testing.T) {
	for want, result := range map[string]error{
		"the store stopped: disk on fire":              errors.New("disk on fire"),
		"the store stopped: it returned without being": nil,
	} {
		group, ctx := supervise.New(t.Context())
		group.Start("store", func(context.Context) error { return result })
		<-ctx.Done()
		if got := context.Cause(ctx).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPartsStopLastFirstAndPastOneThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent, interrupt := context.WithCancel(t.Context())
		group, _ := supervise.New(parent)
		events := make(chan string, 10)
		for _, name := range []string{"store", "server", "client"} {
			group.Start(name, func(ctx context.Context) error {
				<-ctx.Done()
				events <- name + " asked"
				if name == "server" {
					<-t.Context().Done()
					return nil
				}
				time.Sleep(time.Second)
				events <- name + " stopped"
				return ctx.Err()
			})
		}
		interrupt()
		synctest.Wait()
		if len(events) > 0 {
			t.Fatalf("before Stop: %s", <-events)
		}
		if diff := cmp.Diff([]string{"server"}, group.Stop(time.Minute)); diff != "" {
			t.Errorf("stuck parts (-want +got):\n%s", diff)
		}
		var got []string
		for len(events) > 0 {
			got = append(got, <-events)
		}
		if diff := cmp.Diff([]string{"client asked", "client stopped", "server asked", "store asked", "store stopped"}, got); diff != "" {
			t.Errorf("events (-want +got):\n%s", diff)
		}
	})
}
