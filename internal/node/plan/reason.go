package plan

import (
	"errors"
)

// WithReason gives a step's error the reason that a user should see in the status.
func WithReason(reason string, err error) error { return reasonError{reason, err} }

// ReasonOf returns the reason that WithReason gave err, if it did.
func ReasonOf(err error) (reason string, ok bool) {
	failure, ok := errors.AsType[reasonError](err)
	return failure.reason, ok
}

type reasonError struct {
	reason string
	error
}
