package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

// Outcome is the content of a condition. One that is not True is also an error.
type Outcome struct { //nolint:errname // it is a success too
	Status          metav1.ConditionStatus
	Reason, Message string
	// Stalled marks a failure that no retry can fix.
	Stalled bool
	// Retry marks a failure that no watch would see the end of.
	Retry bool

	cause error
}

func (o *Outcome) Error() string { return o.Message }
func (o *Outcome) Unwrap() error { return o.cause }

// Failed says whether the work failed, as opposed to being done or waiting.
func (o *Outcome) Failed() bool { return o.Status == metav1.ConditionFalse }

// Done is the outcome of work that succeeded.
func Done(reason, message string) *Outcome {
	return &Outcome{Status: metav1.ConditionTrue, Reason: reason, Message: message}
}

// Wait is the error of work that waits for something that is watched.
func Wait(reason, format string, args ...any) error {
	return &Outcome{Status: metav1.ConditionUnknown, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Fail is the error of work that failed, and is retried.
func Fail(reason, format string, args ...any) error {
	return &Outcome{Status: metav1.ConditionFalse, Reason: reason, Message: fmt.Sprintf(format, args...), Retry: true}
}

// Stall is the error of work that only a change by the user can make succeed.
func Stall(reason, format string, args ...any) error {
	return &Outcome{Status: metav1.ConditionFalse, Reason: reason, Message: fmt.Sprintf(format, args...), Stalled: true}
}

// Of classifies an error that is not nil. One that is no Outcome is taken for a failed request.
func Of(err error) *Outcome {
	if known, ok := errors.AsType[*Outcome](err); ok {
		return known
	}
	failure := &Outcome{Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonAPIError, Retry: true, cause: err}
	text, advice := err.Error(), "Fix the cause if it does not pass"
	if request, ok := errors.AsType[*url.Error](err); ok {
		// The URL says nothing that the message lacks.
		text = strings.Replace(text, request.Error(), request.Err.Error(), 1)
	}
	if _, panicked := errors.AsType[*panics.Error](err); panicked {
		failure.Reason, advice = v1alpha1.ReasonInternalError, "Report this with the stack from the controller's log"
	} else if errors.Is(err, context.DeadlineExceeded) {
		failure.Reason, advice = v1alpha1.ReasonTimeout, "Check the API server and its admission webhooks"
	}
	failure.Message = fmt.Sprintf("%s. %s; this is retried.", strings.TrimRight(Bound(text, maxCause), ". \n"), advice)
	return failure
}

// Is says whether err is an Outcome with the given reason.
func Is(err error, reason string) bool { return err != nil && Of(err).Reason == reason }

// RequestFailed says whether err is that of a request, which may have been carried out all the same.
func RequestFailed(err error) bool {
	return Is(err, v1alpha1.ReasonAPIError) || Is(err, v1alpha1.ReasonTimeout)
}

// Refused says whether RBAC, a policy, a webhook or a limit has refused a request, which trying again would not change.
func Refused(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err)
}

// Worst picks the error that must not be hidden by the others, or nil if all are. A failed request comes
// first and then another failure that is retried, since a stall would end the retries. A wait comes last.
func Worst(errs ...error) (worst error) {
	highest := 0
	for _, err := range errs {
		if err == nil {
			continue
		}
		rank := 1
		switch outcome := Of(err); {
		case RequestFailed(outcome):
			rank = 4
		case outcome.Retry:
			rank = 3
		case outcome.Failed():
			rank = 2
		}
		if rank > highest {
			worst, highest = err, rank
		}
	}
	return worst
}

// Together is Worst for steps that ran side by side, whose order must not matter. It tells of
// all their stalls at once, so that one edit can mend them, under the reason that sorts first.
func Together(errs ...error) error {
	worst := Worst(errs...)
	if worst == nil || RequestFailed(worst) || !Of(worst).Failed() {
		return worst
	}
	var equals []*Outcome
	for _, err := range errs {
		if err != nil && Of(err).Failed() && Of(err).Stalled == Of(worst).Stalled {
			equals = append(equals, Of(err))
		}
	}
	slices.SortFunc(equals, func(a, b *Outcome) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Message, b.Message))
	})
	if len(equals) == 1 || !equals[0].Stalled {
		return equals[0]
	}
	var messages []string
	for _, stall := range equals {
		messages = append(messages, strings.TrimSuffix(stall.Message, "."))
	}
	return Stall(equals[0].Reason, "%s.", strings.Join(slices.Compact(messages), "; "))
}
