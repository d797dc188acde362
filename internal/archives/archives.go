// Package archives reaches one tenant's archives in Fission's storagesvc, through the API server's proxy for Services.
package archives

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Path is storagesvc's one endpoint. The query parameter id names an archive.
const Path = "/v1/archive"

// MaxRequest is the largest body that storagesvc accepts.
const MaxRequest = 256 << 20

// Store signs requests with the key of one tenant, for which storagesvc shows no other tenant's archives.
type Store struct {
	client   *http.Client
	endpoint url.URL
	tenant   string
	key      []byte
}

// NewStore makes a Store. core is the client of the core API group, and keys the data of the tenant's fission.KeysSecret.
func NewStore(core rest.Interface, fissionNamespace, tenant string, keys map[string][]byte) (*Store, error) {
	key, err := hex.AppendDecode(nil, keys[fission.StorageKey])
	if err != nil || len(key) == 0 {
		return nil, fmt.Errorf("the Secret %s/%s has no %s", tenant, fission.KeysSecret, fission.StorageKey)
	}
	// A rest.Request would add its timeout to the query, which is signed, and would hold an upload in memory.
	client, isREST := core.(*rest.RESTClient)
	if !isREST || client == nil {
		return nil, errors.New("the client cannot reach the API server's proxy")
	}
	endpoint := client.Get().Namespace(fissionNamespace).Resource("services").Name(fission.StorageService).SubResource("proxy").Suffix(Path).URL()
	return &Store{client: &http.Client{Transport: client.Client.Transport}, endpoint: *endpoint, tenant: tenant, key: key}, nil
}

// Upload is the body of a request that stores an archive.
type Upload struct {
	Body   io.Reader
	Length int64
	SHA256 []byte
	// Header has the Content-Type and the X-File-Size.
	Header http.Header
}

// Send sends one request, about one archive or with an empty id about all. upload is nil but for a POST.
// An answer other than 200 is an *Error.
func (s *Store) Send(ctx context.Context, method, id string, upload *Upload) (*http.Response, error) {
	if upload == nil {
		upload = &Upload{SHA256: sha256.New().Sum(nil), Header: http.Header{}}
	}
	target := s.endpoint
	if target.RawQuery = ""; id != "" {
		target.RawQuery = url.Values{"id": {id}}.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), upload.Body)
	if err != nil {
		return nil, err
	}
	now, signature := time.Now().Unix(), hmac.New(sha256.New, s.key)
	fmt.Fprintf(signature, "%s\n%s\n%x\n%d", method, &url.URL{Path: Path, RawQuery: target.RawQuery}, upload.SHA256, now-now%60)
	request.ContentLength, request.Header = upload.Length, upload.Header.Clone()
	request.Header.Set("X-Fission-Auth-Namespace", s.tenant)
	request.Header.Set("X-Fission-Auth-Timestamp", strconv.FormatInt(now, 10))
	request.Header.Set("X-Fission-Auth-Signature", hex.EncodeToString(signature.Sum(nil)))

	response, err := s.client.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 1024)) // The code tells enough without it.
	var fromAPIServer struct{ Message string }
	if json.Unmarshal(text, &fromAPIServer) == nil {
		return nil, &Error{Code: response.StatusCode, Message: fromAPIServer.Message}
	}
	return nil, &Error{Code: response.StatusCode, Message: strings.TrimSpace(string(text)), FromStorage: true}
}

// Error is a refusal by the API server or by storagesvc.
type Error struct {
	Code        int
	Message     string
	FromStorage bool
}

func (e *Error) Error() string {
	switch {
	case !e.FromStorage:
		return "cannot reach Fission's storagesvc: " + e.Message
	case e.Code == http.StatusUnauthorized:
		return "Fission's storagesvc refuses the tenant's signature: check that this machine's clock is right to a minute, and that no rotation of Fission's key is under way"
	}
	return fmt.Sprintf("Fission's storagesvc answers %d: %s", e.Code, e.Message)
}

// List returns the IDs of the tenant's archives, sorted.
func (s *Store) List(ctx context.Context) (ids []string, err error) {
	response, err := s.Send(ctx, http.MethodGet, "", nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&ids); err != nil {
		return nil, fmt.Errorf("cannot read storagesvc's list of archives: %w", err)
	}
	// A storagesvc that checks no signature lists everybody's.
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.Contains("/"+id, "/_tenant_/"+s.tenant+"/") })
	slices.Sort(ids)
	return ids, nil
}

// Delete deletes one archive.
func (s *Store) Delete(ctx context.Context, id string) error {
	response, err := s.Send(ctx, http.MethodDelete, id, nil)
	if err != nil {
		return fmt.Errorf("cannot delete archive %s: %w", id, err)
	}
	return response.Body.Close()
}
