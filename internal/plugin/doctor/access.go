package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const (
	// parallelTenants is how many tenants are reviewed at once.
	parallelTenants = 16
	// sampledTenants is how many tenants the API server is asked about in full, whatever
	// RBAC shows. That finds another authorizer that overrules RBAC.
	sampledTenants = 20
)

// right is a verb on a resource, written as resource.group/subresource.
type right struct{ verb, resource string }

// need is a right that one of Fission's accounts cannot work without.
type need struct {
	account string
	right
	// binding, where set, limits the need to tenants that should have that RoleBinding.
	binding string
}

// needs is written from what the components do, not read from their roles, so it also catches an edited role.
var needs = []need{
	{account: plan.FetcherAccount, right: right{"get", "packages.fission.io"}},
	{account: plan.FetcherAccount, right: right{"get", "secrets"}},
	{account: plan.FetcherAccount, right: right{"create", "events"}},
	{account: plan.BuilderAccount, right: right{"get", "packages.fission.io"}},
	{account: "fission-executor", right: right{"watch", "functions.fission.io"}},
	{account: "fission-executor", right: right{"create", "deployments.apps"}},
	{account: "fission-buildermgr", right: right{"watch", "packages.fission.io"}},
	{account: "fission-buildermgr", right: right{"create", "deployments.apps"}},
	{account: "fission-router", right: right{"watch", "httptriggers.fission.io"}},
	{account: "fission-router", right: right{"watch", "endpointslices.discovery.k8s.io"}, binding: "fission-router-dataplane"},
	{account: "fission-kubewatcher", right: right{"watch", "pods"}, binding: "fission-tenancy-kubewatcher"},
	{account: "fission-keda", right: right{"create", "deployments.apps"}, binding: "fission-tenancy-keda"},
}

// question asks whether a subject has a right in a namespace, or in all where it is empty.
type question struct {
	subject   rbacv1.Subject
	namespace string
	right
}

// checkAccess asks the API server's authorizer about Active tenants. The others claim no access.
func (e *exam) checkAccess(ctx context.Context) error {
	grants := e.readGrants(ctx)
	active := slices.DeleteFunc(slices.Clone(e.tenants), func(r *v1alpha1.TenantNamespace) bool { return r.Status.Phase != v1alpha1.PhaseActive })
	denied := make([][]string, len(active))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelTenants)
	for i, tenant := range active {
		group.Go(func() (err error) {
			questions := e.questions(tenant)
			if i >= sampledTenants {
				questions = slices.DeleteFunc(questions, grants.plainly)
			}
			denied[i], err = e.denied(ctx, questions)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, tenant := range active {
		if len(denied[i]) > 0 {
			e.add(Problem, "Check the RoleBindings that kubectl tenancy status "+tenant.Name+" shows, and the rules of their roles.",
				"%s is Active, but %s.", tenant.Name, status.Names(denied[i]))
		}
	}
	e.passUnlessFound("The API server grants every Active tenant its access (%d in all).", len(active))
	return nil
}

// questions asks after what Fission's accounts and the members should be able to do in a tenant.
func (e *exam) questions(tenant *v1alpha1.TenantNamespace) []question {
	name, installation, objects := tenant.Name, e.setup.Fission, plan.Objects(e.around().Input(tenant))
	homes := map[string]string{plan.FetcherAccount: name, plan.BuilderAccount: name}
	if !installation.Dynamic() {
		homes[plan.FetcherAccount], homes[plan.BuilderAccount] = installation.PodNamespaces(name)
	}
	var questions []question
	for _, need := range needs {
		if need.binding == "" || objects.Find(plan.KindRoleBinding, need.binding).Want != nil {
			home := cmp.Or(homes[need.account], installation.Namespace)
			questions = append(questions, question{serviceAccount(home, need.account), name, need.right})
		}
	}
	for _, role := range plan.Roles {
		verb := "create"
		if role == v1alpha1.RoleViewer {
			verb = "list"
		}
		if binding, wanted := objects.Find(plan.KindRoleBinding, plan.RoleName(role)).Want.(*rbacv1.RoleBinding); wanted {
			for _, subject := range binding.Subjects {
				subject.APIGroup = ""
				questions = append(questions, question{subject, name, right{verb, "functions.fission.io"}})
			}
		}
	}
	return questions
}

// denied returns a phrase for each question that the authorizer answers with no.
func (e *exam) denied(ctx context.Context, questions []question) ([]string, error) {
	var phrases []string
	for _, q := range questions {
		review, err := e.client.Kube.AuthorizationV1().SubjectAccessReviews().Create(ctx, q.review(), metav1.CreateOptions{})
		if err != nil {
			return nil, err
		}
		if !review.Status.Allowed {
			phrases = append(phrases, fmt.Sprintf("%s %s cannot %s %s", q.subject.Kind, q.subject.Name, q.verb, q.resource))
		}
	}
	return phrases, nil
}

func (q question) review() *authorizationv1.SubjectAccessReview {
	resource, subresource, _ := strings.Cut(q.resource, "/")
	resource, group, _ := strings.Cut(resource, ".")
	spec := authorizationv1.SubjectAccessReviewSpec{
		Groups: []string{"system:authenticated"},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: q.namespace, Verb: q.verb, Group: group, Resource: resource, Subresource: subresource,
		},
	}
	switch subject := q.subject; subject.Kind {
	case rbacv1.ServiceAccountKind:
		spec.User = "system:serviceaccount:" + subject.Namespace + ":" + subject.Name
		spec.Groups = append(spec.Groups, "system:serviceaccounts", "system:serviceaccounts:"+subject.Namespace)
	case rbacv1.GroupKind:
		spec.Groups = append(spec.Groups, subject.Name)
	default:
		spec.User = subject.Name
	}
	return &authorizationv1.SubjectAccessReview{Spec: spec}
}

func serviceAccount(namespace, name string) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}
}
