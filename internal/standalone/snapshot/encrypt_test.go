package snapshot

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func classicKey() *age.X25519Identity {
	return must(age.GenerateX25519Identity()) //nolint:staticcheck // Such keys have to keep working.
}

func fileOf(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestKeysWorkHoweverTheyWereSaved(t *testing.T) {
	classic, hybrid := classicKey(), must(age.GenerateHybridIdentity())
	sshKey := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for kind, pair := range map[string][2]string{
		"X25519":       {classic.Recipient().String() + "\n", classic.String() + "\n"},
		"annotated":    {"  " + classic.Recipient().String() + " # Ann\n", "\t" + classic.String() + "  # Ann\n"},
		"post-quantum": {hybrid.Recipient().String() + "\n", hybrid.String() + "\n"},
		"SSH":          {string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(sshKey.Public())))), string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(sshKey, ""))))},
	} {
		for how, saved := range map[string]func(string) string{
			"as it is":   func(s string) string { return s },
			"no newline": strings.TrimSpace,
			"comments":   func(s string) string { return "# created: today\n\n" + s + "\n  # the end\n" },
			"BOM, CRLF":  func(s string) string { return "\ufeff" + crlf(s) },
			"UTF-16": func(s string) string {
				return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(s)))
			},
		} {
			t.Run(kind+"/"+how, func(t *testing.T) {
				recipients, err := Recipients(nil, []string{fileOf(t, saved(pair[0]))})
				check(t, err)
				identities, err := Identities([]string{fileOf(t, saved(pair[1]))})
				check(t, err)
				path := filepath.Join(t.TempDir(), "snapshot")
				check(t, sample().Write(path, recipients...))
				got, err := Read(path, current, identities...)
				check(t, err)
				if diff := cmp.Diff(sample(), got); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestUnusableKeysAreExplainedAndNeverShown(t *testing.T) {
	key := classicKey()
	public, private := key.Recipient().String(), key.String()
	locked := pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), "", []byte("x"))))
	recipient := func(key string) error { _, err := Recipients([]string{key}, nil); return err }
	recipients := func(text string) error { _, err := Recipients(nil, []string{fileOf(t, text)}); return err }
	identity := func(path string) error { _, err := Identities([]string{path}); return err }
	for i, c := range []struct {
		err  error
		want string
	}{
		{recipient(""), "not a whole public key"},
		{recipient(public[:40]), "not a whole public key"},
		{recipient("keys.txt"), "use --recipients-file"},
		{recipient(public + "\n" + public), "several lines"},
		{recipient(private), "is a private key"},
		{recipients("# nobody\n"), "holds no public key"},
		{recipients(public + "\n" + private), "line 2 of"},
		{identity(private), "takes the name of a file"},
		{identity(filepath.Join(t.TempDir(), "absent")), "no such file"},
		{identity(fileOf(t, "")), "holds no private key"},
		{identity(fileOf(t, public)), "is a public key"},
		{identity(fileOf(t, "#\n"+private[:60])), "line 2 is not a whole private key"},
		{identity(fileOf(t, string(locked))), "passphrase"},
		{identity(fileOf(t, armor.Header)), "itself encrypted"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) || strings.Contains(c.err.Error(), private[20:40]) {
			t.Errorf("case %d: got %v, want %q", i, c.err, c.want)
		}
	}
}

func TestOnlyAWholeFileAndItsKeyOpenAnEncryptedSnapshot(t *testing.T) {
	first, second, other := classicKey(), classicKey(), classicKey()
	path := filepath.Join(t.TempDir(), "snapshot")
	check(t, sample().Write(path, first.Recipient(), second.Recipient()))
	file := must(os.ReadFile(path))
	if bytes.Contains(file, []byte(magic)) || !bytes.Equal(must(io.ReadAll(must(age.Decrypt(bytes.NewReader(file), first)))), encode(t, sample())) {
		t.Error("the file is not an ordinary snapshot inside ordinary age")
	}
	for want, identities := range map[error][]age.Identity{nil: {other, second}, errNoIdentity: nil, errWrongIdentity: {other}} {
		if _, err := Read(path, current, identities...); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	for i := len(ageMagic); i < len(file); i++ {
		if _, err := decrypted(bytes.NewReader(file[:i]), []age.Identity{first}); !errors.Is(err, errUndecryptable) {
			t.Errorf("the first %d bytes: got %v", i, err)
		}
		changed := slices.Clone(file)
		changed[i] ^= 1
		if _, err := decrypted(bytes.NewReader(changed), []age.Identity{first}); err == nil {
			t.Errorf("byte %d changed unnoticed", i)
		}
	}

	var armored strings.Builder
	w := armor.NewWriter(&armored)
	must(w.Write(file))
	check(t, w.Close())
	for _, content := range []string{armored.String(), string(encode(t, sample()))} {
		_, err := Read(fileOf(t, content), current, first)
		check(t, err)
	}

	// age works in chunks of 64 KiB, and a file can end between two.
	large := sample()
	large.Objects["noise"] = make([]byte, 200<<10)
	must(rand.Read(large.Objects["noise"]))
	check(t, large.Write(path, first.Recipient()))
	must(Read(path, current, first))
	file = must(os.ReadFile(path))
	header := must(age.ExtractHeader(bytes.NewReader(file)))
	if _, err := Read(fileOf(t, string(file[:len(header)+16+64<<10+16])), current, first); !errors.Is(err, errUndecryptable) {
		t.Errorf("one whole chunk: got %v", err)
	}
}

func TestEncryptionReplacesOnlySnapshots(t *testing.T) {
	key := classicKey()
	path := filepath.Join(t.TempDir(), "snapshot")
	check(t, sample().Write(path))
	check(t, sample().Write(path, key.Recipient()))
	check(t, sample().Write(path, key.Recipient()))
	if err := sample().Write(path); err == nil || !strings.Contains(err.Error(), "--recipient") {
		t.Errorf("a plain snapshot over an encrypted one: got %v", err)
	}
	// Mixed with a classic key, a post-quantum one would protect nothing.
	if err := sample().Write(path, must(age.GenerateHybridIdentity()).Recipient(), key.Recipient()); err == nil {
		t.Error("post-quantum and classic keys were mixed")
	}
	must(Read(path, current, key))
	if left := must(os.ReadDir(filepath.Dir(path))); len(left) != 1 {
		t.Errorf("the directory holds %v", left)
	}

	var foreign strings.Builder
	check(t, must(age.Encrypt(&foreign, key.Recipient())).Close())
	if err := sample().Write(fileOf(t, foreign.String()), key.Recipient()); err == nil {
		t.Error("another encrypted file was overwritten")
	}
}
