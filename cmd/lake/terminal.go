package main

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isObeyed reports whether a terminal would act on r, and not show it.
func isObeyed(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

// visible spells what a terminal would obey, and bytes that are not UTF-8, as escapes.
func visible(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isObeyed) {
		return text
	}
	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if letter := text[:size]; isObeyed(r) || !utf8.ValidString(letter) {
			escaped.WriteString(strings.Trim(strconv.Quote(letter), `"`))
		} else {
			escaped.WriteString(letter)
		}
		text = text[size:]
	}
	return escaped.String()
}

// disarmed is for the formats that have no escapes of their own for a terminal's controls.
func disarmed(terminal io.Writer) io.Writer {
	return transform.NewWriter(terminal, runes.Map(func(r rune) rune {
		if r != '\t' && isObeyed(r) {
			return utf8.RuneError
		}
		return r
	}))
}
