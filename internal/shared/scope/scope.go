// Package scope puts processes in systemd scopes. They then outlive the unit that started them, whose stop kills all that is in it.
package scope

import (
	"context"
	"fmt"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/godbus/dbus/v5"
)

// Start moves a process to a new scope, which lasts for as long as it has a process.
func Start(ctx context.Context, name string, pid int, properties ...systemd.Property) error {
	properties = append([]systemd.Property{
		systemd.PropPids(uint32(pid)),
		{Name: "CollectMode", Value: dbus.MakeVariant("inactive-or-failed")},
	}, properties...)
	return await(ctx, name, func(conn *systemd.Conn, result chan<- string) (int, error) {
		return conn.StartTransientUnitContext(ctx, name, "replace", properties, result)
	})
}

// Stop ends a scope and its processes.
func Stop(ctx context.Context, name string) error {
	return await(ctx, name, func(conn *systemd.Conn, result chan<- string) (int, error) {
		return conn.StopUnitContext(ctx, name, "replace", result)
	})
}

func await(ctx context.Context, name string, job func(conn *systemd.Conn, result chan<- string) (int, error)) error {
	conn, err := systemd.NewSystemdConnectionContext(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	result := make(chan string, 1)
	if _, err := job(conn, result); err != nil {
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
