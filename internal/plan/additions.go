package plan

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Additions identifies the entries that guardrails have put on one object or several. It is kept in the tenant's
// status, so that an entry does not pass for somebody else's, and stay for good, once the object's ledger is removed.
type Additions []string

// On lists, sorted, the additions that a namespace or an account has now: those in its ledger,
// and those of a that are still there. pullSecrets are those of an account.
func (a Additions) On(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) (added Additions) {
	book, _ := readLedger("", object) // An edit of the object reports it.
	book = a.recalled(book, object, pullSecrets)
	note := func(field string, current map[string]string, former formerValues) {
		for key, before := range former {
			if value, set := current[key]; set && (before == nil || *before != value) {
				added = append(added, addition(object, field, key, value))
			}
		}
	}
	note("labels", object.Labels, book.Labels)
	note("annotations", object.Annotations, book.Annotations)
	for _, name := range book.ImagePullSecrets {
		added = append(added, addition(object, "imagePullSecrets", name, ""))
	}
	slices.Sort(added)
	return added
}

// Namespace returns a copy of a namespace whose ledger has the additions again that it had lost. The values that they replaced stay lost.
func (a Additions) Namespace(current *corev1.Namespace) *corev1.Namespace {
	mended := current.DeepCopy()
	a.mend(&mended.ObjectMeta, nil)
	return mended
}

// EditNamespace is the function of that name for a namespace whose ledger may have been tampered with, and always gives a copy.
// While the ledger cannot be read nothing is put on, but the additions that are no longer wanted still go.
func (a Additions) EditNamespace(current *corev1.Namespace, g v1alpha1.Guardrails) (*corev1.Namespace, *Problem) {
	edited, problem := EditNamespace(a.Namespace(current), g)
	if edited == nil {
		edited = current.DeepCopy()
		delete(edited.Annotations, v1alpha1.AnnotationGuardrails)
		ideal, _ := EditNamespace(a.Namespace(edited), g)
		edited.ObjectMeta = shrunk(current.ObjectMeta, ideal.ObjectMeta)
	}
	return edited, problem
}

// EditServiceAccount does for an account what EditNamespace does for the namespace.
func (a Additions) EditServiceAccount(current *corev1.ServiceAccount, g v1alpha1.Guardrails) (*corev1.ServiceAccount, *Problem) {
	mended := current.DeepCopy()
	a.mend(&mended.ObjectMeta, mended.ImagePullSecrets)
	edited, problem := EditServiceAccount(mended, g)
	if edited == nil {
		delete(mended.Annotations, v1alpha1.AnnotationGuardrails)
		ideal, _ := a.EditServiceAccount(mended, g)
		edited = mended
		edited.ObjectMeta = shrunk(current.ObjectMeta, ideal.ObjectMeta)
		edited.ImagePullSecrets = slices.DeleteFunc(edited.ImagePullSecrets, func(secret corev1.LocalObjectReference) bool {
			return !slices.Contains(ideal.ImagePullSecrets, secret)
		})
	}
	return edited, problem
}

// shrunk returns current without the labels and annotations that ideal lacks. Its ledger stays, for somebody to mend.
func shrunk(current, ideal metav1.ObjectMeta) metav1.ObjectMeta {
	less := *current.DeepCopy()
	maps.DeleteFunc(less.Labels, func(key, _ string) bool { return !metav1.HasLabel(ideal, key) })
	maps.DeleteFunc(less.Annotations, func(key, _ string) bool {
		return !metav1.HasAnnotation(ideal, key) && key != v1alpha1.AnnotationGuardrails
	})
	return less
}

func (a Additions) mend(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) {
	if book, problem := readLedger("", object); problem == nil {
		a.recalled(book, object, pullSecrets).write(object)
	}
}

func (a Additions) recalled(book ledger, object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference) ledger {
	if len(a) == 0 {
		return book
	}
	recall := func(field string, current map[string]string, former formerValues) formerValues {
		for key, value := range current {
			// A ledger that was rewritten may say that the entry was there before.
			if before, known := former[key]; (!known || (before != nil && *before == value)) && slices.Contains(a, addition(object, field, key, value)) {
				former = overlay(formerValues{key: nil}, former)
			}
		}
		return former
	}
	book.Labels, book.Annotations = recall("labels", object.Labels, book.Labels), recall("annotations", object.Annotations, book.Annotations)
	for _, secret := range pullSecrets {
		if !slices.Contains(book.ImagePullSecrets, secret.Name) && slices.Contains(a, addition(object, "imagePullSecrets", secret.Name, "")) {
			book.ImagePullSecrets = append(book.ImagePullSecrets, secret.Name)
		}
	}
	return book
}

// addition is a digest, since the values may be long. It covers the value, so that one which was put back is not taken for ours.
func addition(object *metav1.ObjectMeta, field, key, value string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{object.Namespace, object.Name, field, key, value}, "\x00")))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}
