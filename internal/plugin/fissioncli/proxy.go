package fissioncli

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/internal/archives"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// anyFissionNamespace is where the CLI is told that Fission is. It looks there only for the master key, which it is not to find.
const anyFissionNamespace = "fission-namespace-of-the-proxy"

// proxy is the API server, storagesvc and the router, as the CLI sees them.
type proxy struct {
	Run
	client *cluster.Client
	api    httputil.ReverseProxy
	// folder is the run's own, which no other user can read.
	folder string
	// These read the cluster when first called, so that a command which needs none works without one.
	tenant func() (tenant, error)
	store  func() (*archives.Store, error)

	packages *packages
	zips     *zips
	// before is what ran before the CLI changed any code.
	before atomic.Pointer[running]
	// triggers has the name of each HTTPTrigger that the CLI has written.
	triggers sync.Map
}

func newProxy(ctx context.Context, run Run, folder string) (p *proxy, err error) {
	p = &proxy{Run: run, folder: folder, zips: newZips(folder)}
	if p.client, err = cluster.New(run.Config); err != nil {
		return nil, err
	}
	server, _, err := rest.DefaultServerUrlFor(run.Config)
	if err != nil {
		return nil, err
	}
	p.api.Rewrite = func(request *httputil.ProxyRequest) {
		request.SetURL(server)
		// Without it, the transport decompresses an answer before it is edited.
		request.Out.Header.Del("Accept-Encoding")
	}
	p.api.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) { refuse(w, http.StatusBadGateway, "%v", err) }
	p.api.Transport, err = rest.TransportFor(run.Config)
	p.tenant = sync.OnceValues(func() (tenant, error) { return p.readTenant(ctx) })
	p.store = sync.OnceValues(func() (*archives.Store, error) { return p.openStore(ctx) })
	p.packages = newPackages(run, p.client)
	return p, err
}

func (p *proxy) handler(secret string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", p.serveAPI)
	mux.HandleFunc(archives.Path, p.serveArchive)
	mux.HandleFunc("GET /api/v1/services", p.serveStorageService)
	mux.HandleFunc("GET /api/v1/namespaces/"+anyFissionNamespace+"/", func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound, "Fission's namespace is beyond a tenant")
	})
	// The CLI asks the router for the time, to show when a schedule next fires.
	mux.HandleFunc("GET /_version", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, json.RawMessage(fmt.Sprintf(`{"ServerTime": {"Timezone": "UTC", "CurrentTime": %q}}`, time.Now().UTC().Format(time.RFC3339))))
	})
	inside := http.StripPrefix(secret, mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path := r.URL.Path; subtle.ConstantTimeCompare([]byte(path[:min(len(path), len(secret))]), []byte(secret)) != 1 {
			http.Error(w, "this proxy serves one command of one user", http.StatusForbidden)
			return
		}
		inside.ServeHTTP(w, r)
	})
}

// resourcePath splits the path of a request for a namespaced resource into its group, namespace, resource and the rest.
var resourcePath = regexp.MustCompile(`^(/api/v1|/apis/[^/]+/[^/]+)(?:/namespaces/([^/]+))?/([^/]+)(/.*)?$`)

// narrowed are the core resources that the CLI lists across namespaces. It does so with all of Fission's too.
var narrowed = map[string]bool{"pods": true, "secrets": true, "configmaps": true, "events": true}

// serveAPI passes a request on to the API server, within the tenant.
func (p *proxy) serveAPI(w http.ResponseWriter, r *http.Request) {
	parts := resourcePath.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		p.api.ServeHTTP(w, r)
		return
	}
	group, namespace, resource, rest := parts[1], parts[2], parts[3], parts[4]
	ofFission, writes := group == "/apis/"+fission.GroupVersion.String(), r.Method == http.MethodPost || r.Method == http.MethodPut
	switch {
	case namespace == "" && !ofFission && !narrowed[resource]:
	case namespace == "" || namespace == p.Tenant || (p.Command.readsSpecs() && !writes):
		r.URL.Path, r.URL.RawPath = group+"/namespaces/"+p.Tenant+"/"+resource+rest, ""
	default:
		refuse(w, http.StatusForbidden, "this command is for tenant %s, and names namespace %s: name that with -n, and nowhere else", p.Tenant, namespace)
		return
	}

	// A few of Fission's kinds are edited on the way. No watch is.
	var edit func(json.RawMessage) (json.RawMessage, error)
	var err error
	if ofFission && !r.URL.Query().Has("watch") {
		edit, err = p.intercept(r, resource, strings.TrimPrefix(rest, "/"), writes)
	}
	if err != nil {
		refuse(w, http.StatusBadGateway, "%v", err)
		return
	}
	api := p.api
	if edit != nil {
		api.ModifyResponse = func(response *http.Response) error {
			if response.StatusCode >= http.StatusMultipleChoices {
				return nil
			}
			edited, err := editBody(&response.Body, &response.ContentLength, edit)
			response.Header.Set("Content-Length", strconv.Itoa(edited))
			return err
		}
	}
	api.ServeHTTP(w, r)
}

