package helper

import (
	"errors"
	"os/exec"
	"strings"
	"syscall"
)

// ShellQuote returns a command that a POSIX shell splits into exactly these words.
func ShellQuote(words ...string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		if strings.ContainsRune(word, 0) {
			return "", errors.New("a command's argument cannot hold a NUL byte")
		}
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " "), nil
}

// Zone is a running zone, and the way into it.
type Zone struct {
	// Zlogin is the path of that program.
	Zlogin string
	Name   string
}

// Shell returns the arguments that make zlogin give a script to the zone's /sbin/sh. The
// script is one argument, since zlogin would join several with quotes of its own. Without -S
// it would go through su, or in an image without su be taken for a file's name.
func (z Zone) Shell(script string) []string { return []string{"-S", z.Name, script} }

// Detach keeps the node's environment, and the signals of its terminal, from a command.
func Detach(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL=C"}
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}
