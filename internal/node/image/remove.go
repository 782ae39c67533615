package image

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/distribution/reference"
	"github.com/gofrs/flock"
	"github.com/opencontainers/go-digest"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/shared/imageinfo"
)

// patience is how long a removal waits for the store before it says so.
const patience = 2 * time.Second

// Remove takes a name away, and with an image's last name its layers that no other needs. It waits for
// pulls, imports and Holds to end, and only then asks for the users, so that none can be missed.
func (s *Store) Remove(ctx context.Context, request imageinfo.Removal, users Users) (imageinfo.Removed, error) {
	lock, answered := flock.New(s.path(storeLock)), func() bool { return false }
	if request.Waiting != nil {
		answered = time.AfterFunc(patience, request.Waiting).Stop
	}
	_, err := lock.TryLockContext(ctx, lockRetry)
	answered()
	if err != nil {
		return imageinfo.Removed{}, fmt.Errorf("locking the image store: %w", err)
	}
	removed, err := s.discardNamed(request, users)
	if err := errors.Join(err, lock.Close()); err != nil {
		return imageinfo.Removed{}, err
	}
	return removed, s.emptyTrash()
}

func (s *Store) discardNamed(request imageinfo.Removal, users Users) (removed imageinfo.Removed, err error) {
	repos, err := s.repositories()
	if err != nil {
		return removed, err
	}
	chosen, err := chooseNames(storedNames(repos), request.Name)
	if err != nil {
		return removed, err
	}
	pods, err := users()
	if err != nil {
		return removed, fmt.Errorf("finding the pods that use %s: %w", request.Name, err)
	}
	id := chosen[0].entry().ID
	switch using := pods[id.String()]; {
	case len(using) == 1:
		return removed, fmt.Errorf("%s is in use by pod %s: delete that pod, or give it another image", request.Name, using[0])
	case len(using) > 1:
		return removed, fmt.Errorf("%s is in use by pods %s: delete them, or give them another image", request.Name, strings.Join(using, ", "))
	case !request.Force && slices.ContainsFunc(chosen, func(n storedName) bool { return n.entry().Pinned }):
		return removed, fmt.Errorf("%s was imported, so the node may not be able to pull it again: add --force if you have its archive, or no longer need it", request.Name)
	}

	changed := sets.New[*repository]()
	for _, name := range chosen {
		delete(name.repo.Tags, name.tag)
		if !slices.Contains(slices.Collect(maps.Values(name.repo.Tags)), name.manifest) {
			delete(name.repo.Manifests, name.manifest)
		}
		changed.Insert(name.repo)
		removed.Names = append(removed.Names, name.String())
	}
	for _, name := range storedNames(repos) {
		if name.entry().ID == id {
			removed.Remaining = append(removed.Remaining, name.String())
		}
	}
	files, err := os.ReadDir(s.path(configsDir))
	if err != nil {
		return removed, err
	}
	configs := sets.New[string]()
	for _, file := range files {
		if file.Name() != id.Encoded() || len(removed.Remaining) > 0 {
			configs.Insert(file.Name())
		}
	}
	return removed, s.keepOnly(configs, changed.UnsortedList())
}

// chooseNames returns the names, all of one image, that a reference or else an ID stands for.
func chooseNames(names []storedName, wanted string) ([]storedName, error) {
	matching := func(matches func(storedName) bool) []storedName {
		return slices.DeleteFunc(slices.Clone(names), func(n storedName) bool { return !matches(n) })
	}
	var ofRepository []storedName
	if named, err := parseName(wanted); err == nil {
		ofRepository = matching(func(n storedName) bool { return n.repo.Name == named.Name() })
		chosen := matching(func(n storedName) bool {
			digested, ok := named.(reference.Digested)
			return n.String() == named.String() || ok && n.repo.Name == named.Name() && n.manifest == digested.Digest()
		})
		if len(chosen) > 0 {
			return chosen, nil
		}
	}
	prefix := strings.TrimPrefix(wanted, digest.SHA256.String()+":")
	chosen := matching(func(n storedName) bool {
		return len(prefix) >= imageinfo.ShortID && strings.HasPrefix(n.entry().ID.Encoded(), prefix)
	})
	switch {
	case slices.ContainsFunc(chosen, func(n storedName) bool { return n.entry().ID != chosen[0].entry().ID }):
		return nil, fmt.Errorf("the IDs of several images begin with %s: give a name", wanted)
	case len(chosen) > 0:
		return chosen, nil
	case len(ofRepository) > 0:
		return nil, fmt.Errorf("%s: %w, which has %v", wanted, ErrNotFound, ofRepository)
	}
	return nil, fmt.Errorf("%s: %w: give a name or an ID from `podstead image list`", wanted, ErrNotFound)
}
