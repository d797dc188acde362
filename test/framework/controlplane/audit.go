package controlplane

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

const (
	auditPolicyFile = "audit-policy.yaml"
	auditLogFile    = "audit.log"

	// Each request is logged once: a watch when it opens, any other when it ends.
	auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: Metadata, userGroups: ["system:serviceaccounts"], verbs: [watch], omitStages: [ResponseComplete]}
- {level: Metadata, userGroups: ["system:serviceaccounts"]}
`
)

// AuditEvent is one request of a ServiceAccount, as the API server logged it.
type AuditEvent struct {
	Verb string `json:"verb"`
	User struct {
		Username string `json:"username"`
	} `json:"user"`
	Object struct {
		Resource    string `json:"resource"`
		Subresource string `json:"subresource"`
		Namespace   string `json:"namespace"`
		Name        string `json:"name"`
	} `json:"objectRef"`
	Response struct {
		Code int `json:"code"`
	} `json:"responseStatus"`
	Received time.Time `json:"requestReceivedTimestamp"`
	Answered time.Time `json:"stageTimestamp"`
}

// IsWrite reports whether the request asked for a change, whatever the answer.
func (e AuditEvent) IsWrite() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, e.Verb)
}

// AuditLog returns the requests logged from a byte offset on, and the offset
// after them. It needs Options.Audit.
func (p *Plane) AuditLog(offset int64) (events []AuditEvent, next int64, err error) {
	file, err := os.Open(p.path(auditLogFile))
	if err != nil {
		return nil, offset, fmt.Errorf("reading the audit log (is Options.Audit set?): %w", err)
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, offset, err
	}
	next = offset
	for decoder := json.NewDecoder(file); ; next = offset + decoder.InputOffset() {
		var event AuditEvent
		switch err := decoder.Decode(&event); {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // The last line may be half written.
			return events, next, nil
		case err != nil:
			return nil, offset, fmt.Errorf("reading the audit log: %w", err)
		}
		events = append(events, event)
	}
}
