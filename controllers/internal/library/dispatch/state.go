package dispatch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
)

// Action is what a subscriber is to do about a namespace.
type Action int

// The values of Action.
const (
	// Remove tears down whatever was added.
	Remove Action = iota
	// Serve adds the tenant and keeps it resynced.
	Serve
	// Release leaves what was added as it is, for as long as that namespace lives.
	Release
)

// Goal is what should become of one namespace. The zero Goal leaves nothing of it.
type Goal struct {
	Action Action
	// UID is the namespace's. It is empty for a static one that could not be read.
	UID types.UID
	// Granted means that the controller has had its turn to grant access, and nothing stood in its way.
	Granted bool
	// Unfinished calls Remove even where this process never called Add: an earlier one may have.
	Unfinished bool
	// TenantNamespaceDeleted means that only the deletion of the TenantNamespace asks for Remove.
	TenantNamespaceDeleted bool
}

// sameAs reports whether work done for one goal counts for the other.
func (g Goal) sameAs(other Goal) bool { return g.Action == other.Action && g.UID == other.UID }

// state is where one subscriber stands with one namespace.
type state struct {
	goal Goal
	// since is when the goal was set or access was granted.
	since time.Time
	// epoch counts goals, so that a call's result is not taken for a later one's.
	epoch int
	// interrupt ends the Add or Resync under way.
	interrupt context.CancelFunc

	// held is the tenant that Add was called with, whatever came of it.
	held *component.Tenant
	// life is the UID of that namespace, which may have been learnt since.
	life  types.UID
	added bool

	// settled means that err is the result for goal.
	settled    bool
	err        error
	nextResync time.Time
}

// operation is the next thing to do about a state.
type operation string

const (
	nothing  operation = ""
	add      operation = "add"
	resync   operation = "resync"
	remove   operation = "remove"
	supplant operation = "remove the earlier namespace of this name"
)

func (s *state) next(now time.Time) operation {
	if s.life == "" {
		s.life = s.goal.UID
	}
	switch {
	case s.held != nil && s.goal.Action == Remove:
		return remove
	case s.held != nil && s.life != s.goal.UID:
		return supplant
	case s.goal.Action != Serve:
		return nothing
	case !s.added:
		return add
	case !s.settled || s.err != nil || !now.Before(s.nextResync):
		return resync
	}
	return nothing
}

// awaitsAccess reports whether a refusal is to be expected: the controller
// grants access while subscribers try it, and RBAC takes a moment to hear of it.
func (s *state) awaitsAccess() bool {
	return s.goal.Action == Serve && apierrors.IsForbidden(s.err) && (!s.goal.Granted || time.Since(s.since) < accessPatience)
}
