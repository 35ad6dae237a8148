package ubjson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/ubjson"
)

var documents = map[string]string{
	"[ZTFNi\xffU\xffI\xff\x00l\x00\x01\x00\x00N]":          `[null,true,false,-1,255,-256,65536]`,
	"[d\x3d\xcc\xcc\xcdD\x3f\xf8\x00\x00\x00\x00\x00\x00]": `[0.1,1.5]`,
	"[$d#i\x02\x7f\xc0\x00\x00\xff\x80\x00\x00":            `[NaN,-Infinity]`,
	"[$U#L\x00\x00\x00\x00\x00\x00\x00\x02N]":              `[78,93]`,
	"{i\x01aSi\x02\"\\i\x01b[#i\x02CxHi\x031e9}":           `{"a":"\"\\","b":["x",1e9]}`,
	"{$i#i\x01i\x01k\x07":                                  `{"k":7}`,
	"[[]{}[#i\x00]":                                        `[[],{},[]]`,
}

func TestToJSON(t *testing.T) {
	for document, want := range documents {
		if got, err := ubjson.ToJSON([]byte(document)); err != nil || string(got) != want {
			t.Errorf("%q gives %s, %v; want %s", document, got, err, want)
		}
		for size := range len(document) {
			if _, err := ubjson.ToJSON([]byte(document[:size])); err == nil {
				t.Errorf("the first %d bytes of %q were accepted", size, document)
			}
		}
	}
}

func TestBadDocuments(t *testing.T) {
	for document, want := range map[string]string{
		"[$d#L\x00\x00\x01\x00\x00\x00\x00\x00": "passes the end",
		"Si\xff":                                "passes the end",
		"[$Z#i\x00":                             "no space",
		"[$i\x01]":                              "no count",
		"Hi\x01x":                               "bad number",
		"TT":                                    "data follows the document at byte 1",
		"[?]":                                   "unexpected marker '?'",
		strings.Repeat("[", 1<<20):              "nesting",
	} {
		if _, err := ubjson.ToJSON([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %q", document, err, want)
		}
	}
}

func FuzzToJSON(f *testing.F) {
	for document := range documents {
		f.Add([]byte(document))
	}
	finite := strings.NewReplacer("NaN", "0", "Infinity", "0")
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := ubjson.ToJSON(data)
		if err == nil && (len(text) > 10*len(data) || !json.Valid([]byte(finite.Replace(string(text))))) {
			t.Errorf("%q gives %s", data, text)
		}
	})
}
