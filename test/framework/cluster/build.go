package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/podstead/podstead/test/framework/isolate"
)

// Artifact is a file that the go command builds before the tests run.
type Artifact struct {
	// Variable, if set in the environment, names a ready file to use instead.
	Variable string
	// File is what the arguments in Go write. Both are relative to the root of the checkout.
	File string
	Go   []string
}

// program keeps a binary in bin/, where go build leaves it alone while it is current.
func program(variable, name, source string) Artifact {
	return Artifact{Variable: variable, File: "bin/" + name, Go: []string{"build", "-o", "bin/" + name, source}}
}

var (
	podsteadProgram = program("PODSTEAD_BIN", "podstead", "./cmd/podstead")
	operatorProgram = program("PODSTEAD_OPERATOR_BIN", "podstead-operator", "./cmd/podstead-operator")
	etcdProgram     = program("PODSTEAD_ETCD_BIN", "etcd", "go.etcd.io/etcd/server/v3")
)

// CLI is for Main, in a package that runs the podstead command against a stock cluster too.
var CLI = podsteadProgram

// Operator is for Main, in a package that runs cmd/podstead-operator itself.
var Operator = operatorProgram

// Main builds what the chosen kind of cluster needs and any further artifacts,
// runs the package's tests in a private host, and exits. Call it from TestMain.
func Main(m *testing.M, artifacts ...Artifact) {
	if IsStock() {
		artifacts = append(artifacts, operatorProgram, etcdProgram)
	} else {
		artifacts = append(artifacts, podsteadProgram)
	}
	// The build comes first because a private host cannot download modules.
	if !isolate.Inside() && isolate.Available() == nil {
		for _, artifact := range artifacts {
			if err := artifact.build(); err != nil {
				fmt.Printf("FAIL: building %s: %v\n", artifact.File, err)
				os.Exit(1)
			}
		}
	}
	isolate.Main(m)
}

// Binary returns the path of the podstead command under test.
func Binary(t testing.TB) string {
	t.Helper()
	return podsteadProgram.Path(t)
}

// SourceDir returns the root of the checkout.
func SourceDir(t testing.TB) string {
	t.Helper()
	dir, err := sourceDir()
	check(t, err)
	return dir
}

var sourceDir = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", cmp.Or(err, errors.New("the tests must run inside the checkout"))
})

func (a Artifact) build() error {
	if os.Getenv(a.Variable) != "" {
		return nil
	}
	root, err := sourceDir()
	if err != nil {
		return err
	}
	file := filepath.Join(root, a.File)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	// go test runs several packages at once.
	lock := flock.New(file + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	cmd := exec.Command("go", a.Go...)
	cmd.Dir, cmd.Env, cmd.Stderr = root, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	return os.Setenv(a.Variable, file)
}

// Path returns where the artifact is.
func (a Artifact) Path(t testing.TB) string {
	t.Helper()
	path := os.Getenv(a.Variable)
	if path == "" {
		t.Fatalf("%s was not built: call cluster.Main from TestMain, or set %s", a.File, a.Variable)
	}
	check(t, dependOnSource())
	return path
}

// dependOnSource stops go test from reusing a result after the product changed. The tests
// do not import the product, but a cached result also depends on each directory that they list.
var dependOnSource = sync.OnceValue(func() error {
	root, err := sourceDir()
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if path == filepath.Join(root, ".git") && entry.IsDir() || path == filepath.Join(root, "bin") {
			return fs.SkipDir
		}
		return err
	})
})
