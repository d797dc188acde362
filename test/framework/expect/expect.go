// Package expect compares and builds values in tests. It starts nothing, so unit tests can use it.
package expect

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"
)

// Diff returns an error that shows how two values differ, or nil. An empty map or slice equals a nil one.
func Diff[T any](want, got T) error {
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		return errors.New("(-want +got):\n" + diff)
	}
	return nil
}

// Equal fails the test if two values differ, and lets it go on.
func Equal[T any](t testing.TB, want, got T) {
	t.Helper()
	if err := Diff(want, got); err != nil {
		t.Error(err)
	}
}

// YAML reads a value from YAML, which keeps the tables of tests short.
func YAML[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatalf("decoding %s: %v", text, err)
	}
	return value
}
