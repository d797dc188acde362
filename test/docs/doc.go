// Package docs tests that the manual is whole.
package docs
