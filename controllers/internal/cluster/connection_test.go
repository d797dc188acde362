package cluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"
)

func TestHangingUpClosesBusyConnectionsAndLaterOnes(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	client, hangUp, err := Connect(&rest.Config{Host: server.URL, TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
	if err != nil {
		t.Fatal(err)
	}

	response, err := client.Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	hangUp()
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("a response under way was not cut off")
	}
	if late, err := client.Get(server.URL); err == nil {
		late.Body.Close()
		t.Error("a later request was answered")
	}
}
