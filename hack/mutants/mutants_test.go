package main

import "testing"

// The mutants themselves take too long for every change, and would go stale unnoticed.
func TestEachMutantStillApplies(t *testing.T) {
	t.Chdir("../..")
	for _, m := range mutants {
		if _, err := m.source(); err != nil {
			t.Error(err)
		}
	}
}
