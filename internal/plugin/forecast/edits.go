package forecast

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"golang.org/x/sync/errgroup"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/scheme"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// parallelDryRuns is how many manifests the API server is asked about at once.
const parallelDryRuns = 16

var strictDecoder = serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()

// Edit is an object as it is, and as it would be.
type Edit struct {
	// Before is nil for a new object, and After for one that is pruned.
	Before, After metav1.Object
	// Unchecked means that the user may not write the object, so that the API server could not check After.
	Unchecked bool
}

// Edits works out what applying each manifest would leave. The API server checks each tenant, profile and team that
// makes a difference, in a dry run. The error names every manifest that it refuses, or of which the result cannot be known.
// manager is the field manager that is to apply them, or is empty for whichever applied each object last.
func Edits(ctx context.Context, client *cluster.Client, world *World, manifests []Manifest, manager string) ([]Edit, error) {
	edits, refusals := make([]Edit, len(manifests)), make([]error, len(manifests))
	history := &history{client: client, manager: manager}
	var dryRuns errgroup.Group
	dryRuns.SetLimit(parallelDryRuns)
	for i, m := range manifests {
		dryRuns.Go(func() error {
			current, err := world.current(ctx, client, m)
			if err == nil {
				edits[i], err = edit(ctx, history, m, current)
			}
			if err != nil {
				refusals[i] = fmt.Errorf("%s: %s: %w", m.Source, m, err)
			}
			return nil
		})
	}
	return edits, errors.Join(dryRuns.Wait(), errors.Join(refusals...))
}

// edit tries each way in which the object has been applied, and fails unless they all come to the same.
func edit(ctx context.Context, history *history, m Manifest, current metav1.Object) (result Edit, err error) {
	writers, err := history.writersOf(ctx, m, current)
	if err != nil {
		return Edit{}, err
	}
	for i, writer := range writers {
		next, err := editAs(ctx, history.client, m, current, writer)
		if err != nil {
			return Edit{}, err
		}
		if i > 0 && len(Edit{Before: result.After, After: next.After}.changes()) > 0 {
			return Edit{}, fmt.Errorf("both %s and %s apply it, and would each leave something else: say with --field-manager which applies these files", writers[0].manager, writer.manager)
		}
		result = next
	}
	return result, nil
}

func editAs(ctx context.Context, client *cluster.Client, m Manifest, current metav1.Object, by writer) (Edit, error) {
	request, err := newApply(m, current, by)
	if err != nil {
		return Edit{}, err
	}
	local := Edit{Before: current}
	var malformed error
	// The namespace of another kind of object may be in the same input, and a dry run would not find it.
	if local.After, malformed = request.locally(); !m.ours() || (malformed == nil && current != nil && len(local.changes()) == 0) {
		return local, malformed
	}
	after, err := request.dryRun(ctx, client)
	if apierrors.IsForbidden(err) && !request.allowed(ctx, client) {
		local.Unchecked = true
		return local, malformed
	}
	return Edit{Before: current, After: after}, err
}

// apply is the request by which a manifest would reach the cluster. A field that the manifest
// leaves out goes if the writer's last apply set it, and stays if somebody else did.
type apply struct {
	manifest *unstructured.Unstructured
	by       writer
	// current is the object as JSON, and patch is the writer's merge patch. Both are nil for a new object.
	current, patch []byte
}

func newApply(m Manifest, current metav1.Object, by writer) (a apply, err error) {
	a = apply{manifest: m.DeepCopy(), by: by}
	dropServerFields(a.manifest.Object)
	if !m.ours() {
		a.manifest.SetNamespace(m.GetNamespace())
	}
	if current == nil {
		return a, nil
	}
	last := runtime.DeepCopyJSON(by.last)
	dropServerFields(last)
	if _, metadataOnly := current.(*metav1.PartialObjectMetadata); metadataOnly {
		// The rest has not been read, so the patch must bring all of it.
		maps.DeleteFunc(last, func(field string, _ any) bool { return field != "metadata" })
	}
	if by.manager == clientSide {
		// The annotation is what turns an enrolled tenant into a declared one.
		text := cmp.Or(current.GetAnnotations()[corev1.LastAppliedConfigAnnotation], "{}")
		err = unstructured.SetNestedField(a.manifest.Object, text, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	}
	if _, byHelm := releaseOf(current); byHelm {
		// Helm adds this as it installs, so its templates need not.
		err = errors.Join(err, unstructured.SetNestedField(a.manifest.Object, "Helm", "metadata", "labels", v1alpha1.LabelManagedBy))
	}

	var errs [3]error
	var lastJSON, wanted []byte
	a.current, errs[0] = json.Marshal(current)
	lastJSON, errs[1] = json.Marshal(last)
	wanted, errs[2] = a.manifest.MarshalJSON()
	if err := errors.Join(append(errs[:], err)...); err != nil {
		return a, fmt.Errorf("compare with what was last applied: %w", err)
	}
	if by.keepsDrift {
		a.patch, err = jsonpatch.CreateMergePatch(lastJSON, wanted)
	} else {
		a.patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch(lastJSON, wanted, a.current)
	}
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
	if empty := bearing[a.manifest.GroupVersionKind().GroupKind()]; empty != nil {
		object := empty()
		err := json.Unmarshal(result, object)
		object.SetNamespace(a.manifest.GetNamespace())
		return object, err
	}
	object, _, err := strictDecoder.Decode(result, nil, nil)
	if err != nil {
		return nil, err
	}
	if team, ok := object.(*v1alpha1.TenantTeam); ok && team.Spec.Previews != nil {
		previews := team.Spec.Previews
		previews.Max, previews.MaxLifetime = cmp.Or(previews.Max, new(int32(10))), cmp.Or(previews.MaxLifetime, "72h")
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
	case a.by.serverSide:
		options.FieldManager, options.Force = a.by.manager, new(true)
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

func (a apply) allowed(ctx context.Context, client *cluster.Client) bool {
	if a.current == nil {
		return allowed(ctx, client, "create", a.manifest.GetKind(), "")
	}
	return allowed(ctx, client, "patch", a.manifest.GetKind(), a.manifest.GetName())
}

// allowed tells a user's lack of rights from an admission policy's refusal, as both are Forbidden.
func allowed(ctx context.Context, client *cluster.Client, verb, kind, name string) bool {
	right := &authorizationv1.ResourceAttributes{Verb: verb, Group: v1alpha1.GroupName, Resource: resources[kind].Resource, Name: name}
	review, err := client.Kube.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx,
		&authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: right}}, metav1.CreateOptions{})
	return err != nil || review.Status.Allowed
}
