package apply

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/cli-runtime/pkg/resource"

	"github.com/podstead/podstead/internal/workload/input"
)

// Read returns the objects in files, each of which is anything that `kubectl apply -f` takes.
// It reads them as `podstead check` does, and within the same limits.
func Read(files []string) ([]Object, error) {
	var objects []Object
	for _, file := range files {
		documents, err := documentsIn(file)
		if err != nil {
			return nil, fmt.Errorf("-f %s: %w", file, err)
		}
		if len(documents) == 0 {
			return nil, fmt.Errorf("-f %s: there are no objects in it", file)
		}
		for _, document := range documents {
			if document.Object.GetName() == "" {
				return nil, document.Errorf("metadata", "this %s has no metadata.name; add one", document.Object.GetKind())
			}
			encoded, err := document.Object.MarshalJSON()
			if err != nil {
				return nil, fmt.Errorf("-f %s: %w", document.File, err)
			}
			objects = append(objects, Object{Source: document.File, Kind: document.Object.GroupVersionKind(), JSON: encoded})
		}
	}
	return objects, nil
}

func documentsIn(file string) ([]input.Document, error) {
	if strings.HasPrefix(file, "http://") || strings.HasPrefix(file, "https://") {
		return download(file)
	}
	matches := []string{file}
	if _, err := os.Stat(file); file != "-" && errors.Is(err, fs.ErrNotExist) {
		if matches, _ = filepath.Glob(file); len(matches) == 0 {
			return nil, errors.New("it does not exist")
		}
	}
	var paths []string
	for _, match := range matches {
		if info, err := os.Stat(match); err != nil || !info.IsDir() {
			paths = append(paths, match)
			continue
		}
		// Like kubectl, and unlike check, it applies nothing from further down.
		entries, err := os.ReadDir(match)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && slices.Contains(resource.FileExtensions, filepath.Ext(entry.Name())) {
				paths = append(paths, filepath.Join(match, entry.Name()))
			}
		}
	}
	return input.Read(paths, os.Stdin)
}

func download(url string) ([]input.Document, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return input.ReadStream(url, response.Body)
}
