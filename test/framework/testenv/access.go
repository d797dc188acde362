package testenv

import (
	"context"
	"fmt"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Access is a question for a SubjectAccessReview.
type Access struct {
	User   string
	Groups []string
	Verb   string
	// Resource is written as for kubectl: "pods", "pods/log", "functions.fission.io/status".
	Resource  string
	Namespace string
	Name      string
}

// ServiceAccountUser is the user name of a ServiceAccount.
func ServiceAccountUser(namespace, name string) string {
	return "system:serviceaccount:" + namespace + ":" + name
}

// Allowed asks the API server once. Its authorizer trails a change by a moment:
// after one, use WaitAllowed or WaitDenied.
func (e *Env) Allowed(t testing.TB, access Access) bool {
	t.Helper()
	qualified, subresource, _ := strings.Cut(access.Resource, "/")
	resource, group, _ := strings.Cut(qualified, ".")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:   access.User,
		Groups: append(implicitGroups(access.User), access.Groups...),
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: access.Verb, Group: group, Resource: resource, Subresource: subresource,
			Namespace: access.Namespace, Name: access.Name,
		},
	}}
	review, err := e.Kube.AuthorizationV1().SubjectAccessReviews().Create(context.Background(), review, metav1.CreateOptions{})
	Must(t, err)
	return review.Status.Allowed
}

// WaitAllowed waits until the access is granted.
func (e *Env) WaitAllowed(t testing.TB, access Access) {
	t.Helper()
	e.waitAccess(t, access, true)
}

// WaitDenied waits until the access is refused.
func (e *Env) WaitDenied(t testing.TB, access Access) {
	t.Helper()
	e.waitAccess(t, access, false)
}

func (e *Env) waitAccess(t testing.TB, access Access, want bool) {
	t.Helper()
	Eventually(t, fmt.Sprintf("allowed=%t for %+v", want, access), func() error {
		if got := e.Allowed(t, access); got != want {
			return fmt.Errorf("allowed=%t", got)
		}
		return nil
	})
}

// implicitGroups are those that authentication would add.
func implicitGroups(user string) []string {
	groups := []string{"system:authenticated"}
	if account, ok := strings.CutPrefix(user, "system:serviceaccount:"); ok {
		namespace, _, _ := strings.Cut(account, ":")
		groups = append(groups, "system:serviceaccounts", "system:serviceaccounts:"+namespace)
	}
	return groups
}
