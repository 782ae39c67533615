// Package input reads Kubernetes objects from files, and judges Podstead's own as the API server would.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Stdin is the File of what came from standard input.
const Stdin = "<stdin>"

// Read returns the objects in YAML and JSON files, in order, with lists replaced by their items.
// A path is a file, a directory to search at every depth, or "-" for stdin.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	r := reader{seen: sets.New[string]()}
	for _, path := range paths {
		var err error
		if path == "-" {
			err = r.stream(Stdin, stdin, false)
		} else {
			err = r.path(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.parse()
}

// ReadStream is Read for one stream, which errors call by this name.
func ReadStream(name string, from io.Reader) ([]Document, error) {
	var r reader
	if err := r.stream(name, from, false); err != nil {
		return nil, err
	}
	return r.parse()
}

func (r *reader) parse() ([]Document, error) {
	if err := checkAliases(r.sources, r.read); err != nil {
		return nil, err
	}
	documents, err := parseAll(r.sources)
	if err != nil {
		return nil, err
	}
	if err := checkCounts(documents); err != nil {
		return nil, err
	}
	return documents, nil
}

type reader struct {
	read    size
	seen    sets.Set[string]
	sources []*source
}

func (r *reader) path(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return r.file(root, false)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := path != "." && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		return r.file(filepath.Join(root, path), true)
	})
}

func (r *reader) file(path string, unasked bool) error {
	absolute, err := filepath.Abs(path)
	if err != nil || r.seen.Has(absolute) {
		return err
	}
	r.seen.Insert(absolute)
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(r.stream(path, file, unasked), file.Close())
}

func (r *reader) stream(name string, from io.Reader, unasked bool) error {
	raw, err := io.ReadAll(io.LimitReader(from, int64(MaxBytes-r.read.bytes)+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if r.read.bytes += len(raw); r.read.bytes > MaxBytes {
		return fmt.Errorf("%s: %w", name, errTooLarge)
	}
	text, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		before := text[:bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })]
		return fmt.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", name, 1+countLines(before))
	}
	if r.read.entries += countEntries(text); r.read.entries > MaxEntries {
		return fmt.Errorf("%s: %w", name, errTooManyEntries)
	}
	room := MaxDocuments - len(r.sources)
	parts := split(text, room)
	if len(parts) > room {
		return fmt.Errorf("%s: %w", name, errTooManyDocuments)
	}
	for _, part := range parts {
		part.file, part.unasked = name, unasked
		r.sources = append(r.sources, part)
	}
	return nil
}
