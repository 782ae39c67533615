package image

import "slices"

// maxProofs bounds a record that short-lived registry passwords would otherwise grow for ever.
const maxProofs = 200

// access says who may use an image or a layer. It is stored as JSON.
type access struct {
	// Public is set once it has arrived without credentials.
	Public bool `json:"public,omitempty"`
	// Proofs identify the logins that it has arrived with, oldest first.
	Proofs []string `json:"proofs,omitempty"`
}

func (a access) admits(logins []login) bool {
	return a.Public || slices.ContainsFunc(logins, func(l login) bool {
		return slices.ContainsFunc(l.proofs, func(p string) bool { return slices.Contains(a.Proofs, p) })
	})
}

// with allows what a does, and what a later arrival does.
func (a access) with(later access) access {
	older := slices.DeleteFunc(slices.Clone(a.Proofs), func(p string) bool { return slices.Contains(later.Proofs, p) })
	proofs := slices.Concat(older, later.Proofs)
	return access{Public: a.Public || later.Public, Proofs: proofs[max(0, len(proofs)-maxProofs):]}
}

func (l login) access() access { return access{Public: l.isAnonymous(), Proofs: l.proofs} }
