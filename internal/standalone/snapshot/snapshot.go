// Package snapshot is the file that holds a standalone's objects and keys.
//
// The file is two lines of text and then a Snapshot as gzipped JSON:
//
//	podstead snapshot FORMAT
//	SIZE sha256:CHECKSUM
//
// The size and checksum are those of all that follows the second line. An encrypted snapshot is that file inside age.
package snapshot

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	utilversion "k8s.io/apimachinery/pkg/util/version"

	"github.com/podstead/podstead/internal/shared/datadir"
)

const (
	// Format is the newest layout of the file that this release understands.
	Format = 1

	magic = "podstead snapshot "
)

var (
	errForeign   = errors.New("it is not a Podstead snapshot: give a file that `podstead snapshot save` wrote, as it wrote it")
	errTruncated = errors.New("it is truncated: copy it again, or use another snapshot")
	errDamaged   = errors.New("it is damaged, as its checksum shows: copy it again, or use another snapshot")
)

// A Snapshot is a standalone at one moment, without its volumes' data and its images.
type Snapshot struct {
	Taken   time.Time `json:"taken"`
	Release Release   `json:"release"`
	// VolumesDir is where the claims' data was.
	VolumesDir string `json:"volumesDir"`
	// Files are the keys and settings, by their paths in the data directory.
	Files map[string][]byte `json:"files"`
	// Revision is etcd's, at which Objects were read.
	Revision int64 `json:"revision"`
	// Objects are the API objects as etcd holds them, by key.
	Objects map[string][]byte `json:"objects"`
}

// A Release is the versions that decide what a snapshot's content means.
type Release struct {
	Podstead      string `json:"podstead"`
	Kubernetes    string `json:"kubernetes"`
	DataDirFormat int    `json:"dataDirFormat"`
}

// Encode writes the file's content.
func (s *Snapshot) Encode(w io.Writer) error {
	var body bytes.Buffer
	zipped := gzip.NewWriter(&body)
	if err := errors.Join(json.NewEncoder(zipped).Encode(s), zipped.Close()); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "%s%d\n%d %s\n", magic, Format, body.Len(), checksum(body.Bytes())); err != nil {
		return err
	}
	_, err := body.WriteTo(w)
	return err
}

func checksum(body []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(body)) }

// Decode reads a snapshot that is whole, and that the given release can restore.
func Decode(r io.Reader, reader Release) (*Snapshot, error) {
	body, err := verifiedBody(bufio.NewReader(r))
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, errForeign
	}
	var s Snapshot
	if err := json.NewDecoder(unzipped).Decode(&s); err != nil || s.Release.DataDirFormat < 1 {
		return nil, errForeign
	}
	if w := s.Release; w.DataDirFormat > reader.DataDirFormat || laterMinor(w.Podstead, reader.Podstead) || laterMinor(w.Kubernetes, reader.Kubernetes) {
		return nil, fmt.Errorf("a newer Podstead wrote it (%s, with Kubernetes %s): restore it with that release or a later one", w.Podstead, w.Kubernetes)
	}
	for name := range s.Files {
		if !datadir.IsIdentityFile(name) {
			return nil, fmt.Errorf("it holds %q, which is no key or setting: use another snapshot", name)
		}
	}
	return &s, nil
}

func verifiedBody(r *bufio.Reader) ([]byte, error) {
	switch start, err := r.Peek(len(magic)); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !strings.HasPrefix(magic, string(start)):
		return nil, errForeign
	}
	line, err := headerLine(r)
	if err != nil {
		return nil, err
	}
	format, err := strconv.Atoi(strings.TrimPrefix(line, magic))
	if err != nil || format < 1 {
		return nil, errForeign
	}
	if format > Format {
		return nil, fmt.Errorf("it has format %d and this release reads up to format %d: restore it with the newer Podstead that wrote it", format, Format)
	}
	if line, err = headerLine(r); err != nil {
		return nil, err
	}
	number, sum, _ := strings.Cut(line, " ")
	size, err := strconv.ParseUint(number, 10, 62)
	if err != nil {
		return nil, errDamaged
	}
	// One byte more shows whether something was appended.
	switch body, err := io.ReadAll(io.LimitReader(r, int64(size)+1)); {
	case err != nil:
		return nil, err
	case uint64(len(body)) < size:
		return nil, errTruncated
	case uint64(len(body)) > size || checksum(body) != sum:
		return nil, errDamaged
	default:
		return body, nil
	}
}

func headerLine(r *bufio.Reader) (string, error) {
	line, err := r.ReadSlice('\n')
	switch {
	case errors.Is(err, io.EOF):
		return "", errTruncated
	case errors.Is(err, bufio.ErrBufferFull):
		return "", errDamaged
	}
	return strings.TrimSuffix(string(line), "\n"), err
}

// laterMinor reports whether objects written by one version may have fields that another would drop.
// A build that is no release, and so has no version or v0.0, is given the benefit of the doubt.
func laterMinor(writer, reader string) bool {
	w, writerErr := utilversion.ParseMajorMinor(writer)
	r, readerErr := utilversion.ParseMajorMinor(reader)
	return writerErr == nil && readerErr == nil && r.Major()+r.Minor() > 0 && w.GreaterThan(r)
}

// RestoredRevision is where a restored store starts counting. Clients that outlive a restore trust
// revisions only to grow, so it lies beyond whatever the original reached after the snapshot, and beyond
// what an earlier restore reached: no store takes a write every microsecond. The margin is for a clock that is wrong.
func (s *Snapshot) RestoredRevision(now time.Time) int64 {
	const margin = 1_000_000_000
	return max(now.UnixMicro(), s.Revision+margin)
}
