// Package listwatch runs one informer whose start either works or says why not,
// and whose stop can be waited for.
package listwatch
