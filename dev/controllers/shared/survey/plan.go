package survey

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// Site is one cluster: how its controller is set up, and the policy's settings that tell the truth about it.
type Site struct {
	Settings map[string]any
	Flags    []string
	Objects  []Object
}

// An edit gives places their values, and null removes one. A place is `spec.FIELD`, `labels.KEY` or an annotation.
type edit map[string]any

// The values that are drawn for each place.
type choices map[string][]any

// A plan says which objects are drawn. README.md explains the fields.
type plan struct {
	Prefix   string
	Sites    []Site
	Plain    Object
	Starts   []edit
	Closings []edit
	Often    choices
	Seldom   choices
}

func readPlan(path string) (*plan, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	read := new(plan)
	return read, yaml.UnmarshalStrict(text, read)
}

func (p *plan) drawCreation(dice *rand.Rand) *Object {
	object := p.Plain.DeepCopy()
	p.apply(object, oneOf(dice, p.Starts))
	for range dice.IntN(5) {
		p.change(dice, object)
	}
	return object
}

// Half of the updates try to close the object. If the reconcile then fails, it is more open than it looks.
func (p *plan) drawUpdate(dice *rand.Rand, stored *Object) *Object {
	object := stored.DeepCopy()
	if dice.IntN(2) == 0 {
		p.apply(object, oneOf(dice, p.Closings))
	}
	for range 1 + dice.IntN(3) {
		p.change(dice, object)
	}
	return object
}

func (p *plan) change(dice *rand.Rand, object *Object) {
	drawn := p.Often
	if dice.IntN(3) == 0 {
		drawn = p.Seldom
	}
	places := slices.Sorted(maps.Keys(drawn))
	filled := slices.DeleteFunc(slices.Clone(places), func(place string) bool {
		_, found, _ := unstructured.NestedFieldNoCopy(object.Object, p.path(place)...)
		return !found
	})
	if len(filled) > 0 && dice.IntN(5) == 0 {
		p.apply(object, edit{oneOf(dice, filled): nil})
		return
	}
	place := oneOf(dice, places)
	p.apply(object, edit{place: oneOf(dice, drawn[place])})
}

func (p *plan) apply(object *Object, change edit) {
	for place, value := range change {
		if value == nil {
			unstructured.RemoveNestedField(object.Object, p.path(place)...)
		} else {
			Must(unstructured.SetNestedField(object.Object, runtime.DeepCopyJSONValue(value), p.path(place)...))
		}
	}
}

func (p *plan) path(place string) []string {
	if field, found := strings.CutPrefix(place, "spec."); found {
		return []string{"spec", field}
	}
	if key, found := strings.CutPrefix(place, "labels."); found {
		return []string{"metadata", "labels", key}
	}
	if strings.HasPrefix(place, "-") || strings.HasPrefix(place, "/") {
		place = p.Prefix + place
	}
	return []string{"metadata", "annotations", place}
}

func oneOf[T any](dice *rand.Rand, items []T) T {
	return items[dice.IntN(len(items))]
}
