// Package isolate runs tests in a private host, so that they can start pods and
// change networking as root without touching the machine.
//
// A private host has its own network (with no route out), mounts, processes,
// hostname, IPC, cgroup subtree, /run and temporary directory. Whatever is
// started or made in it ends with it. Private hosts can be nested.
package isolate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

const (
	// Hostname is the name of every private host.
	Hostname = "testhost"
	// Address is a private host's own address, which pods can reach.
	Address = "10.99.0.1"

	// ownerVar holds the name of the test that the host was made for, or wholePackage.
	ownerVar     = "PODSTEAD_TEST_HOST"
	wholePackage = "*"
)

// Inside reports whether this process runs in a private host.
func Inside() bool { return os.Getenv(ownerVar) != "" }

// Outside is this process's environment for a test binary that is to make a private host of its own.
func Outside() []string { return append(os.Environ(), ownerVar+"=") }

// Main runs all of a package's tests in one private host, and exits. Call it from TestMain.
func Main(m *testing.M) {
	if Inside() {
		os.Exit(m.Run())
	}
	if err := Available(); err != nil {
		if inCI() {
			fmt.Println("FAIL: CI skips no test:", err)
			os.Exit(1)
		}
		fmt.Println("SKIP:", err)
		os.Exit(0)
	}
	err := run(wholePackage, os.Args[1:], os.Stdout, os.Stderr)
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Println("FAIL:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Test runs body in a private host of its own, by starting the test binary again
// for this one test. Whatever the test does outside body therefore happens twice.
func Test(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	if strings.HasPrefix(os.Getenv(ownerVar)+"/", t.Name()+"/") {
		body(t)
		return
	}
	if err := Available(); err != nil {
		Skip(t, err.Error())
	}

	args := []string{"-test.v", "-test.run=" + exactly(t.Name())}
	if deadline, ok := t.Deadline(); ok {
		// The inner run must time out first: its stack traces are the useful ones.
		args = append(args, "-test.timeout="+(time.Until(deadline)*19/20).String())
	}
	var out bytes.Buffer
	err := run(t.Name(), args, &out, &out)
	// The bar keeps test2json from reading the inner run's lines as this run's.
	report := "| " + strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", "\n| ")
	switch {
	case err != nil:
		t.Fatalf("in a private host: %v\n%s", err, report)
	case strings.Contains(report, "--- SKIP: "+t.Name()+" "):
		Skip(t, report)
	case !strings.Contains(report, "--- PASS: "+t.Name()+" "):
		t.Fatalf("the test did not run in its private host:\n%s", report)
	default:
		t.Log("\n" + report)
	}
}

// Skip skips a test that this machine cannot run. In CI it fails the test instead.
func Skip(t testing.TB, why string) {
	t.Helper()
	if inCI() {
		t.Fatal("CI skips no test: " + why)
	}
	t.Skip(why)
}

// Need returns the path of a program, and skips the test if it is not installed.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Skip(t, program+" is not installed; `make test` installs it")
	}
	return path
}

func inCI() bool { return os.Getenv("CI") != "" }

// exactly returns the -test.run pattern that selects one test and its subtests.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}
