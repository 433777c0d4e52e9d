//go:build desktop

package desktop

import (
	"strings"
	"unicode"
)

const maxNoticeRunes = 300

type notice struct{ title, body string }

func (w *window) Notify(title, body string) {
	select {
	case w.notices <- notice{plain(title), plain(body)}:
	default: // the notification service is not keeping up
	}
}

// plain makes text that a server or a client chose safe to hand to a notification
// service. Many read tags, some even in titles, and Windows is sent the text inside
// a CDATA section, so angle brackets give way to look-alikes.
func plain(text string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		switch {
		case r == '<':
			return '‹'
		case r == '>':
			return '›'
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r):
			return unicode.ReplacementChar
		}
		return r
	}, text))
	if len(runes) > maxNoticeRunes {
		runes = append(runes[:maxNoticeRunes-1], '…')
	}
	return string(runes)
}
