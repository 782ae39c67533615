package image

import (
	"strings"
	"testing"
)

func TestHostsTOMLIsReadInTheFormsThatInstallersWrite(t *testing.T) {
	const hub = "https://docker.io/v2"
	for text, want := range map[string]string{
		"server = 'https://registry-1.docker.io/v2'\ncapabilities = ['pull', 'resolve', 'push']\n\n[host]\n":                  "https://registry-1.docker.io/v2",
		"[host]\n  [host.'https://b.lan']\n    capabilities = ['pull']\n  [host.'http://a.lan:5000']\n":                       "https://b.lan/v2 http://a.lan:5000/v2 " + hub,
		"server = 'https://docker.io'\n[host.'https://a.lan/']\nskip_verify = false\noverride_path = false\n":                 "https://a.lan/v2 " + hub,
		"[host.'https://a.lan/v2/proxy']\noverride_path = true\ndial_timeout = '200ms'\n":                                     "https://a.lan/v2/proxy " + hub,
		"[host.'a.lan:5000'.header]\nauthorization = 'Basic eDp5'\n":                                                          "https://a.lan:5000/v2 " + hub,
		"[host.'http://a.lan:5000']\nskip_verify = true\n":                                                                    "://a.lan:5000/v2 " + hub,
		"[host.'https://a.lan']\nca = []\nheader = {x-key = ['1', '2']}\n[host.'https://b.lan/v2']\n[host.'https://c.lan/p']": "https://a.lan/v2 https://b.lan/v2 https://c.lan/p/v2 " + hub,
		"# Nothing yet.\n": hub,
	} {
		endpoints, err := parseHosts(text, ownEndpoint("docker.io"))
		var got []string
		for _, e := range endpoints {
			got = append(got, e.scheme+"://"+e.host+e.path)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s\ngives %s, %v, and not %s", text, got, err, want)
		}
	}
}
