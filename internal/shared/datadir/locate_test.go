package datadir

import "testing"

func TestServiceFileIsReadAsSystemdReadsIt(t *testing.T) {
	for content, want := range map[string]string{
		"PODSTEAD_FLAGS=\"\"\n#PODSTEAD_DATA_DIR=\"/var/lib/podstead\"\n":                  "",
		"; PODSTEAD_DATA_DIR=/old\nnot an assignment\nPODSTEAD_DATA_DIR=/srv/a":            "/srv/a",
		"PODSTEAD_DATA_DIR=/old\n  PODSTEAD_DATA_DIR = /srv/my data \r\n":                  "/srv/my data",
		`PODSTEAD_DATA_DIR="/srv/$HOME \"a\" \b"`:                                          `/srv/$HOME "a" \b`,
		`PODSTEAD_DATA_DIR='/srv/a\"b'`:                                                    `/srv/a\"b`,
		`PODSTEAD_DATA_DIR=/srv/a\ b`:                                                      "/srv/a b",
		"PODSTEAD_DATA_DIR=srv/relative":                                                   "/srv/relative",
		"NOTE='\nPODSTEAD_DATA_DIR=/quoted\n'":                                             "",
		"PODSTEAD_FLAGS=\"--data-dir=/srv/flag\"\nPODSTEAD_DATA_DIR=/srv/variable":         "/srv/flag",
		"PODSTEAD_FLAGS=\"-f /etc/podstead \\\n  --data-dir '/srv/my data' \\\n  -v 2\"\n": "/srv/my data",
	} {
		if got := ofService(content); got != want {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
}

func TestEnvironmentNamesTheDirectory(t *testing.T) {
	t.Setenv(Variable, "/srv/variable")
	if got := Locate(); got != "/srv/variable" {
		t.Errorf("got %q", got)
	}
	// The service's own `podstead down` has this.
	t.Setenv(flagsVariable, "--data-dir /srv/flag")
	if got := Locate(); got != "/srv/flag" {
		t.Errorf("got %q", got)
	}
}
