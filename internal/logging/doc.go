// Package logging keeps text from servers and users from acting on whoever reads a log.
//
// Such text can hold characters that a terminal obeys (U+009B starts an escape
// sequence), or that reorder a line (U+202E). zap escapes only the ASCII controls,
// and in its console format not even those of the message.
package logging
