package input

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	sizeWithUnit = regexp.MustCompile(`(?i)^\s*([0-9]+(?:\.[0-9]+)?)\s*([kmgtp])i?b?\s*$`)
	milliBytes   = regexp.MustCompile(`^[0-9]+m$`)
	sizeField    = regexp.MustCompile(`(size|memory|storage)\]?$`)
)

// quantityAdvice says what to write in place of a value that is refused as a quantity of this resource.
func quantityAdvice(resource string, value any) string {
	if resource == "cpu" {
		return show(value) + " is not an amount of cpu; write cores, such as 2 or 0.5, or thousandths of one, such as 500m"
	}
	text, _ := value.(string)
	parts := sizeWithUnit.FindStringSubmatch(text)
	if parts == nil {
		return show(value) + " is not a quantity; write a number and a unit, such as 512Mi or 1.5Gi"
	}
	meant := parts[1] + strings.ToUpper(parts[2]) + "i"
	if text == parts[1]+"m" {
		return fmt.Sprintf("the unit m in %s means thousandths of a byte; did you mean %s?", text, meant)
	}
	return fmt.Sprintf("%s does not have a unit that Kubernetes knows (Ki, Mi, Gi, Ti, or k, M, G, T for powers of ten); did you mean %s?", show(text), meant)
}
