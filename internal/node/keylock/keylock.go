// Package keylock has a mutex for each name. Unlike k8s.io/utils/keymutex, it never makes one name wait for another.
package keylock

import "sync"

// A Set is ready to use, and keeps nothing for a name that is not locked.
type Set struct {
	// held maps each locked name to a channel that is closed when it is unlocked.
	held sync.Map
}

// Lock waits until no one else holds the name.
func (s *Set) Lock(name string) (unlock func()) {
	released := make(chan struct{})
	for {
		other, taken := s.held.LoadOrStore(name, released)
		if !taken {
			return func() {
				s.held.Delete(name)
				close(released)
			}
		}
		<-other.(chan struct{})
	}
}
