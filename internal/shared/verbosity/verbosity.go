// Package verbosity holds the limit on every program's -v.
package verbosity

import "fmt"

// Max stops short of the level at which client-go logs the bodies of requests, and with them Secrets.
const Max = 7

// ErrTooHigh refuses a level above Max.
var ErrTooHigh = fmt.Errorf("-v: give %d at most, as higher levels would log the content of Secrets", Max)
