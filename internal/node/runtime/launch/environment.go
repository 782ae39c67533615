package launch

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/podstead/podstead/internal/node/runtime"
)

const defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// Environment returns the container's variables over the defaults, each name once.
func Environment(spec runtime.ContainerSpec, user User, hostname string) ([]string, error) {
	defaults := []string{"PATH=" + defaultPath, "HOSTNAME=" + hostname, "HOME=" + cmp.Or(user.Home, "/")}
	if spec.Container.TTY {
		defaults = append(defaults, "TERM=xterm")
	}
	var env []string
	position := map[string]int{}
	for _, entry := range append(defaults, spec.Env...) {
		name, _, hasValue := strings.Cut(entry, "=")
		// A runtime's own error could quote the value.
		if name == "" || !hasValue || strings.ContainsRune(entry, 0) {
			return nil, fmt.Errorf("environment variable %q needs a name and a value, without NUL bytes", name)
		}
		if i, seen := position[name]; seen {
			env[i] = entry
		} else {
			position[name], env = len(env), append(env, entry)
		}
	}
	return env, nil
}
