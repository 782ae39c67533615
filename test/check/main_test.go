// Package check_test holds what `podstead check` says to what a real cluster does.
package check_test

import (
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }
