package forecast

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// The field managers of kubectl apply on each side, and of Helm.
const (
	clientSide = "kubectl-client-side-apply"
	ServerSide = "kubectl"
	helm       = "helm"
)

// writer is one way in which an object is applied. Each tool remembers in its own place what it applied last.
type writer struct {
	manager string
	// last is what it applied last, in the form of a manifest.
	last       map[string]any
	serverSide bool
	// keepsDrift means that it sends only what has changed since then, and so leaves others' edits of its fields.
	keepsDrift bool
}

// history finds out how objects have been applied.
type history struct {
	client *cluster.Client
	// manager is the only one to go by, if it is set.
	manager string
	// releases has a function that reads each Helm release once, by its namespace and name.
	releases sync.Map
}

func releaseOf(object metav1.Object) (types.NamespacedName, bool) {
	notes := object.GetAnnotations()
	release := types.NamespacedName{Namespace: notes["meta.helm.sh/release-namespace"], Name: notes["meta.helm.sh/release-name"]}
	return release, release.Name != ""
}

// appliers returns the entries of those who apply an object on the server's side. One who sets only labels counts only if there is no other.
func appliers(object metav1.Object) []metav1.ManagedFieldsEntry {
	all := slices.DeleteFunc(slices.Clone(object.GetManagedFields()), func(entry metav1.ManagedFieldsEntry) bool {
		return !marks.IsApply(entry) || entry.Manager == "kubectl-last-applied"
	})
	_, byHelm := releaseOf(object)
	if slices.ContainsFunc(all, ownsSpec) || byHelm || object.GetAnnotations()[corev1.LastAppliedConfigAnnotation] != "" {
		return slices.DeleteFunc(all, func(entry metav1.ManagedFieldsEntry) bool {
			return !ownsSpec(entry) && !strings.HasPrefix(entry.Manager, helm)
		})
	}
	return all
}

func ownsSpec(entry metav1.ManagedFieldsEntry) bool { return marks.Owns(entry, "spec") }

// writersOf returns at least one way to apply a manifest. An object that nobody has applied, as after kubectl create, gets that of kubectl apply.
func (h *history) writersOf(ctx context.Context, m Manifest, current metav1.Object) (writers []writer, err error) {
	byKubectl := writer{manager: clientSide, last: map[string]any{}}
	if current == nil {
		return []writer{byKubectl}, nil
	}
	if text := current.GetAnnotations()[corev1.LastAppliedConfigAnnotation]; text != "" {
		if err := json.Unmarshal([]byte(text), &byKubectl.last); err != nil {
			return nil, fmt.Errorf("cannot read what was last applied: %w", err)
		}
		writers = append(writers, byKubectl)
	}
	for _, entry := range appliers(current) {
		writers = append(writers, writer{manager: entry.Manager, last: ownedBy(entry, current), serverSide: true})
	}
	_, byHelm := releaseOf(current)
	if byHelm && (h.manager == "" || h.manager == helm) && !slices.ContainsFunc(writers, func(w writer) bool { return strings.HasPrefix(w.manager, helm) }) {
		byHelm, err := h.helmClientSide(ctx, m, current)
		if err != nil {
			return nil, err
		}
		writers = append(writers, byHelm)
	}

	if h.manager != "" {
		writers = slices.DeleteFunc(writers, func(w writer) bool { return w.manager != h.manager })
	}
	if len(writers) == 0 && h.manager != "" && h.manager != clientSide {
		return []writer{{manager: h.manager, last: byKubectl.last, serverSide: true}}, nil
	} else if len(writers) == 0 {
		return []writer{byKubectl}, nil
	}
	return writers, nil
}

// helmClientSide is the way of Helm 3, which Helm 4 keeps for the releases that it inherits. It compares with the manifest in the release's Secret.
func (h *history) helmClientSide(ctx context.Context, m Manifest, current metav1.Object) (writer, error) {
	release, _ := releaseOf(current)
	read, _ := h.releases.LoadOrStore(release, sync.OnceValues(func() ([]Manifest, error) {
		text, err := h.client.HelmManifest(ctx, release)
		if err != nil {
			return nil, err
		}
		return parse(text)
	}))
	released, err := read.(func() ([]Manifest, error))()
	if i := slices.IndexFunc(released, func(last Manifest) bool { return last.String() == m.String() }); i >= 0 {
		return writer{manager: helm, last: released[i].Object, keepsDrift: true}, nil
	} else if err == nil {
		return writer{manager: helm, last: map[string]any{}, keepsDrift: true}, nil
	}

	// The managed fields tell the same, for as long as nobody else has edited the spec.
	byHelm := writer{manager: helm, last: map[string]any{}}
	for _, entry := range current.GetManagedFields() {
		if strings.HasPrefix(entry.Manager, helm) {
			byHelm.last = ownedBy(entry, current)
		} else if ownsSpec(entry) {
			return byHelm, fmt.Errorf("%s has edited it since Helm did, so only release %s tells what an upgrade would do: %w", entry.Manager, release, err)
		}
	}
	return byHelm, nil
}

// ownedBy returns the fields of an object that one manager owns. A list counts as one field.
func ownedBy(entry metav1.ManagedFieldsEntry, object metav1.Object) map[string]any {
	var fields map[string]any
	whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) != nil {
		return map[string]any{}
	}
	return pick(whole, fields)
}

func pick(object, fields map[string]any) map[string]any {
	picked := map[string]any{}
	for key, value := range object {
		inner, owned := fields["f:"+key].(map[string]any)
		if nested, isMap := value.(map[string]any); owned && isMap {
			picked[key] = pick(nested, inner)
		} else if owned {
			picked[key] = value
		}
	}
	return picked
}
