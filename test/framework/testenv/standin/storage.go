package standin

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

// Storage stands in for storagesvc behind the API server's proxy, which reaches no address on loopback. It keeps only the archives' sizes.
type Storage struct {
	mu    sync.Mutex
	sizes map[string]int64
}

// ServeStorage has a fault proxy answer for storagesvc.
func ServeStorage(proxy *faultproxy.Proxy) *Storage {
	s := &Storage{sizes: map[string]int64{}}
	proxy.Inject(faultproxy.Match{Resource: "services/proxy", Namespace: Namespace, Name: fission.StorageService}, s.serve)
	return s
}

// Put stores an archive of a tenant, and returns its ID.
func (s *Storage) Put(tenant string, size int64) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := "/fission/fission-functions/_tenant_/" + tenant + "/" + rand.Text()
	s.sizes[id] = size
	return id
}

// Of returns the sizes of a tenant's archives, by ID.
func (s *Storage) Of(tenant string) map[string]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := maps.Clone(s.sizes)
	maps.DeleteFunc(own, func(id string, _ int64) bool { return !strings.Contains(id, "/_tenant_/"+tenant+"/") })
	return own
}

func (s *Storage) serve(w http.ResponseWriter, r *http.Request, _ http.Handler, _ <-chan struct{}) {
	tenant, id, body := r.Header.Get("X-Fission-Auth-Namespace"), r.URL.Query().Get("id"), sha256.New()
	size, _ := io.Copy(body, r.Body)
	keys, _ := fission.DeriveKeys([]byte(Master), nil, tenant)
	key, _ := hex.AppendDecode(nil, keys[fission.StorageKey])
	at, _ := strconv.Atoi(r.Header.Get("X-Fission-Auth-Timestamp"))
	_, uri, _ := strings.Cut(r.URL.RequestURI(), "/proxy")
	signature := hmac.New(sha256.New, key)
	fmt.Fprintf(signature, "%s\n%s\n%x\n%d", r.Method, uri, body.Sum(nil), at/60*60)

	own := s.Of(tenant)
	switch _, found := own[id]; {
	case r.Header.Get("X-Fission-Auth-Signature") != hex.EncodeToString(signature.Sum(nil)):
		http.Error(w, "unauthorized", http.StatusUnauthorized)
	case r.Method == http.MethodPost:
		fmt.Fprintf(w, `{"id": %q}`, s.Put(tenant, size))
	case id == "":
		_ = json.NewEncoder(w).Encode(slices.Collect(maps.Keys(own)))
	case !found:
		http.Error(w, "not found", http.StatusNotFound)
	case r.Method == http.MethodDelete:
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.sizes, id)
		w.WriteHeader(http.StatusOK)
	}
}
