package snapshot

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"
)

const (
	ageMagic = "age-encryption.org/"
	// markStanza in age's header tells a snapshot from other encrypted files, which must
	// not be overwritten. Readers of the format skip stanzas that they do not know.
	markStanza = "podstead-snapshot"
)

var (
	errNoIdentity    = errors.New("it is encrypted: give --identity with the file that holds the private key")
	errWrongIdentity = errors.New("it was encrypted for other keys: give --identity with the private key of one of its recipients")
	// age cannot tell the two apart.
	errUndecryptable = errors.New("it is truncated or damaged, and cannot be decrypted: copy it again, or use another snapshot")
)

// marking is a recipient that puts markStanza before its own.
type marking struct{ age.Recipient }

func (m marking) WrapWithLabels(fileKey []byte) (stanzas []*age.Stanza, labels []string, err error) {
	if labelled, ok := m.Recipient.(age.RecipientWithLabels); ok {
		stanzas, labels, err = labelled.WrapWithLabels(fileKey)
	} else {
		stanzas, err = m.Wrap(fileKey)
	}
	return slices.Insert(stanzas, 0, &age.Stanza{Type: markStanza}), labels, err
}

func isEncryptedSnapshot(start string) bool {
	return strings.HasPrefix(start, ageMagic) && strings.Contains(start, "\n-> "+markStanza+"\n")
}

// encodeFor is Encode, through age if there is a recipient.
func (s *Snapshot) encodeFor(w io.Writer, recipients []age.Recipient) error {
	if len(recipients) == 0 {
		return s.Encode(w)
	}
	plain, err := age.Encrypt(w, slices.Concat([]age.Recipient{marking{recipients[0]}}, recipients[1:])...)
	if err != nil {
		return fmt.Errorf("encrypting: %w", err)
	}
	if err := s.Encode(plain); err != nil {
		return err
	}
	return plain.Close()
}

// decrypted returns a file's content, which need not be encrypted. If it is, all of it is authenticated first, in memory.
func decrypted(file io.Reader, identities []age.Identity) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	// Whoever reads next meets any error again.
	start, _ := buffered.Peek(len(armor.Header))
	var sealed io.Reader
	switch {
	case string(start) == armor.Header:
		sealed = armor.NewReader(buffered)
	case bytes.HasPrefix(start, []byte(ageMagic)):
		sealed = buffered
	default:
		return buffered, nil
	}
	if len(identities) == 0 {
		return nil, errNoIdentity
	}
	var content bytes.Buffer
	plain, err := age.Decrypt(sealed, identities...)
	if err == nil {
		_, err = content.ReadFrom(plain)
	}
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errWrongIdentity
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); err != nil && !unreadable {
		return nil, errUndecryptable
	}
	return &content, err
}
