package convert

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// quantityField matches the paths at which the kinds that are converted have quantities.
	quantityField = regexp.MustCompile(`\.(requests|limits|overhead|capacity|allocatedResources)\.|\.(sizeLimit|divisor)$`)
	longExponent  = regexp.MustCompile(`[eE][-+]?0*[1-9][0-9]{3,}\s*$`)
)

// unreadableQuantity is the path of a quantity such as 1e999999999, which would take hours to parse or compare. It is empty if there is none.
func unreadableQuantity(path string, value any) string {
	switch value := value.(type) {
	case string:
		if longExponent.MatchString(value) && quantityField.MatchString(path) && !strings.Contains(path, "metadata.") {
			return strings.TrimPrefix(path, ".")
		}
	case []any:
		for i, item := range value {
			if found := unreadableQuantity(fmt.Sprintf("%s[%d]", path, i), item); found != "" {
				return found
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if found := unreadableQuantity(path+"."+key, value[key]); found != "" {
				return found
			}
		}
	}
	return ""
}
