package serving

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// environments are those of one namespace.
type environments []metav1.ObjectMeta

// environmentNote is what a parked pool keeps of its Environment.
type environmentNote struct {
	UID             types.UID   `json:"uid"`
	ResourceVersion string      `json:"resourceVersion"`
	ParkedAt        metav1.Time `json:"parkedAt"`
}

func hasEnvironmentNote(pool *appsv1.Deployment) bool {
	return metav1.HasAnnotation(pool.ObjectMeta, v1alpha1.AnnotationParkedEnvironment)
}

func listEnvironments(ctx context.Context, scope *apply.Scope) (environments, error) {
	return listLive(ctx, scope, fission.GroupVersion.WithResource(fission.ResourceEnvironments), "", func(*metav1.PartialObjectMetadata) bool { return true })
}

// of finds the Environment of a pool, or returns nil.
func (e environments) of(pool *appsv1.Deployment) *metav1.ObjectMeta {
	for i, environment := range e {
		if environment.Name == pool.Labels[fission.LabelEnvironment] || metav1.IsControlledBy(pool, &environment) {
			return &e[i]
		}
	}
	return nil
}

// note is the value of AnnotationParkedEnvironment for a pool that is parked now. It is empty where that has no Environment.
func (e environments) note(pool *appsv1.Deployment) string {
	environment := e.of(pool)
	if environment == nil {
		return ""
	}
	text, _ := json.Marshal(environmentNote{environment.UID, environment.ResourceVersion, metav1.Now()}) // Nothing in it can fail.
	return string(text)
}

// outdate says whether a parked pool is to stay at zero. When the tenant returns, the executor
// rewrites or replaces such a pool, and until then its pods would be those of another Environment.
func (e environments) outdate(pool *appsv1.Deployment, executorSince time.Time) bool {
	var note environmentNote
	if json.Unmarshal([]byte(pool.Annotations[v1alpha1.AnnotationParkedEnvironment]), &note) != nil {
		return false
	}
	environment := e.of(pool)
	if environment == nil || environment.UID != note.UID || environment.ResourceVersion != note.ResourceVersion {
		return true
	}
	// A pool's name ends in the version that its Environment had at first. An executor
	// that has restarted knows no pool, and looks for one only under the present version.
	return executorSince.After(note.ParkedAt.Time) && !strings.HasSuffix(pool.Name, "-"+environment.ResourceVersion)
}
