package change

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// DryRun says whether a write is left out, as kubectl's flag does.
type DryRun string

// The values of DryRun.
const (
	DryRunNone DryRun = "none"
	// DryRunClient sends no write.
	DryRunClient DryRun = "client"
	// DryRunServer has the API server check the write, and store nothing.
	DryRunServer DryRun = "server"
)

// Action is what became of a TenantNamespace.
type Action string

// The values of Action.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
)

// Change holds the fields to set. Empty ones, and all others of the TenantNamespace, stay as they are.
type Change struct {
	State           v1alpha1.State
	NamespacePolicy v1alpha1.NamespacePolicy
	RemovalStrategy v1alpha1.RemovalStrategy
	Profile, Team   string
	DryRun          DryRun
	// Suspension marks a change that only suspends or resumes.
	Suspension bool
}

// Check says why the change cannot be made to a TenantNamespace, which is nil where there is none.
func (c Change) Check(tenant *v1alpha1.TenantNamespace) error {
	switch {
	case tenant == nil:
		return nil
	case c.State != v1alpha1.StateOffboarded && tenant.DeletionTimestamp != nil:
		return fmt.Errorf("the TenantNamespace of %s is being deleted; onboard it again once kubectl wait --for=delete tns/%[1]s returns", tenant.Name)
	case c.State == v1alpha1.StateOffboarded && tenant.Spec.DeletionProtection:
		return fmt.Errorf(`%s has deletionProtection; to lift it, run: kubectl patch tns %[1]s --type=merge -p '{"spec":{"deletionProtection":false}}'`, tenant.Name)
	}
	return nil
}

// Applied returns a copy of a TenantNamespace with the change made.
func (c Change) Applied(tenant *v1alpha1.TenantNamespace) *v1alpha1.TenantNamespace {
	tenant = tenant.DeepCopy()
	spec := &tenant.Spec
	spec.State = c.State
	spec.NamespacePolicy = cmp.Or(c.NamespacePolicy, spec.NamespacePolicy)
	spec.RemovalStrategy = cmp.Or(c.RemovalStrategy, spec.RemovalStrategy)
	spec.Profile = cmp.Or(c.Profile, spec.Profile)
	spec.Team = cmp.Or(c.Team, spec.Team)
	return tenant
}

// Alters says whether the change makes a difference to a TenantNamespace.
func (c Change) Alters(tenant *v1alpha1.TenantNamespace) bool {
	old, next := tenant.Spec, c.Applied(tenant).Spec
	return c.keeps(tenant) || old.State != next.State || old.NamespacePolicy != next.NamespacePolicy ||
		old.RemovalStrategy != next.RemovalStrategy || old.Profile != next.Profile || old.Team != next.Team
}

// Write makes the change to the TenantNamespace that was read as old, or creates one where old is nil.
func (c Change) Write(ctx context.Context, client *cluster.Client, name string, old *v1alpha1.TenantNamespace) (*v1alpha1.TenantNamespace, Action, error) {
	if old == nil {
		tenant, err := c.create(ctx, client, name)
		if !apierrors.IsAlreadyExists(err) {
			return tenant, Created, err
		}
		// Enrollment, or somebody else, was quicker.
		tenants, err := client.Tenants(ctx, name)
		if err != nil {
			return nil, "", err
		}
		old = tenants[0]
	}
	if !c.Alters(old) {
		return old, Unchanged, nil
	}
	tenant, err := c.update(ctx, client, old)
	return tenant, Updated, err
}

func (c Change) create(ctx context.Context, client *cluster.Client, name string) (*v1alpha1.TenantNamespace, error) {
	tenant := c.Applied(&v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	if c.DryRun == DryRunClient {
		return tenant, nil
	}
	return client.Tenancy.TenantNamespaces().Create(ctx, tenant, metav1.CreateOptions{FieldManager: marks.PluginFieldManager, DryRun: c.dryRunOption()})
}

// declares says whether the change takes a TenantNamespace from enrollment, which would undo it otherwise.
// Enrollment leaves a suspension alone, and a preview that is only stopped must still expire.
func (c Change) declares(tenant *v1alpha1.TenantNamespace) bool {
	_, preview := previews.Of(tenant)
	return c.keeps(tenant) || (!preview && !c.Suspension)
}

// keeps says whether the change onboards a preview, which makes it an ordinary tenant.
func (c Change) keeps(tenant *v1alpha1.TenantNamespace) bool {
	_, preview := previews.Of(tenant)
	return preview && c.State == v1alpha1.StateOnboarded && !c.Suspension
}

// update declares a TenantNamespace by dropping its source label: the trace of an apply would go with the next write of its fields.
func (c Change) update(ctx context.Context, client *cluster.Client, old *v1alpha1.TenantNamespace) (*v1alpha1.TenantNamespace, error) {
	declares := c.declares(old)
	if declares && c.Profile == "" {
		// A declared TenantNamespace does not follow the namespace's label, so it must name the profile itself.
		var err error
		if c.Profile, err = client.PickedProfile(ctx, old); err != nil {
			return nil, err
		}
	}
	if c.DryRun == DryRunClient {
		tenant := c.Applied(old)
		if declares {
			delete(tenant.Labels, v1alpha1.LabelSource)
		}
		return tenant, nil
	}
	var patch mergePatch
	patch.Metadata.UID = old.UID
	if declares {
		patch.Metadata.Labels = map[string]*string{v1alpha1.LabelSource: nil}
	}
	if !declares && old.Labels[v1alpha1.LabelSource] != "" && marks.Declared(old) {
		// This write may erase the trace of the apply that declared it, which the controller may have yet to see.
		patch.Metadata.Annotations = map[string]string{v1alpha1.AnnotationDeclared: "true"}
	}
	patch.Spec = c.Applied(&v1alpha1.TenantNamespace{}).Spec
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: marks.PluginFieldManager, DryRun: c.dryRunOption()}
	return client.Tenancy.TenantNamespaces().Patch(ctx, old.Name, types.MergePatchType, body, options)
}

type mergePatch struct {
	Metadata struct {
		// UID keeps the patch off a later TenantNamespace of the same name.
		UID types.UID `json:"uid"`
		// Labels that are nil are removed.
		Labels      map[string]*string `json:"labels,omitempty"`
		Annotations map[string]string  `json:"annotations,omitempty"`
	} `json:"metadata"`
	Spec v1alpha1.TenantNamespaceSpec `json:"spec"`
}

func (c Change) dryRunOption() []string {
	if c.DryRun == DryRunServer {
		return []string{metav1.DryRunAll}
	}
	return nil
}

// Caveat says who else has a say in a TenantNamespace that the change alters. It is empty where nobody has.
func (c Change) Caveat(tenant *v1alpha1.TenantNamespace) string {
	switch {
	case tenant == nil || !c.Alters(tenant):
		return ""
	case c.keeps(tenant):
		return fmt.Sprintf("it was the preview of the claim %s, and now stays for good", tenant.Annotations[v1alpha1.AnnotationClaim])
	case marks.Enrolled(tenant) && c.declares(tenant):
		return fmt.Sprintf("the label %s and the static list no longer decide over this TenantNamespace; to let them again, delete it", v1alpha1.LabelManaged)
	}
	if tool := cluster.GitOpsTool(tenant); tool != "" {
		return tool + " manages this TenantNamespace and may undo the change; make it in Git too"
	}
	return ""
}
