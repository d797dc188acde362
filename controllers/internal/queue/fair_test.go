package queue

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestNamespacesTakeTurns(t *testing.T) {
	order := &fair{keys: map[string][]string{}}
	for _, key := range []string{"a/1", "a/2", "a/3", "b/1", "x", "y"} {
		order.Push(key)
	}
	var got []string
	for order.Len() > 0 {
		got = append(got, order.Pop())
	}
	expect.Equal(t, []string{"a/1", "b/1", "x", "a/2", "y", "a/3"}, got)
}
