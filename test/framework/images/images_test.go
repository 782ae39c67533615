package images

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestALayerListsEachDirectoryOnceBeforeItsFiles(t *testing.T) {
	packed, err := Layer(t,
		File{Path: "/home/me/", Mode: 0o700, UID: 7},
		File{Path: "/home/me/bin/run", Content: "text", Mode: 0o755},
		File{Path: "/home/link", Link: "me"},
	).Uncompressed()
	check(t, err)
	var got []string
	for archive := tar.NewReader(packed); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, err)
		got = append(got, fmt.Sprint(header.FileInfo().Mode(), " ", header.Uid, " ", header.Name))
	}
	want := []string{
		"drwxr-xr-x 0 home/", "drwx------ 7 home/me/", "drwxr-xr-x 0 home/me/bin/", "-rwxr-xr-x 0 home/me/bin/run", "Lrwxrwxrwx 0 home/link",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
