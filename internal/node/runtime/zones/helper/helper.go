// Package helper holds the processes that the zones runtime leaves beside its pods, and the
// ways to talk to them. Each is the node's own program, started under another name:
//
//   - A zone's init, which does nothing.
//   - A launcher, which zlogin starts in the zone for each command. It takes the command over
//     its standard input, so that no shell parses it and no list of processes shows its
//     environment. It reports the exit itself, because zlogin's status cannot be believed.
//   - A monitor, in the global zone for each container. It holds that container's zlogin,
//     writes its log and its exit, and outlives the node.
//
// The package imports little, so that a helper starts before the rest of the program is
// initialised and costs its zone little memory.
package helper

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// Home is the directory that the runtime keeps for itself in each zone.
	Home = "/.podstead"
	// Path is where a zone sees the program.
	Path = Home + "/bin/podstead-helper"

	launchArgument = "launch"
	monitorName    = "podstead-zone-monitor"
)

func init() {
	var err error
	switch args := os.Args; {
	case len(args) == 1 && args[0] == monitorName:
		err = runMonitor()
	case len(args) == 2 && args[0] == Path && args[1] == launchArgument:
		err = runLauncher()
	case len(args) > 0 && args[0] == Path:
		runInit()
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// runInit keeps a zone up. With SIGCHLD ignored, the kernel reaps the orphans.
func runInit() {
	signal.Ignore(syscall.SIGCHLD, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	for {
		time.Sleep(24 * time.Hour)
	}
}

// catchSIGPIPE makes a write to a closed standard output an error instead of the end. Unlike
// an ignored signal, a caught one is not handed down to children.
func catchSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
