// Package imageinfo is what the image commands and the node's image store have in common.
package imageinfo

import "time"

// ShortID is how many hexadecimal digits of an ID are shown, and the fewest that stand for one.
const ShortID = 12

// Image is one name of a stored image. Its JSON is that of `podstead image list -o json`.
type Image struct {
	// Name is REPOSITORY:TAG, or REPOSITORY@DIGEST if no tag leads to it.
	Name   string `json:"name"`
	Digest string `json:"digest"`
	ID     string `json:"id"`
	// SizeBytes is the disk that its layers take, those that other images share included.
	SizeBytes int64     `json:"sizeBytes"`
	Imported  bool      `json:"imported"`
	LastUsed  time.Time `json:"lastUsed"`
	// Pods are NAMESPACE/NAME.
	Pods []string `json:"pods"`
}

// Removal asks for an image to be removed.
type Removal struct {
	// Name may also be an ID, which stands for all the names of that image.
	Name string
	// Force allows for an imported image, and never for one in use.
	Force bool
	// Waiting, if set, is called if pulls, imports or starts hold the removal up for long.
	Waiting func()
}

// Removed lists the names that a Removal took, and those that still keep the image on the disk.
type Removed struct{ Names, Remaining []string }
