package logging

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EscapeText spells each invisible character and each invalid byte as Go does, such
// as \n, \u202e or \x9b. Letters, symbols and spaces of every script stay as they are.
func EscapeText(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, invisible) {
		return text
	}
	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		if invisible(r) || r == utf8.RuneError {
			character = strings.Trim(strconv.QuoteToGraphic(character), `"`)
		}
		escaped.WriteString(character)
		text = text[size:]
	}
	return escaped.String()
}

func invisible(r rune) bool { return !unicode.IsGraphic(r) }
