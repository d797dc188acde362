package faultproxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/kubernetes/scheme"
)

// Request is one request that reached the proxy.
type Request struct {
	Time time.Time
	// Verb is as in RBAC: get, list, watch, create, update, patch, delete or deletecollection.
	Verb string
	// Resource is the plural, with any subresource: "secrets", "tenantnamespaces/status".
	// It is empty for discovery and the like.
	Resource  string
	Namespace string
	// Name comes from the path, a metadata.name selector, or the body of a create.
	Name string
	// Selectors tells two lists or watches of one resource apart. It has the label and the field selector.
	Selectors string
	// Code is the status that the client got. It is 0 while it has got none.
	Code int
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s (%d)", r.Verb, r.Resource, path.Join(r.Namespace, r.Name), r.Code)
}

// Verbs that a Match may name besides those of a Request.
const (
	// Write is create, update, patch, delete and deletecollection.
	Write = "write"
	// Read is get and list.
	Read = "read"
)

var verbGroups = map[string][]string{
	Write: {"create", "update", "patch", "delete", "deletecollection"},
	Read:  {"get", "list"},
}

// Match selects requests. An empty field matches anything.
type Match struct {
	Verb, Resource, Namespace, Name string
	// Tenant matches requests in that namespace, and for cluster-scoped objects of that name.
	Tenant string
	// If is a further test. It is called with the proxy locked, and so never twice at once.
	If func(Request) bool
}

func (m Match) matches(r Request) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	return (is(m.Verb, r.Verb) || slices.Contains(verbGroups[m.Verb], r.Verb)) &&
		is(m.Resource, r.Resource) && is(m.Namespace, r.Namespace) && is(m.Name, r.Name) &&
		(is(m.Tenant, r.Namespace) || r.Namespace == "" && m.Tenant == r.Name) &&
		(m.If == nil || m.If(r))
}

// describe reads a request as the API server would. It leaves the body in memory.
func describe(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	request := parsePath(r.URL.Path)
	request.Time = time.Now()
	request.Selectors = r.URL.Query().Get("labelSelector") + r.URL.Query().Get("fieldSelector")
	request.Verb = verbOf(r, request.Resource != "" && request.Name == "")
	switch {
	case request.Name != "":
	case request.Verb == "create":
		request.Name = nameInBody(body)
	default:
		if selector, err := fields.ParseSelector(r.URL.Query().Get("fieldSelector")); err == nil {
			request.Name, _ = selector.RequiresExactMatch("metadata.name")
		}
	}
	return request, nil
}

func parsePath(urlPath string) (request Request) {
	parts := strings.Split(strings.Trim(urlPath, "/"), "/")
	switch {
	case parts[0] == "api" && len(parts) > 2:
		parts = parts[2:]
	case parts[0] == "apis" && len(parts) > 3:
		parts = parts[3:]
	default:
		return request
	}
	if parts[0] == "namespaces" && len(parts) > 2 && parts[2] != "status" && parts[2] != "finalize" {
		request.Namespace, parts = parts[1], parts[2:]
	}
	request.Resource = parts[0]
	if len(parts) > 1 {
		request.Name = parts[1]
	}
	if len(parts) > 2 {
		request.Resource += "/" + parts[2]
	}
	return request
}

func verbOf(r *http.Request, collection bool) string {
	switch watch := r.URL.Query().Get("watch"); {
	case r.Method == http.MethodPost:
		return "create"
	case r.Method == http.MethodPut:
		return "update"
	case r.Method == http.MethodDelete && collection:
		return "deletecollection"
	case watch == "true" || watch == "1":
		return "watch"
	case r.Method == http.MethodGet && collection:
		return "list"
	}
	return strings.ToLower(r.Method)
}

// nameInBody reads the name of any object in JSON, or of a built-in one in protobuf.
func nameInBody(body []byte) string {
	var partial metav1.PartialObjectMetadata
	if json.Unmarshal(body, &partial) == nil {
		return partial.Name
	}
	object, _, _ := scheme.Codecs.UniversalDeserializer().Decode(body, nil, nil)
	if named, ok := object.(metav1.Object); ok {
		return named.GetName()
	}
	return ""
}
