package fissioncli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/gentype"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

const (
	// firstStatus is how long Fission's buildermgr gets to give a new Package its status.
	firstStatus = 3 * time.Second
	// firstBuilder is how long an Environment gets to show a builder. An idle copy does within a second.
	firstBuilder = 30 * time.Second
)

// packages sees to it that changed code is what answers next.
//
// When a source changes, the spec apply of Fission 1.27 clears the built archive and starts no build. It also
// updates each Function whose Package has a new resourceVersion, which every Package has once it is built.
type packages struct {
	Run
	client *cluster.Client
	stored *gentype.ClientWithList[*fission.Object, *fission.ObjectList]

	mu sync.Mutex
	// written names the Packages that the CLI has written, and unchecked those that may need their build started.
	written, unchecked sets.Set[string]
	// built has the resourceVersion that the CLI last saw of each Package with a source.
	built map[string]string
}

func newPackages(run Run, client *cluster.Client) *packages {
	return &packages{
		Run: run, client: client, stored: client.Fission.Objects(fission.ResourcePackages, run.Tenant),
		written: sets.New[string](), unchecked: sets.New[string](), built: map[string]string{},
	}
}

func (p *packages) noteListed(text json.RawMessage) (json.RawMessage, error) {
	var object fission.Object
	err := json.Unmarshal(text, &object)
	p.mu.Lock()
	defer p.mu.Unlock()
	if delete(p.built, object.Name); object.AsPackage().Spec.Source != (fission.Archive{}) {
		p.built[object.Name] = object.ResourceVersion
	}
	// A run that was killed half way leaves a Package which the CLI takes for finished.
	if dueStatus(object.AsPackage()) == fission.BuildPending && !p.Command.dryRun {
		p.written.Insert(object.Name)
		p.unchecked.Insert(object.Name)
	}
	return text, err
}

// awaitTurn holds back the update of a Package while a build of it runs, whose result would pass for that of the new source.
// The update then conflicts with the buildermgr's, and the CLI sends it again.
func (p *packages) awaitTurn(ctx context.Context, name string) error {
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		// If it cannot be read, the update is about to fail and say why.
		object, _ := p.stored.Get(ctx, name, metav1.GetOptions{})
		return object == nil || object.AsPackage().Status.BuildStatus != fission.BuildRunning, nil
	})
}

// noteWritten takes the answer to a write. A new Package is shown with its first status,
// so that the CLI waits for its build, and gives its Functions a resourceVersion that lasts.
func (p *packages) noteWritten(ctx context.Context, text json.RawMessage, created bool) (json.RawMessage, error) {
	var object fission.Object
	if err := json.Unmarshal(text, &object); err != nil {
		return nil, err
	}
	p.mu.Lock()
	p.written.Insert(object.Name)
	p.unchecked.Insert(object.Name)
	p.mu.Unlock()
	if created {
		// Without a buildermgr the answer stays as it came.
		_ = wait.PollUntilContextTimeout(ctx, firstStatus/100, firstStatus, false, func(ctx context.Context) (bool, error) {
			latest, err := p.stored.Get(ctx, object.Name, metav1.GetOptions{})
			if err != nil || latest.AsPackage().Status.BuildStatus == "" {
				return false, err
			}
			latest.TypeMeta = object.TypeMeta
			text, err = json.Marshal(latest)
			return true, err
		})
	}
	return p.noteListed(text)
}

// upToDate shows the CLI a Function as naming the latest version of a Package that is built from source. The buildermgr
// updates that Function when a build has succeeded. Until then its pods go on serving the former code.
func (p *packages) upToDate(text json.RawMessage) (json.RawMessage, error) {
	var function struct{ Spec fission.ObjectSpec }
	_ = json.Unmarshal(text, &function) // The name is all that is needed.
	p.mu.Lock()
	version := p.built[function.Spec.Package.PackageRef.Name]
	p.mu.Unlock()
	if version == "" {
		return text, nil
	}
	return jsonpatch.MergePatch(text, fmt.Appendf(nil, `{"spec": {"package": {"packageref": {"resourceversion": %q}}}}`, version))
}

// startBuilds gives each written Package the status that its spec calls for. It must come after the
// CLI's updates of Functions, which would conflict with those of the buildermgr.
func (p *packages) startBuilds(ctx context.Context) error {
	p.mu.Lock()
	names := sets.List(p.unchecked)
	p.unchecked.Clear()
	p.mu.Unlock()
	var errs []error
	for _, name := range names {
		object, err := p.stored.Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			if status := dueStatus(object.AsPackage()); status != "" {
				patch := fmt.Appendf(nil, `{"status": {"buildstatus": %q}}`, status)
				_, err = p.stored.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: marks.PluginFieldManager}, "status")
			}
		}
		if err != nil && !apierrors.IsNotFound(err) {
			errs = append(errs, fmt.Errorf("cannot start the build of Package %[1]s, so run `pkg rebuild --name %[1]s`: %w", name, err))
		}
	}
	return errors.Join(errs...)
}

// dueStatus is the status that a Package must be given, or is empty.
func dueStatus(p fission.Package) string {
	source, deployment, status := p.Spec.Source != fission.Archive{}, p.Spec.Deployment != fission.Archive{}, p.Status.BuildStatus
	switch {
	case source && !deployment && (status == fission.BuildSucceeded || status == fission.BuildNone):
		return fission.BuildPending
	case !source && deployment && (status == fission.BuildFailed || status == fission.BuildPending):
		return fission.BuildNone
	}
	return ""
}

// awaitBuilds waits until no written Package is being built, and fails if a build did.
func (p *packages) awaitBuilds(ctx context.Context, timeout time.Duration) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	p.mu.Lock()
	names := sets.List(p.written)
	p.mu.Unlock()
	var errs []error
	for _, name := range names {
		errs = append(errs, p.awaitBuild(ctx, name))
	}
	return errors.Join(errs...)
}

func (p *packages) awaitBuild(ctx context.Context, name string) error {
	var pkg fission.Package
	var since time.Time
	err := wait.PollUntilContextCancel(ctx, time.Second/4, true, func(ctx context.Context) (bool, error) {
		object, err := p.stored.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return apierrors.IsNotFound(err), nil // A server that fails for a moment does not end a long wait.
		}
		if pkg = object.AsPackage(); !pkg.Building() {
			return true, nil
		}
		if since.IsZero() {
			since = time.Now()
			p.Say(p.ErrOut, "Waiting for the build of Package %s", name)
		}
		if time.Since(since) > firstBuilder && p.lacksBuilder(ctx, pkg.Spec.Environment.Name) {
			return false, fmt.Errorf("the build of Package %s cannot start: Environment %s has no builder, or its pod is refused. See `kubectl tenancy status %s`",
				name, pkg.Spec.Environment.Name, p.Tenant)
		}
		return false, nil
	})
	switch {
	case wait.Interrupted(err):
		return fmt.Errorf("stopped waiting for the build of Package %[1]s, which goes on: see `pkg info --name %[1]s`", name)
	case err == nil && pkg.Status.BuildStatus == fission.BuildFailed:
		return fmt.Errorf("the build of Package %s failed:\n%s", name, strings.TrimSpace(strings.ReplaceAll(pkg.Status.BuildLog, `\n`, "\n")))
	}
	return err
}

func (p *packages) lacksBuilder(ctx context.Context, environment string) bool {
	pods, err := p.client.Kube.CoreV1().Pods(p.Tenant).List(ctx, metav1.ListOptions{LabelSelector: fission.SelectBuilders + "," + fission.LabelBuilderEnvironment + "=" + environment})
	return err == nil && len(pods.Items) == 0
}
