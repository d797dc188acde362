package panics

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestContain(t *testing.T) {
	if err := Contain(func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("an error became %v", err)
	}
	err := Contain(func() error { panic("boom") })
	if panicked, ok := errors.AsType[*Error](err); !ok || panicked.Value != "boom" || !strings.Contains(string(panicked.Stack), "TestContain") {
		t.Errorf("a panic became %v", err)
	}
}
