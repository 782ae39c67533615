//go:build linux

package runc

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// checkText refuses a command or variables that runc would alter. It passes them on as JSON,
// for exec too, and that replaces each byte that is not UTF-8. Values stay out of the error.
func checkText(argv, env []string) error {
	// Variables come first: one that was expanded into an argument is the thing to fix.
	for _, entry := range env {
		if !utf8.ValidString(entry) {
			name, _, _ := strings.Cut(entry, "=")
			return fmt.Errorf("the value of variable %s is not UTF-8, and runc would alter it; mount it as a file instead", name)
		}
	}
	for i, arg := range argv {
		if !utf8.ValidString(arg) {
			return fmt.Errorf("argument %d of the command is not UTF-8, and runc would alter it; pass it in a file or on standard input instead", i)
		}
	}
	return nil
}
