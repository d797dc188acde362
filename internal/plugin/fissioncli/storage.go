package fissioncli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"os"
	"strconv"

	"github.com/cheggaaa/pb/v3"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/fission-tenancy/fission-tenancy/internal/archives"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// maxArchive leaves room in a request for the form around the file.
const maxArchive = archives.MaxRequest - 1<<20

var errTooLarge = fmt.Errorf("an archive may have at most %d MiB", maxArchive>>20)

const elsewhere = "Host the archive yourself, and give its URL and checksum"

func (p *proxy) openStore(ctx context.Context) (*archives.Store, error) {
	tenant, err := p.tenant()
	if err != nil {
		return nil, err
	}
	switch keys, err := p.client.Kube.CoreV1().Secrets(p.Tenant).Get(ctx, fission.KeysSecret, metav1.GetOptions{}); {
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("only the Owners and Developers of %s can reach its stored archives: %w", p.Tenant, err)
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("%s has no key for Fission's storage: it is not Active, or this Fission has no key for each tenant. %s", p.Tenant, elsewhere)
	case err != nil:
		return nil, err
	default:
		return archives.NewStore(p.client.Kube.CoreV1().RESTClient(), tenant.fissionNamespace, p.Tenant, keys.Data)
	}
}

// serveArchive passes a request on to storagesvc, signed with the tenant's key.
func (p *proxy) serveArchive(w http.ResponseWriter, r *http.Request) {
	response, err := p.sendSigned(r)
	if err != nil {
		code := http.StatusBadGateway
		if refusal, refused := errors.AsType[*archives.Error](err); refused {
			code = refusal.Code
		} else if errors.Is(err, errTooLarge) {
			code = http.StatusRequestEntityTooLarge
		}
		if code == http.StatusForbidden {
			err = fmt.Errorf("%w. Members may do that only while it checks signatures, which `kubectl tenancy doctor` tells an administrator. %s", err, elsewhere)
		}
		// The CLI shows only the code.
		p.Say(p.ErrOut, "error: %v", err)
		http.Error(w, err.Error(), code)
		return
	}
	defer response.Body.Close()
	maps.Copy(w.Header(), response.Header)
	_, _ = io.Copy(w, response.Body) // The CLI sees an answer that is cut short.
}

func (p *proxy) sendSigned(r *http.Request) (*http.Response, error) {
	if size, _ := strconv.ParseInt(r.Header.Get("X-File-Size"), 10, 64); size > maxArchive || r.ContentLength > archives.MaxRequest {
		return nil, fmt.Errorf("%w: this one has %.1f MiB. %s", errTooLarge, float64(max(size, r.ContentLength))/(1<<20), elsewhere)
	}
	store, err := p.store()
	if err != nil {
		return nil, err
	}
	if r.Method != http.MethodPost {
		return store.Send(r.Context(), r.Method, r.URL.Query().Get("id"), nil)
	}

	// The signature covers the body, and is sent before it. So the body waits in a file.
	file, err := os.CreateTemp(p.folder, "upload")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	upload, err := p.spool(r, file)
	if err != nil {
		return nil, fmt.Errorf("cannot take the archive in: %w", err)
	}
	if printers.IsTerminal(p.ErrOut) {
		bar := pb.New64(upload.Length).SetWriter(p.ErrOut).Set(pb.Bytes, true).Start()
		defer bar.Finish()
		upload.Body = bar.NewProxyReader(upload.Body)
	}
	return store.Send(r.Context(), r.Method, "", upload)
}

// spool writes the form that the CLI sends to a file, with the twin in the place of a zip that has one.
func (p *proxy) spool(r *http.Request, file *os.File) (*archives.Upload, error) {
	r.Body = http.MaxBytesReader(nil, r.Body, archives.MaxRequest)
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	part, err := parts.NextPart()
	if err != nil {
		return nil, err
	}
	var content io.Reader = part
	if path := p.zips.twinOf(part.FileName()); path != "" {
		twin, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer twin.Close()
		content = twin
	}

	sum := sha256.New()
	form := multipart.NewWriter(io.MultiWriter(file, sum))
	field, err := form.CreateFormFile(part.FormName(), part.FileName())
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(field, content)
	// The CLI reads no answer before it has sent all.
	_, errRest := io.Copy(io.Discard, r.Body)
	errForm := form.Close()
	length, errSeek := file.Seek(0, io.SeekCurrent)
	return &archives.Upload{Body: io.NewSectionReader(file, 0, length), Length: length, SHA256: sum.Sum(nil), Header: http.Header{
		"Content-Type": {form.FormDataContentType()}, "X-File-Size": {strconv.FormatInt(size, 10)},
	}}, errors.Join(err, errRest, errForm, errSeek)
}
