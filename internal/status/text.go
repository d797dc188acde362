package status

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxCause bounds text from elsewhere, and leaves room for the advice behind it.
	maxCause = 1024
	maxNames = 10
)

// Bound makes text one printable line of at most limit bytes.
func Bound(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
	if len(text) <= limit {
		return text
	}
	const ellipsis = "..."
	cut := limit - len(ellipsis)
	for !utf8.RuneStart(text[cut]) {
		cut--
	}
	return text[:cut] + ellipsis
}

// Names joins the first few names, and counts the rest.
func Names(names []string) string {
	if len(names) <= maxNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), len(names)-maxNames)
}