// intercept prepares a request for one of Fission's kinds, and returns what edits its answer, if anything does.
func (p *proxy) intercept(r *http.Request, resource, name string, writes bool) (edit func(json.RawMessage) (json.RawMessage, error), err error) {
	ctx, lists := r.Context(), name == "" && r.Method == http.MethodGet
	applies := lists && p.Command.is("spec apply")
	switch {
	case resource == fission.ResourceTriggers && writes:
		_, err = editBody(&r.Body, &r.ContentLength, p.placeTrigger)
		return p.noteTrigger, err
	case resource == fission.ResourceTriggers && lists && p.Command.is("spec apply", "spec validate", "httptrigger create"):
		return eachItem(p.asWritten), nil
	case resource == fission.ResourceFunctions && writes:
		p.noteRunning(ctx)
	case resource == fission.ResourcePackages && writes:
		p.noteRunning(ctx)
		if _, err = editBody(&r.Body, &r.ContentLength, p.zips.forCluster); err == nil && name != "" && !strings.HasSuffix(name, "/status") {
			err = p.packages.awaitTurn(ctx, name)
		}
		return func(stored json.RawMessage) (json.RawMessage, error) {
			return p.packages.noteWritten(ctx, stored, r.Method == http.MethodPost)
		}, err
	case resource == fission.ResourcePackages && applies:
		// After it has written a Package, it lists them again only once it has written all else.
		return eachItem(func(stored json.RawMessage) (json.RawMessage, error) {
				return p.packages.noteListed(p.zips.forCLI(stored))
			}),
			errors.Join(p.zips.scan(), p.packages.startBuilds(ctx))
	case resource == fission.ResourceFunctions && applies:
		return eachItem(p.packages.upToDate), nil
	}
	return nil, nil
}

// editBody replaces the body of a request or a response, and returns its new length.
func editBody(body *io.ReadCloser, length *int64, edit func(json.RawMessage) (json.RawMessage, error)) (int, error) {
	defer (*body).Close()
	text, err := io.ReadAll(*body)
	if err == nil {
		text, err = edit(text)
	}
	*body, *length = io.NopCloser(bytes.NewReader(text)), int64(len(text))
	return len(text), err
}

// eachItem makes the edit of a list out of that of an object.
func eachItem(edit func(json.RawMessage) (json.RawMessage, error)) func(json.RawMessage) (json.RawMessage, error) {
	return func(text json.RawMessage) (_ json.RawMessage, err error) {
		var list struct {
			metav1.TypeMeta `json:",inline"`
			Metadata        metav1.ListMeta   `json:"metadata"`
			Items           []json.RawMessage `json:"items"`
		}
		if err := json.Unmarshal(text, &list); err != nil {
			return nil, err
		}
		for i, item := range list.Items {
			if list.Items[i], err = edit(item); err != nil {
				return nil, err
			}
		}
		return json.Marshal(list)
	}
}

// serveStorageService answers the CLI's search for storagesvc, whose name it writes into the URL of an archive.
func (p *proxy) serveStorageService(w http.ResponseWriter, r *http.Request) {
	tenant, err := p.tenant()
	if selector := r.URL.Query().Get("labelSelector"); err == nil && selector != "application=fission-storage" {
		err = fmt.Errorf("the Services with %.100q are beyond a tenant", selector)
	}
	if err != nil {
		refuse(w, http.StatusForbidden, "%v", err)
		return
	}
	answer(w, http.StatusOK, corev1.ServiceList{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceList"},
		Items:    []corev1.Service{{ObjectMeta: metav1.ObjectMeta{Namespace: tenant.fissionNamespace, Name: fission.Storage}}},
	})
}

// refuse answers as the API server would, so that the CLI prints the message.
func refuse(w http.ResponseWriter, code int, format string, args ...any) {
	answer(w, code, metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: int32(code), Message: fmt.Sprintf(format, args...),
	})
}

func answer[T any](w http.ResponseWriter, code int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // It fails only where the CLI has gone.
}
