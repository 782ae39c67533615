// Package moment has what package time lacks for comparing times.
package moment

import "time"

// Later is the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
