package status

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

func TestOf(t *testing.T) {
	for reason, err := range map[string]error{
		v1alpha1.ReasonAPIError:      errors.New("refused"),
		v1alpha1.ReasonTimeout:       fmt.Errorf("create: %w", &url.Error{Op: "Post", URL: "https://server/api", Err: context.DeadlineExceeded}),
		v1alpha1.ReasonInternalError: &panics.Error{Value: "boom"},
	} {
		if got := Of(err); got.Reason != reason || !got.Failed() || !got.Retry || strings.Contains(got.Message, "https://") {
			t.Errorf("%v became %+v", err, got)
		}
	}
}

func TestNoResultHidesOneThatIsWorse(t *testing.T) {
	rising := []error{nil, Wait(v1alpha1.ReasonRemoving, "wait"), Stall(v1alpha1.ReasonPodsDoNotFit, "stall"), Fail(v1alpha1.ReasonConflict, "conflict"), errors.New("request")}
	for i, worse := range rising {
		for _, milder := range rising[:i+1] {
			if !errors.Is(Worst(milder, worse), worse) || !errors.Is(Worst(worse, milder), worse) {
				t.Errorf("%v hides %v", milder, worse)
			}
		}
	}
}

func TestBoundGivesOneValidLine(t *testing.T) {
	got := Bound("a\n\x1b[2J\xff"+strings.Repeat("é", 50), 21)
	if len(got) > 21 || !utf8.ValidString(got) || strings.ContainsAny(got, "\n\x1b") || !strings.HasSuffix(got, "...") {
		t.Errorf("got %q", got)
	}
}
