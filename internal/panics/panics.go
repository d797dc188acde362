package panics

import (
	"fmt"
	"runtime/debug"
)

// Error is the result of a call that panicked.
type Error struct {
	Value string
	Stack []byte
}

func (e *Error) Error() string { return "panicked: " + e.Value }

// Contain calls do, and turns a panic into an *Error.
func Contain(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Error{Value: fmt.Sprint(value), Stack: debug.Stack()}
		}
	}()
	return do()
}
