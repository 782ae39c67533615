package clusterdns

import (
	"context"
	"fmt"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/coreos/go-systemd/v22/util"
	"github.com/godbus/dbus/v5"

	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

// leaveUnit moves a server to a scope of its own, if the host runs systemd, which kills all that is in a unit when that stops.
// The scope ends with the server. It is not the pods' scope, which may not exist yet, and whose memory they can use up.
func leaveUnit(ctx context.Context, pid int) error {
	if !util.IsRunningSystemd() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	conn, err := systemd.NewSystemdConnectionContext(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	name, result := fmt.Sprintf("%s-%d.scope", dnsserver.Name, pid), make(chan string, 1)
	if _, err := conn.StartTransientUnitContext(ctx, name, "fail", []systemd.Property{
		systemd.PropDescription("Podstead DNS"),
		systemd.PropPids(uint32(pid)),
		{Name: "CollectMode", Value: dbus.MakeVariant("inactive-or-failed")},
	}, result); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case outcome := <-result:
		if outcome != "done" {
			return fmt.Errorf("%s: %s", name, outcome)
		}
		return nil
	}
}
