package image

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/containerd/containerd/v2/pkg/archive/compression"
	"github.com/opencontainers/go-digest"
)

const maxLinkHops = 8

var errNotAnArchive = errors.New("not an image archive: make one with `docker save -o FILE NAME:TAG` or `skopeo copy SOURCE oci-archive:FILE:NAME:TAG`")

// spooledArchive gives random access to an archive that may have been compressed
// or piped. Members' names are only ever map keys, never paths on this machine.
type spooledArchive struct {
	spool   *os.File
	members map[string]member
}

type member struct {
	offset, size int64
	// link is the member that this one stands for. Docker saves a repeated layer so.
	link string
}

func spoolArchive(ctx context.Context, r io.Reader, spool *os.File) (*spooledArchive, error) {
	plain, err := compression.DecompressStream(r)
	if err != nil {
		return nil, err
	}
	defer func() { _ = plain.Close() }()

	a := &spooledArchive{spool: spool, members: map[string]member{}}
	entries := tar.NewReader(plain)
	for offset, first := int64(0), true; ctx.Err() == nil; first = false {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return a, nil
		case err != nil && first:
			return nil, errNotAnArchive
		case err != nil:
			return nil, fmt.Errorf("the archive is damaged or cut short: %w", err)
		}
		name := path.Join("/", header.Name)
		switch header.Typeflag {
		case tar.TypeSymlink:
			a.members[name] = member{link: path.Join(path.Dir(name), header.Linkname)}
		case tar.TypeLink:
			a.members[name] = member{link: path.Join("/", header.Linkname)}
		case tar.TypeReg:
			size, err := io.Copy(spool, entries)
			if errors.Is(err, io.ErrUnexpectedEOF) {
				return nil, fmt.Errorf("the archive is cut short in %q", header.Name)
			}
			if err != nil {
				return nil, fmt.Errorf("copying %q: %w", header.Name, err)
			}
			a.members[name] = member{offset: offset, size: size}
			offset += size
		}
	}
	return nil, ctx.Err()
}

func (a *spooledArchive) opener(name string) opener {
	return func() (io.ReadCloser, error) {
		m, ok := a.members[path.Join("/", name)]
		for hops := 0; m.link != "" && hops < maxLinkHops; hops++ {
			m, ok = a.members[m.link]
		}
		if !ok || m.link != "" {
			return nil, fmt.Errorf("the archive lacks %q: %w", name, fs.ErrNotExist)
		}
		return io.NopCloser(io.NewSectionReader(a.spool, m.offset, m.size)), nil
	}
}

func (a *spooledArchive) openBlob(d digest.Digest) (io.ReadCloser, error) {
	return a.opener(path.Join("blobs", d.Algorithm().String(), d.Encoded()))()
}

func (a *spooledArchive) openManifest(d digest.Digest) (io.ReadCloser, error) { return a.openBlob(d) }

// decode reads a JSON member, if the archive has it.
func (a *spooledArchive) decode(name string, into any) error {
	raw, err := readDocument(a.opener(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(raw, into)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	return nil
}
