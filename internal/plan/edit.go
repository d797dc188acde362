package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// LabelPodSecurity sets the Pod Security level of a namespace.
const LabelPodSecurity = "pod-security.kubernetes.io/enforce"

// ledger says how to undo the edits of one object. It is kept in the object's
// AnnotationGuardrails, so that one write changes both, and a backup has both.
// The policy fission-tenancy-marks lets nobody but the controller change it.
type ledger struct {
	Labels      formerValues `json:"labels,omitempty"`
	Annotations formerValues `json:"annotations,omitempty"`
	// ImagePullSecrets are those that were added, not those that were there already.
	ImagePullSecrets []string `json:"imagePullSecrets,omitempty"`
}

// formerValues holds, for each key that was set, the value that it had, or nil for none.
type formerValues map[string]*string

// EditNamespace returns a copy of the namespace with what the guardrails set on it,
// and with whatever they no longer set put back as it was. Annotations that do not fit
// are a problem, and stay as they were in the copy. additions are status.additions.
func EditNamespace(current *corev1.Namespace, g v1alpha1.Guardrails, additions ...string) (*corev1.Namespace, *status.Problem) {
	book := readLedger(&current.ObjectMeta, nil, additions)
	want := orZero(g.NamespaceMetadata)
	if g.PodSecurity != "" {
		want.Labels = Overlay(v1alpha1.Labels{LabelPodSecurity: v1alpha1.LabelValue(g.PodSecurity)}, want.Labels)
	}
	edited := current.DeepCopy()
	edited.Labels, book.Labels = editEntries(current.Labels, book.Labels, want.Labels)
	return edited, book.annotate(&edited.ObjectMeta, "namespaceMetadata", want.Annotations)
}

// EditServiceAccount does for one of Fission's accounts what EditNamespace does for the namespace.
func EditServiceAccount(current *corev1.ServiceAccount, g v1alpha1.Guardrails, additions ...string) (*corev1.ServiceAccount, *status.Problem) {
	book := readLedger(&current.ObjectMeta, current.ImagePullSecrets, additions)
	want := orZero(g.ServiceAccounts)
	edited := current.DeepCopy()
	edited.ImagePullSecrets, book.ImagePullSecrets = editPullSecrets(current.ImagePullSecrets, book.ImagePullSecrets, want.ImagePullSecrets)
	return edited, book.annotate(&edited.ObjectMeta, "serviceAccounts", want.Annotations)
}

// AccountLacks names what the guardrails ask of an account and it does not have.
func AccountLacks(account *corev1.ServiceAccount, g v1alpha1.Guardrails) []string {
	want := orZero(g.ServiceAccounts)
	var lacks []string
	for _, key := range slices.Sorted(maps.Keys(want.Annotations)) {
		if value, ok := account.Annotations[key]; !ok || value != string(want.Annotations[key]) {
			lacks = append(lacks, fmt.Sprintf("annotation %q", key))
		}
	}
	for _, secret := range want.ImagePullSecrets {
		if !slices.Contains(account.ImagePullSecrets, corev1.LocalObjectReference(secret)) {
			lacks = append(lacks, fmt.Sprintf("image pull secret %q", secret.Name))
		}
	}
	return lacks
}

// editEntries undoes the earlier edits of a map, and then makes the wanted ones.
func editEntries[V ~string](current map[string]string, former formerValues, want map[string]V) (map[string]string, formerValues) {
	entries := make(map[string]string, len(current)+len(want))
	maps.Copy(entries, current)
	for key, value := range former {
		switch {
		case reserved(key):
		case value == nil:
			delete(entries, key)
		default:
			entries[key] = *value
		}
	}
	former = make(formerValues, len(want))
	for key, value := range want {
		if reserved(key) {
			continue
		}
		former[key] = nil
		if had, ok := entries[key]; ok {
			former[key] = &had
		}
		entries[key] = string(value)
	}
	return entries, former
}

// reserved reports whether a key is ours or Fission's. The schema refuses
// those, but a ledger may be older than the policy that protects it.
func reserved(key string) bool {
	prefix, _, qualified := strings.Cut(key, "/")
	return qualified && strings.HasSuffix("."+prefix, ".fission.io")
}

func editPullSecrets(current []corev1.LocalObjectReference, added []string, want []v1alpha1.SecretReference) (secrets []corev1.LocalObjectReference, nowAdded []string) {
	secrets = slices.DeleteFunc(slices.Clone(current), func(secret corev1.LocalObjectReference) bool {
		return slices.Contains(added, secret.Name) && !slices.Contains(want, v1alpha1.SecretReference(secret))
	})
	for _, secret := range want {
		missing := !slices.Contains(secrets, corev1.LocalObjectReference(secret))
		if missing {
			secrets = append(secrets, corev1.LocalObjectReference(secret))
		}
		if missing || slices.Contains(added, secret.Name) {
			nowAdded = append(nowAdded, secret.Name)
		}
	}
	slices.Sort(nowAdded)
	return secrets, nowAdded
}

// readLedger takes a ledger that cannot be read for an empty one, since nobody else could mend it.
func readLedger(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference, additions []string) (book ledger) {
	if text, kept := object.Annotations[v1alpha1.AnnotationGuardrails]; kept && json.Unmarshal([]byte(text), &book) != nil {
		book = ledger{}
	}
	if len(additions) > 0 {
		book.carry(object, pullSecrets, additions)
	}
	return book
}

// annotate edits an object's annotations, unless they would be too large, and stores the ledger among them.
func (l ledger) annotate(object *metav1.ObjectMeta, field string, want v1alpha1.Annotations) *status.Problem {
	trial, book := metav1.ObjectMeta{}, l
	trial.Annotations, book.Annotations = editEntries(object.Annotations, l.Annotations, want)
	book.write(&trial)
	if err := apivalidation.ValidateAnnotationsSize(trial.Annotations); err != nil {
		l.write(object)
		return status.Problemf(v1alpha1.ReasonInvalidGuardrails,
			"%s.annotations do not fit beside those that are there (%v): shorten them, in the TenantNamespace or its profile", field, err)
	}
	object.Annotations = trial.Annotations
	return nil
}

func (l ledger) write(object *metav1.ObjectMeta) {
	if len(l.Labels)+len(l.Annotations)+len(l.ImagePullSecrets) == 0 {
		delete(object.Annotations, v1alpha1.AnnotationGuardrails)
		return
	}
	text, _ := json.Marshal(l) // Strings always marshal.
	metav1.SetMetaDataAnnotation(object, v1alpha1.AnnotationGuardrails, string(text))
}

// SetOnNamespace returns the entries that guardrails have set on a namespace.
func SetOnNamespace(namespace *corev1.Namespace, additions ...string) v1alpha1.Guardrails {
	book := readLedger(&namespace.ObjectMeta, nil, additions)
	return v1alpha1.Guardrails{NamespaceMetadata: &v1alpha1.NamespaceMetadata{
		Labels:      entriesSet[v1alpha1.LabelValue](namespace.Labels, book.Labels),
		Annotations: entriesSet[v1alpha1.AnnotationValue](namespace.Annotations, book.Annotations),
	}}
}

func entriesSet[V ~string](current map[string]string, former formerValues) map[string]V {
	set := make(map[string]V, len(former))
	for key := range former {
		if value, ok := current[key]; ok {
			set[key] = V(value)
		}
	}
	return set
}
