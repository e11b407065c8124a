package survey

import (
	"encoding/json"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Balancer is a load balancer as it runs.
type Balancer struct {
	// Public lists the IP families in which it has an address that the internet can reach.
	Public []string `json:"public,omitempty"`
	// Ports says who may call each, such as "80/TCP": CIDRs, and the names of groups and lists whose members are not known.
	Ports map[string][]string `json:"ports,omitempty"`
	// Published lists the hosts, paths and backends behind its ports.
	Published []string `json:"published,omitempty"`
	// IsOfOthers marks the part of a shared load balancer that serves another namespace.
	IsOfOthers bool `json:"isOfOthers,omitempty"`
}

// Running has each load balancer by a name that its replacement would have too.
type Running map[string]Balancer

// Outcome is what a controller made of one write.
type Outcome struct {
	// Stored has the controller's finalizers, annotations and status.
	Stored *Object
	// Moments lists what ran after each of the controller's steps. The last goes on running.
	Moments []Running
	// Failure is the error of the controller's last reconcile.
	Failure error
}

// An answer is one line of the output.
type answer struct {
	Settings  map[string]any `json:"settings"`
	Stored    map[string]any `json:"stored,omitempty"`
	Object    map[string]any `json:"object"`
	Began     Running        `json:"began,omitempty"`
	Meanwhile []Running      `json:"meanwhile,omitempty"`
	Running   Running        `json:"running,omitempty"`
	Failure   string         `json:"failure,omitempty"`
}

func newAnswer(site Site, stored, object *Object, began Running, outcome Outcome) answer {
	made := answer{Settings: site.Settings, Object: brief(object), Began: began, Running: outcome.running()}
	if stored != nil {
		made.Stored = brief(stored)
	}
	if outcome.Failure != nil {
		made.Failure = outcome.Failure.Error()
	}
	// Of the moments between, only a state of a public load balancer that is seen nowhere else is of interest.
	for _, moment := range outcome.Moments {
		for name, balancer := range moment {
			has := func(seen Running) bool { return reflect.DeepEqual(seen[name], balancer) }
			isSeen := has(made.Began) || has(made.Running) || slices.ContainsFunc(made.Meanwhile, has)
			if len(balancer.Public) > 0 && len(balancer.Ports) > 0 && !isSeen {
				made.Meanwhile = append(made.Meanwhile, Running{name: balancer})
			}
		}
	}
	return made
}

func (outcome Outcome) running() Running {
	return outcome.Moments[len(outcome.Moments)-1]
}

// brief leaves out what differs from run to run.
func brief(object *Object) map[string]any {
	fields := object.DeepCopy().Object
	for _, name := range []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"} {
		unstructured.RemoveNestedField(fields, "metadata", name)
	}
	for _, name := range []string{"clusterIP", "clusterIPs", "healthCheckNodePort"} {
		unstructured.RemoveNestedField(fields, "spec", name)
	}
	return fields
}

// As copies the fields that have the same name in JSON.
func As[T any](from any) *T {
	text, err := json.Marshal(from)
	Must(err)
	into := new(T)
	Must(json.Unmarshal(text, into))
	return into
}

// Must stops at a fault of these programs, which may never pass for a controller's answer.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}
