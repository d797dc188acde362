package follower

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/listwatch"
)

const (
	firstWatchRetry = 100 * time.Millisecond
	crdPath         = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/tenantnamespaces." + v1alpha1.GroupName
)

func (f *Follower) sources() (namespaces, tenants cache.ListerWatcher) {
	return clusterScoped(f.config.Kube.CoreV1().Namespaces()),
		clusterScoped(f.config.Tenancy.TenancyV1alpha1().TenantNamespaces())
}

func clusterScoped[List runtime.Object](client interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
},
) cache.ListerWatcher {
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return client.List(ctx, options)
		},
		WatchFuncWithContext: client.Watch,
	}
}

// list observes the cluster once. It needs both lists: a label alone cannot show that its TenantNamespace is Offboarded.
func (f *Follower) list(ctx context.Context) error {
	namespaceSource, recordSource := f.sources()
	namespaces, err := listwatch.ListLive[*corev1.Namespace](ctx, namespaceSource)
	if err != nil {
		return err
	}
	tenants, err := listwatch.ListLive[*v1alpha1.TenantNamespace](ctx, recordSource)
	if err != nil {
		f.excuseMissingCRD(err)
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.observeAll(namespaces, tenants)
	return nil
}

// excuseMissingCRD takes the error of reading the TenantNamespaces. After any other, there may be tenants that are not known.
func (f *Follower) excuseMissingCRD(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listed = f.listed || apierrors.IsNotFound(err)
}

// watch observes the cluster until ctx ends.
func (f *Follower) watch(ctx context.Context) {
	for pause := firstWatchRetry; ; pause = min(2*pause, f.config.RetryInterval) {
		err := f.watchIfSynced(ctx)
		if ctx.Err() != nil {
			return
		}
		f.config.Logger.Warn("Cannot watch tenants, will retry; serving those already known", zap.Error(err))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// watchIfSynced fails if the caches cannot sync. Once they have, they recover from faults by themselves.
func (f *Follower) watchIfSynced(ctx context.Context) error {
	// Until both caches are whole, a missing object means nothing.
	var onChange atomic.Pointer[func(name string)]
	notify := func(item any) {
		name, err := cache.DeletionHandlingObjectToName(item)
		if do := onChange.Load(); do != nil && err == nil {
			(*do)(name.Name)
		}
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: notify, UpdateFunc: func(_, item any) { notify(item) }, DeleteFunc: notify}
	recordHandler := handler
	recordHandler.DeleteFunc = func(item any) {
		f.depart(listwatch.Unwrap[*v1alpha1.TenantNamespace](item))
		notify(item)
	}

	namespaceSource, recordSource := f.sources()
	namespaces := listwatch.Start[*corev1.Namespace](ctx, namespaceSource, handler)
	tenants := listwatch.Start[*v1alpha1.TenantNamespace](ctx, recordSource, recordHandler)
	defer func() {
		// These fail only when their context ends.
		_, _ = namespaces.Stop(context.WithoutCancel(ctx)), tenants.Stop(context.WithoutCancel(ctx))
	}()
	syncCtx, cancel := context.WithTimeout(ctx, f.config.CallTimeout)
	defer cancel()
	if err := namespaces.WaitForSync(syncCtx); err != nil {
		return err
	}
	if err := tenants.WaitForSync(syncCtx); err != nil {
		f.excuseMissingCRD(err)
		return err
	}

	onChange.Store(new(func(name string) {
		f.mu.Lock()
		namespace, _ := namespaces.Get("", name)
		tenant, _ := tenants.Get("", name)
		f.observe(name, namespace, tenant)
		f.mu.Unlock()
		f.changed(name)
	}))
	f.mu.Lock()
	names := f.observeAll(namespaces.List(), tenants.List())
	f.mu.Unlock()
	for name := range names {
		f.changed(name)
	}
	<-ctx.Done()
	return nil
}

// uninstalling reads the CRD live: its deletion looks, on each TenantNamespace, like the deletion of that TenantNamespace.
func (f *Follower) uninstalling(ctx context.Context) (bool, error) {
	client := f.config.Kube.Discovery().RESTClient()
	if client == nil {
		return false, nil // A fake clientset has none.
	}
	body, err := client.Get().AbsPath(crdPath).SetHeader("Accept", "application/json").Do(ctx).Raw()
	var crd metav1.PartialObjectMetadata
	if err == nil {
		err = json.Unmarshal(body, &crd)
	}
	switch {
	case apierrors.IsNotFound(err):
		return true, nil
	case apierrors.IsForbidden(err):
		// A missing right must not keep a removed tenant served.
		f.config.Logger.Warn("Cannot tell a deleted TenantNamespace from an uninstall; removing the tenant", zap.Error(err))
		return false, nil
	case err != nil:
		return false, fmt.Errorf("reading the TenantNamespace CRD, to tell a deleted TenantNamespace from an uninstall: %w", err)
	}
	return crd.DeletionTimestamp != nil, nil
}
