package plan

import (
	"fmt"
	"strings"
)

// Problem is a fault that no retry mends. Somebody has to edit something.
type Problem struct {
	Reason  string
	Message string
}

func problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Together tells several problems as one, under the reason of the first. It is nil where there are none.
func Together(problems []Problem) *Problem {
	if len(problems) == 0 {
		return nil
	}
	messages := make([]string, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Message
	}
	return &Problem{Reason: problems[0].Reason, Message: strings.Join(messages, "; ")}
}

// collect lists those problems that are not nil.
func collect(maybe ...*Problem) (problems []Problem) {
	for _, problem := range maybe {
		if problem != nil {
			problems = append(problems, *problem)
		}
	}
	return problems
}
