package plan

import (
	"errors"
	"fmt"
)

// WithReason gives a step's error the reason that a user should see in the status.
func WithReason(reason string, err error) error { return reasonError{reason: reason, error: err} }

// ReasonOf returns the reason that WithReason gave err, if it did.
func ReasonOf(err error) (reason string, ok bool) {
	failure, ok := errors.AsType[reasonError](err)
	return failure.reason, ok
}

// OfImageVolume says that err, which keeps its reason, concerns a volume's image and not the container's own.
func OfImageVolume(volume, ref string, err error) error {
	reason, _ := ReasonOf(err)
	return reasonError{reason: reason, volumeImage: ref, error: fmt.Errorf("volume %q: %w", volume, err)}
}

// VolumeImageOf returns the reference that OfImageVolume gave err, if it did.
func VolumeImageOf(err error) string {
	failure, _ := errors.AsType[reasonError](err)
	return failure.volumeImage
}

type reasonError struct {
	reason, volumeImage string
	error
}
