// Command mutants shows that the simulation can fail. It breaks each of the operator's guards in turn, in a copy
// that `go test -overlay` compiles in the place of the source, and requires the matching invariant to be broken.
//
// Run it from the top of the checkout. Arguments, if any, name the mutants to try.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(names []string) error {
	chosen := slices.DeleteFunc(slices.Concat(mutants, ofReplication, ofBackups, ofParking), func(m mutant) bool { return len(names) > 0 && !slices.Contains(names, m.name) })
	if len(chosen) < len(names) {
		return fmt.Errorf("one of %v names no mutant", names)
	}
	// One that no longer applies should not take the others' minutes to find.
	var problems []error
	for _, m := range chosen {
		_, err := m.source()
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}

	dir, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, m := range chosen {
		verdict, err := m.try(dir)
		if err != nil {
			verdict, problems = "NOT CAUGHT", append(problems, fmt.Errorf("%s: %w", m.name, err))
		}
		fmt.Printf("%-22s %s\n", m.name, verdict)
	}
	return errors.Join(problems...)
}

func (m mutant) source() ([]byte, error) {
	text, err := os.ReadFile(m.file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.name, err)
	}
	if count := strings.Count(string(text), m.guard); count != 1 {
		return nil, fmt.Errorf("%s no longer applies: %s has %q %d times; point it at the guard as that is now", m.name, m.file, m.guard, count)
	}
	return []byte(strings.Replace(string(text), m.guard, m.broken, 1)), nil
}

// try returns the simulation's word on the lowest seed that fails. Some guards matter in under one seed
// in a thousand. A build that fails, or a panic, does not count.
func (m mutant) try(dir string) (string, error) {
	source, err := m.source()
	if err != nil {
		return "", err
	}
	mutated, overlay := filepath.Join(dir, "mutated.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{m.file: mutated}})
	if err := errors.Join(err, os.WriteFile(mutated, source, 0o600), os.WriteFile(overlay, replace, 0o600)); err != nil {
		return "", err
	}
	test := "Chaos"
	switch {
	case slices.Contains(ofReplication, m):
		test = "Replication"
	case slices.Contains(ofBackups, m):
		test = "Backups"
	case slices.Contains(ofParking, m):
		test = "Large"
	}
	output, err := exec.Command("go", "test", "-vet=off", "-count=1", "-timeout=30m", "-overlay="+overlay, "./test/simulation", "-run="+test, "-seeds=10000", "-invariant="+m.invariant).CombinedOutput()
	if verdict := regexp.MustCompile(`seed \d+ breaks ` + m.invariant + `: .*`).Find(output); verdict != nil {
		return string(verdict), nil
	}
	return "", errors.Join(fmt.Errorf("no seed breaks %s:\n%s", m.invariant, output), err)
}
