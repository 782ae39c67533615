// Package faults mistreats a real standalone while it changes a Workload under traffic.
// It takes minutes, so it runs only for `make test-faults`.
package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

var ledgerProgram = cluster.Artifact{
	Variable: "PODSTEAD_LEDGER_BIN",
	File:     "bin/ledger",
	Go:       []string{"build", "-o", "bin/ledger", "./test/faults/testdata/ledger"},
}

func TestMain(m *testing.M) {
	if os.Getenv("PODSTEAD_FAULTS_SEED") == "" {
		fmt.Println("These tests run with `make test-faults`.")
		return
	}
	cluster.Main(m, ledgerProgram)
}

// setting reads a number that the Makefile passes. The environment, unlike flags, reaches a nested private host.
func setting(t *testing.T, name string) int {
	t.Helper()
	value, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return value
}

func seeded(t *testing.T) *rand.Rand {
	seed := setting(t, "PODSTEAD_FAULTS_SEED")
	t.Logf("SEED=%d", seed)
	return rand.New(rand.NewPCG(uint64(seed), 0))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
