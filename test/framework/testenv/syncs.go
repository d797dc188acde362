package testenv

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap/zapcore"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

// syncLog is a core of the controller's log. It keeps the last line that says "Synced", for each controller and key.
type syncLog struct {
	zapcore.LevelEnabler
	last sync.Map // of finishedSync, by "CONTROLLER/KEY"
}

type finishedSync struct {
	began time.Time
	// tenant and namespace are the resource versions that a tenant's sync started from.
	tenant, namespace uint64
}

func (l *syncLog) With([]zapcore.Field) zapcore.Core { return l }
func (l *syncLog) Sync() error                       { return nil }

func (l *syncLog) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if entry.Message != "Synced" {
		return checked
	}
	return checked.AddCore(entry, l)
}

func (l *syncLog) Write(_ zapcore.Entry, fields []zapcore.Field) error {
	byKey := map[string]zapcore.Field{}
	for _, field := range fields {
		byKey[field.Key] = field
	}
	l.last.Store(byKey["controller"].String+"/"+byKey["key"].String, finishedSync{
		began: time.Unix(0, byKey["began"].Integer), tenant: number(byKey["tenantVersion"].String), namespace: number(byKey["namespaceVersion"].String),
	})
	return nil
}

func (l *syncLog) of(controller, key string) finishedSync {
	entry, _ := l.last.Load(controller + "/" + key)
	last, _ := entry.(finishedSync)
	return last
}

func number(version string) uint64 {
	parsed, _ := strconv.ParseUint(version, 10, 64)
	return parsed
}

// AwaitLook returns once the controller has judged a tenant and its namespace as they now are. A test calls it
// before it checks that nothing has happened. It prompts the syncs by annotating the TenantNamespace, which must exist.
func (c *Controller) AwaitLook(t testing.TB, tenant string) {
	t.Helper()
	ctx := context.Background()
	// The first round shows that the caches are current. Enrollment's sync in the second can only have read those.
	for range 2 {
		began, namespaceVersion := time.Now(), uint64(0)
		if namespace, err := c.env.Kube.CoreV1().Namespaces().Get(ctx, tenant, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			Must(t, err)
			namespaceVersion = number(namespace.ResourceVersion)
		}
		prompt := fmt.Appendf(nil, `{"metadata":{"annotations":{"example.com/look":"%d"}}}`, began.UnixNano())
		prompted, err := c.env.Tenants().Patch(ctx, tenant, types.MergePatchType, prompt, metav1.PatchOptions{})
		Must(t, err)
		Eventually(t, "the controller to look at "+tenant, func() error {
			last := c.syncs.of("tenants", tenant)
			if last.tenant < number(prompted.ResourceVersion) || (last.namespace != 0 && last.namespace < namespaceVersion) || c.syncs.of("enrollment", tenant).began.Before(began) {
				return fmt.Errorf("its last sync was %+v", last)
			}
			return nil
		})
	}
}

// AwaitSilence returns once the controller has looked at a tenant without making any request about it.
func (c *Controller) AwaitSilence(t testing.TB, tenant string) {
	t.Helper()
	Eventually(t, "the controller to be silent about "+tenant, func() error {
		before := len(c.Proxy.Requests(faultproxy.Match{Tenant: tenant}))
		c.AwaitLook(t, tenant)
		if made := c.Proxy.Requests(faultproxy.Match{Tenant: tenant})[before:]; len(made) > 0 {
			return fmt.Errorf("it made %v", made)
		}
		return nil
	})
}
