package datadir

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/google/shlex"
)

const (
	// Variable names the data directory in the environment.
	Variable = "PODSTEAD_DATA_DIR"
	// ServiceFile is the EnvironmentFile of podstead.service.
	ServiceFile = "/etc/default/podstead"

	flagsVariable = "PODSTEAD_FLAGS"
)

// Locate returns the data directory of a command that has no --data-dir: the one that the environment names,
// else the one that the service uses.
func Locate() string {
	return cmp.Or(chosenBy(os.Getenv), serviceDir(), Default)
}

// serviceDir is read once, as each command's flag asks for it.
var serviceDir = sync.OnceValue(func() string {
	// Whoever may not read the file may not use the service's directory either.
	content, _ := os.ReadFile(ServiceFile)
	return ofService(string(content))
})

// ofService returns the directory that the content of ServiceFile chooses, if any.
func ofService(content string) string {
	variables := parseEnvironmentFile(content)
	dir := chosenBy(func(name string) string { return variables[name] })
	if dir != "" && !strings.HasPrefix(dir, "/") {
		return "/" + dir // That is the service's working directory.
	}
	return dir
}

// chosenBy returns the directory that `podstead up $PODSTEAD_FLAGS` is given in an environment, if any.
func chosenBy(getenv func(string) string) string {
	dir := getenv(Variable)
	// If a quote is left open, this still has the arguments before it.
	args, _ := shlex.Split(getenv(flagsVariable))
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, "--data-dir="); ok {
			dir = value
		} else if i > 0 && args[i-1] == "--data-dir" {
			dir = arg
		}
	}
	return dir
}

// The syntax is that of systemd.exec(5). Parsers of .env files expand $, and fail on lines that systemd skips.
var (
	assignment   = regexp.MustCompile(`(?ms)^[ \t]*(\w+)[ \t]*=[ \t]*(?:'([^']*)'|"((?:[^"\\]|\\.)*)"|((?:[^\n\\]|\\.)*))`)
	quotedEscape = regexp.MustCompile("\\\\(?:\n|([\"\\\\`$]))")
	bareEscape   = regexp.MustCompile(`\\(?:\n|(.))`)
)

func parseEnvironmentFile(content string) map[string]string {
	variables := map[string]string{}
	for _, match := range assignment.FindAllStringSubmatch(content, -1) {
		name, single, double, bare := match[1], match[2], match[3], match[4]
		variables[name] = single + quotedEscape.ReplaceAllString(double, "$1") + bareEscape.ReplaceAllString(strings.TrimSpace(bare), "$1")
	}
	return variables
}
