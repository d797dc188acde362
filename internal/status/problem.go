package status

import (
	"fmt"
	"strings"
)

// Problem is a fault that a pure function has found, and that somebody has to mend. Its message has no final period, so that several can be joined.
type Problem struct {
	Reason  string
	Message string
}

// Problemf makes a Problem.
func Problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Join tells several problems as one, under the reason of the first. It skips those that are nil, and is nil where none is left.
func Join(problems ...*Problem) (joined *Problem) {
	for _, problem := range problems {
		switch {
		case problem == nil:
		case joined == nil:
			joined = new(*problem)
		default:
			joined.Message += "; " + problem.Message
		}
	}
	return joined
}

// ProblemOf gives the reason and the message of an error that is not nil.
func ProblemOf(err error) *Problem {
	outcome := Of(err)
	return &Problem{Reason: outcome.Reason, Message: strings.TrimSuffix(outcome.Message, ".")}
}

// Stall is the error for a problem that only an edit of the guardrails can end. It is nil if the problem is.
func (p *Problem) Stall() error {
	if p == nil {
		return nil
	}
	return Stall(p.Reason, "%s.", p.Message)
}

// Fail is the error for a problem that can end without such an edit, as when a missing profile is applied. It is nil if the problem is.
func (p *Problem) Fail() error {
	if p == nil {
		return nil
	}
	return Fail(p.Reason, "%s.", p.Message)
}

// Warning is a condition that is present only while it is True, and does not count toward Ready.
type Warning struct{ Condition, Reason, Message string }
