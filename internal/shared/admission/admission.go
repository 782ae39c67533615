// Package admission recognises the errors that a cluster's own webhooks and admission policies cause.
// Their codes are those of other failures, so only the API server's words tell them apart.
package admission

import (
	"regexp"
	"strings"
)

var denial = regexp.MustCompile(`denied (the )?request|request denied by policy`)

// Blocked is true if a webhook or policy has denied a request, or could not judge it.
func Blocked(err error) bool {
	return Unavailable(err) || err != nil && denial.MatchString(err.Error())
}

// Unavailable is true if a webhook does not answer, or a mutating policy has yet to learn a kind. Both are usual just after a start.
func Unavailable(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "failed calling webhook") ||
		strings.Contains(err.Error(), "delay between when CustomResourceDefinitions are created"))
}
