package wire

import (
	"slices"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// object is a JSON object that can be edited, and keeps the order of its members.
type object []member

type member struct {
	key   string
	value rawjson.Value
}

func objectOf(value rawjson.Value) (o object) {
	for key, value := range value.Members() {
		o = append(o, member{string(key.Text()), value})
	}
	return o
}

func (o object) get(key string) rawjson.Value {
	for _, m := range slices.Backward(o) {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

func (o *object) set(key string, value rawjson.Value) {
	for i, m := range slices.Backward(*o) {
		if m.key == key {
			(*o)[i].value = value
			return
		}
	}
	*o = append(*o, member{key, value})
}

func (o *object) remove(key string) {
	*o = slices.DeleteFunc(*o, func(m member) bool { return m.key == key })
}

func (o object) encode() rawjson.Value {
	text := rawjson.Value("{")
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, rawjson.Quote(m.key)...), ':'), m.value...)
	}
	return append(text, '}')
}

func array(items []rawjson.Value) rawjson.Value {
	text := rawjson.Value("[")
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, item...)
	}
	return append(text, ']')
}

func mapItems(list rawjson.Value, change func(rawjson.Value) rawjson.Value) rawjson.Value {
	var items []rawjson.Value
	for item := range list.Items() {
		items = append(items, change(item))
	}
	return array(items)
}
