// Package router calls functions through the router of a cluster whose pods run.
package router

import (
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// URL is where the router answers. It is empty unless E2E_ROUTER_URL is set.
var URL = strings.TrimSuffix(os.Getenv("E2E_ROUTER_URL"), "/")

// Send returns the status of one request, and its reply without the white space around it.
func Send(method, path, body string, timeout time.Duration) (status int, reply string, err error) {
	request, err := http.NewRequest(method, URL+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, strings.TrimSpace(string(text)), err
}
