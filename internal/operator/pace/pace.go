// Package pace holds the timing that all controllers share.
package pace

import "time"

// MaxWait bounds every timer, because timers stand still while a machine sleeps.
const MaxWait = time.Minute
