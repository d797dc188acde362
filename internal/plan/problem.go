package plan

import "fmt"

// Problem is a fault in what was asked for. Only an edit can fix it.
type Problem struct {
	Reason  string
	Message string
}

func problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
