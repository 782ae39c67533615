package podenv

import (
	"fmt"
	"net"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// What the C library reads of a resolv.conf, and what Kubernetes allows.
const (
	maxNameservers = 3
	maxSearches    = 32
)

// Warning is an event that a pod's owner should see.
type Warning struct{ Reason, Message string }

type resolverConfig struct{ servers, searches, options []string }

// ResolvConf returns the pod's resolv.conf, given the node's own. clusterDNS may be nil.
// The kubelet's package for this does not build for illumos.
func ResolvConf(pod *corev1.Pod, clusterDNS net.IP, clusterDomain, nodeResolvConf string) (string, []Warning) {
	var warnings []Warning
	config := parseResolvConf(nodeResolvConf)
	switch policy := pod.Spec.DNSPolicy; {
	case policy == corev1.DNSNone:
		config = resolverConfig{}
	case policy == corev1.DNSDefault, policy == corev1.DNSClusterFirst && pod.Spec.HostNetwork:
	case clusterDNS == nil:
		warnings = append(warnings, Warning{"MissingClusterDNS", "The node has no --cluster-dns, so the pod uses the host's resolvers"})
	default:
		cluster := []string{pod.Namespace + ".svc." + clusterDomain, "svc." + clusterDomain, clusterDomain}
		config = resolverConfig{[]string{clusterDNS.String()}, append(cluster, config.searches...), []string{"ndots:5"}}
	}
	if extra := pod.Spec.DNSConfig; extra != nil {
		config.servers = append(config.servers, extra.Nameservers...)
		config.searches = append(config.searches, extra.Searches...)
		for _, option := range extra.Options {
			if option.Value != nil && *option.Value != "" {
				option.Name += ":" + *option.Value
			}
			config.setOption(option.Name)
		}
	}

	var text strings.Builder
	line := func(keyword string, values ...string) {
		if len(values) > 0 {
			text.WriteString(keyword + " " + strings.Join(values, " ") + "\n")
		}
	}
	fit := func(what string, values []string, limit int) []string {
		if values = distinct(values); len(values) <= limit {
			return values
		}
		warnings = append(warnings, Warning{"DNSConfigForming", fmt.Sprintf("Only %d %s fit; left out: %s", limit, what, strings.Join(values[limit:], " "))})
		return values[:limit]
	}
	line("search", fit("search domains", config.searches, maxSearches)...)
	for _, server := range fit("name servers", config.servers, maxNameservers) {
		line("nameserver", server)
	}
	line("options", config.options...)
	return text.String(), warnings
}

func parseResolvConf(text string) resolverConfig {
	var config resolverConfig
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		switch words[0] {
		case "nameserver":
			config.servers = append(config.servers, words[1])
		case "search":
			config.searches = nil
			for _, domain := range words[1:] {
				if domain != "." {
					config.searches = append(config.searches, strings.TrimSuffix(domain, "."))
				}
			}
		case "options":
			for _, option := range words[1:] {
				config.setOption(option)
			}
		}
	}
	return config
}

// setOption replaces any option of the same name.
func (c *resolverConfig) setOption(option string) {
	name, _, _ := strings.Cut(option, ":")
	c.options = slices.DeleteFunc(c.options, func(old string) bool { return old == name || strings.HasPrefix(old, name+":") })
	c.options = append(c.options, option)
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
