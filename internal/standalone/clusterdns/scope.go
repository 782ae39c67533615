package clusterdns

import (
	"context"
	"fmt"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/coreos/go-systemd/v22/util"

	"github.com/podstead/podstead/internal/shared/scope"
	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

// leaveUnit moves a server to a scope of its own, if the host runs systemd.
// It is not the pods' scope, which may not exist yet, and whose memory they can use up.
func leaveUnit(ctx context.Context, pid int) error {
	if !util.IsRunningSystemd() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	return scope.Start(ctx, fmt.Sprintf("%s-%d.scope", dnsserver.Name, pid), pid, systemd.PropDescription("Podstead DNS"))
}
