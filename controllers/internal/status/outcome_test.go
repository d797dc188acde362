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
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/panics"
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

func TestAFailureOutranksAWait(t *testing.T) {
	wait, failure := Wait(v1alpha1.ReasonRemoving, "wait"), errors.New("failure")
	if !errors.Is(Worst(nil, wait, failure), failure) || !errors.Is(Worst(nil, wait), wait) || Worst(nil, nil) != nil {
		t.Error("Worst picked the wrong one")
	}
}

func TestBoundGivesOneValidLine(t *testing.T) {
	got := Bound("a\n\x1b[2J\xff"+strings.Repeat("é", 50), 21)
	if len(got) > 21 || !utf8.ValidString(got) || strings.ContainsAny(got, "\n\x1b") || !strings.HasSuffix(got, "...") {
		t.Errorf("got %q", got)
	}
}
