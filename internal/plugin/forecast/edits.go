package forecast

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/scheme"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// parallelDryRuns is how many manifests the API server is asked about at once.
const parallelDryRuns = 16

var strictDecoder = serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()

// Edit is a TenantNamespace, TenantProfile or TenantTeam as it is, and as it would be.
type Edit struct {
	// Before is nil for a new object.
	Before, After metav1.Object
	// Unchecked means that the user may not write the object, so that the API server could not check After.
	Unchecked bool
}

// Edits works out what applying each manifest would leave. The API server checks each
// one that makes a difference, in a dry run. The error names every manifest that it refuses.
func Edits(ctx context.Context, client *cluster.Client, world *World, manifests []Manifest) ([]Edit, error) {
	edits, refusals := make([]Edit, len(manifests)), make([]error, len(manifests))
	var dryRuns errgroup.Group
	dryRuns.SetLimit(parallelDryRuns)
	for i, m := range manifests {
		dryRuns.Go(func() error {
			var err error
			if edits[i], err = edit(ctx, client, m, world.find(m.GetKind(), m.GetName())); err != nil {
				refusals[i] = fmt.Errorf("%s: %s: %w", m.Source, m, err)
			}
			return nil
		})
	}
	return edits, errors.Join(dryRuns.Wait(), errors.Join(refusals...))
}

func edit(ctx context.Context, client *cluster.Client, m Manifest, current metav1.Object) (Edit, error) {
	request, err := newApply(m, current)
	if err != nil {
		return Edit{}, err
	}
	local := Edit{Before: current}
	var malformed error
	if local.After, malformed = request.locally(); malformed == nil && current != nil && len(local.changes()) == 0 {
		return local, nil
	}
	after, err := request.dryRun(ctx, client)
	if apierrors.IsForbidden(err) && !request.allowed(ctx, client) {
		local.Unchecked = true
		return local, malformed
	}
	return Edit{Before: current, After: after}, err
}

// apply is the request by which a manifest would reach the cluster. A field that the manifest
// leaves out goes if the last apply set it, and stays if somebody else did.
type apply struct {
	manifest *unstructured.Unstructured
	// current is the object as JSON, and patch is the merge patch of kubectl apply. Both are nil for a new object.
	current, patch []byte
	// manager is set where the object is applied on the server's side, as by Flux.
	manager string
}

func newApply(m Manifest, current metav1.Object) (apply, error) {
	a := apply{manifest: m.DeepCopy()}
	dropServerFields(a.manifest.Object)
	if current == nil {
		return a, nil
	}
	var err error
	if a.current, err = json.Marshal(current); err != nil {
		return a, err
	}
	var last map[string]any
	lastText, appliedByKubectl := current.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if i := slices.IndexFunc(current.GetManagedFields(), marks.IsApply); i >= 0 && !appliedByKubectl {
		// The dry run goes by the managed fields. Without one, the whole spec counts as that manager's.
		a.manager = current.GetManagedFields()[i].Manager
		err = json.Unmarshal(a.current, &last)
		last = map[string]any{"spec": last["spec"]}
	} else {
		// The annotation is what turns an enrolled tenant into a declared one.
		lastText = cmp.Or(lastText, "{}")
		err = errors.Join(json.Unmarshal([]byte(lastText), &last),
			unstructured.SetNestedField(a.manifest.Object, lastText, "metadata", "annotations", corev1.LastAppliedConfigAnnotation))
		dropServerFields(last)
	}
	lastJSON, lastErr := json.Marshal(last)
	wanted, wantedErr := a.manifest.MarshalJSON()
	if err := errors.Join(err, lastErr, wantedErr); err != nil {
		return a, fmt.Errorf("compare with what was last applied: %w", err)
	}
	a.patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch(lastJSON, wanted, a.current)
	return a, err
}

// dropServerFields lets the output of kubectl get serve as a manifest, however old it is.
func dropServerFields(object map[string]any) {
	delete(object, "status")
	metadata, _ := object["metadata"].(map[string]any)
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "namespace"} {
		delete(metadata, field)
	}
	if metadata["annotations"] == nil {
		delete(metadata, "annotations")
	}
}

// locally gives the result without the API server's checks.
func (a apply) locally() (metav1.Object, error) {
	result, err := a.manifest.MarshalJSON()
	if a.current != nil {
		result, err = jsonpatch.MergePatch(a.current, a.patch)
	}
	if err != nil {
		return nil, err
	}
	object, _, err := strictDecoder.Decode(result, nil, nil)
	if err != nil {
		return nil, err
	}
	if tenant, ok := object.(*v1alpha1.TenantNamespace); ok {
		spec := &tenant.Spec
		spec.State = cmp.Or(spec.State, v1alpha1.StateOnboarded)
		spec.NamespacePolicy = cmp.Or(spec.NamespacePolicy, v1alpha1.NamespacePolicyCreate)
		spec.RemovalStrategy = cmp.Or(spec.RemovalStrategy, v1alpha1.RemovalStrategyDispatchRemove)
	}
	return object.(metav1.Object), nil
}

// dryRun gives the result as the API server would store it.
func (a apply) dryRun(ctx context.Context, client *cluster.Client) (metav1.Object, error) {
	objects, name := client.Dynamic.Resource(resources[a.manifest.GetKind()]), a.manifest.GetName()
	options := metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	var result *unstructured.Unstructured
	wanted, err := a.manifest.MarshalJSON()
	switch {
	case err != nil:
	case a.current == nil:
		result, err = objects.Create(ctx, a.manifest, metav1.CreateOptions{DryRun: options.DryRun, FieldValidation: options.FieldValidation})
	case a.manager != "":
		options.FieldManager, options.Force = a.manager, new(true)
		result, err = objects.Patch(ctx, name, types.ApplyPatchType, wanted, options)
	default:
		result, err = objects.Patch(ctx, name, types.MergePatchType, a.patch, options)
	}
	if err != nil {
		return nil, err
	}
	stored, err := result.MarshalJSON()
	if err != nil {
		return nil, err
	}
	// Not strictly: the cluster's CRDs may be newer than the plugin.
	object, _, err := scheme.Codecs.UniversalDeserializer().Decode(stored, nil, nil)
	if err != nil {
		return nil, err
	}
	return object.(metav1.Object), nil
}

// allowed tells a user's lack of rights from an admission policy's refusal, as both are Forbidden.
func (a apply) allowed(ctx context.Context, client *cluster.Client) bool {
	right := &authorizationv1.ResourceAttributes{Verb: "create", Group: v1alpha1.GroupName, Resource: resources[a.manifest.GetKind()].Resource}
	if a.current != nil {
		right.Verb, right.Name = "patch", a.manifest.GetName()
	}
	review, err := client.Kube.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx,
		&authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: right}}, metav1.CreateOptions{})
	return err != nil || review.Status.Allowed
}
