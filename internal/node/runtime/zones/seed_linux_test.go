package zones

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

// archiveOf writes entries such as "file", "link -> target", "hard = target" and "device!". A file holds its own name.
func archiveOf(entries ...string) func(io.Writer) error {
	return func(w io.Writer) (err error) {
		out := tar.NewWriter(w)
		for _, entry := range entries {
			header, content := &tar.Header{Typeflag: tar.TypeReg, Name: entry, Size: int64(len(entry)), Uname: "bin"}, entry
			if words := strings.Fields(entry); len(words) == 3 {
				header, content = &tar.Header{Typeflag: map[string]byte{"->": tar.TypeSymlink, "=": tar.TypeLink}[words[1]], Name: words[0], Linkname: words[2]}, ""
			} else if strings.HasSuffix(entry, "!") {
				header, content = &tar.Header{Typeflag: tar.TypeChar, Name: entry}, ""
			}
			err = errors.Join(err, out.WriteHeader(header))
			_, _ = io.WriteString(out, content)
		}
		return errors.Join(err, out.Close())
	}
}

func TestNoNameInTheSeedLeadsThroughALink(t *testing.T) {
	var out bytes.Buffer
	s, err := newSeed(&out)
	rt.Must(t, err)
	rt.Must(t, s.addImage(archiveOf("early = etc/passwd", "../up", "etc -> /private", "etc/passwd", "disk!", ".podstead/bin/x", "again = etc", "again/copy = ../up")))
	rt.Must(t, s.out.Close())
	var got []string
	for in := tar.NewReader(&out); ; {
		header, err := in.Next()
		if err != nil {
			break
		}
		got = append(got, strings.TrimSpace(header.Name+" "+header.Linkname+header.Uname))
	}
	rt.Equal(t, "entries", strings.Join(got, ", "),
		"./, ./up, ./etc /private, ./private, ./private/passwd, ./early ./private/passwd, ./again /private, ./private/copy ./up")
	passwd, err := s.account("/etc/passwd")
	rt.Must(t, err)
	rt.Equal(t, "passwd", string(passwd), "etc/passwd")
}

func TestBrokenImagesAreRefused(t *testing.T) {
	for want, archive := range map[string]func(io.Writer) error{
		"twice":          archiveOf("a -> /etc/shadow", "a"),
		"the image lack": archiveOf("a = nothing"),
		"too many":       archiveOf("a -> a", "a/b"),
		"disk is gone":   func(w io.Writer) error { return errors.Join(archiveOf("a")(w), errors.New("disk is gone")) },
	} {
		s, err := newSeed(io.Discard)
		rt.Must(t, err)
		wantError(t, s.addImage(archive), want)
	}
}
