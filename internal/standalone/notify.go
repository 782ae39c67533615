package standalone

import (
	"os"

	"github.com/coreos/go-systemd/v22/daemon"
)

// deferSystemdNotify returns the function that tells systemd, if it asked, that the service has started.
// Until then its socket is hidden from the API server, which would announce its own start as ours.
func deferSystemdNotify() (announce func() error, err error) {
	const variable = "NOTIFY_SOCKET"
	socket := os.Getenv(variable)
	return func() error {
		if err := os.Setenv(variable, socket); err != nil {
			return err
		}
		_, err := daemon.SdNotify(true, daemon.SdNotifyReady)
		return err
	}, os.Unsetenv(variable)
}
