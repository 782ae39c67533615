package snapshot

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"filippo.io/age/armor"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// No error here quotes a key or passes on a parser's words: what was given may be a private key.

const (
	maxKeyFileSize = 1 << 20
	agePrivateKey  = "AGE-SECRET-KEY-"
)

// Recipients reads public keys, given directly and in files.
func Recipients(keys, files []string) ([]age.Recipient, error) {
	var recipients []age.Recipient
	for i, key := range keys {
		recipient, err := parseRecipient(strings.TrimSpace(strings.TrimPrefix(key, "\ufeff")))
		if err != nil {
			return nil, fmt.Errorf("--recipient number %d %w. For a file of keys, use --recipients-file", i+1, err)
		}
		recipients = append(recipients, recipient)
	}
	for _, path := range files {
		text, err := readKeyFile("--recipients-file", path)
		if err != nil {
			return nil, err
		}
		before := len(recipients)
		for number, line := range keyLines(text) {
			recipient, err := parseRecipient(line)
			if err != nil {
				return nil, fmt.Errorf("line %d of %s %w", number, path, err)
			}
			recipients = append(recipients, recipient)
		}
		if len(recipients) == before {
			return nil, fmt.Errorf("%s holds no public key", path)
		}
	}
	return recipients, nil
}

//nolint:staticcheck // age deprecates keys that are not post-quantum, but those are the keys that most people have.
func parseRecipient(key string) (recipient age.Recipient, err error) {
	switch {
	case isPrivate(key):
		return nil, errors.New("is a private key: give its public key, which `age-keygen -y` prints")
	case strings.ContainsAny(key, "\r\n"):
		return nil, errors.New("has several lines: give one key")
	case strings.HasPrefix(key, "ssh-"):
		recipient, err = agessh.ParseRecipient(key)
	case strings.HasPrefix(key, "age1pq1"):
		recipient, err = age.ParseHybridRecipient(key)
	default:
		recipient, err = age.ParseX25519Recipient(key)
	}
	if err != nil {
		return nil, errors.New("is not a whole public key: give one that begins with age1, ssh-ed25519 or ssh-rsa, and needs no plugin")
	}
	return recipient, nil
}

// Identities reads files of private keys.
func Identities(files []string) ([]age.Identity, error) {
	var identities []age.Identity
	for _, path := range files {
		text, err := readKeyFile("--identity", path)
		if err != nil {
			return nil, err
		}
		found, err := parseIdentities(text)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be used as --identity: %w", path, err)
		}
		identities = append(identities, found...)
	}
	return identities, nil
}

func parseIdentities(text string) ([]age.Identity, error) {
	switch {
	case strings.HasPrefix(text, ageMagic) || strings.Contains(text, armor.Header):
		return nil, errors.New("it is itself encrypted: pipe `age --decrypt` of it to --identity /dev/stdin")
	case strings.Contains(text, "-----BEGIN"):
		identity, err := agessh.ParseIdentity([]byte(text))
		if err != nil {
			return nil, errors.New("it is not an Ed25519 or RSA key without a passphrase: if it has one, pipe `age --decrypt` of the snapshot to `podstead snapshot restore /dev/stdin`")
		}
		return []age.Identity{identity}, nil
	}
	var identities []age.Identity
	for number, line := range keyLines(text) {
		if strings.HasPrefix(line, "age1") || strings.HasPrefix(line, "ssh-") {
			return nil, fmt.Errorf("line %d is a public key: give the file with the private key", number)
		}
		found, err := age.ParseIdentities(strings.NewReader(line))
		if err != nil {
			return nil, fmt.Errorf("line %d is not a whole private key that begins with %s", number, agePrivateKey)
		}
		identities = append(identities, found...)
	}
	if len(identities) == 0 {
		return nil, errors.New("it holds no private key")
	}
	return identities, nil
}

func isPrivate(text string) bool {
	return strings.Contains(text, agePrivateKey) || strings.Contains(text, "PRIVATE KEY-----")
}

// keyLines yields the numbered lines that are left without comments and surrounding space.
func keyLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range strings.Split(text, "\n") {
			line, _, _ = strings.Cut(line, "#")
			// Files that were joined have a byte-order mark each.
			if line = strings.Trim(line, " \t\r\ufeff"); line != "" && !yield(i+1, line) {
				return
			}
		}
	}
}

// readKeyFile accepts a pipe, and the UTF-16 that Windows PowerShell redirects output as.
func readKeyFile(flag, path string) (string, error) {
	if isPrivate(path) {
		return "", fmt.Errorf("%s takes the name of a file, and was given a private key", flag)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxKeyFileSize+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
	}
	if len(text) > maxKeyFileSize {
		return "", fmt.Errorf("%s: %s is too large to be a file of keys", flag, path)
	}
	return string(text), nil
}
