package main

import (
	"slices"
	"testing"
)

// The mutants themselves take too long for every change, and would go stale unnoticed.
func TestEachMutantStillApplies(t *testing.T) {
	t.Chdir("../..")
	for _, m := range slices.Concat(mutants, ofReplication, ofBackups, ofParking) {
		if _, err := m.source(); err != nil {
			t.Error(err)
		}
	}
}
