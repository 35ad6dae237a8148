package planner

import (
	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/kernel"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/schema"
)

// traceSource runs a kernel's function. Callees holds the trace of each of its uses.
func traceSource(k *schema.Kernel, files frontend.Files, callees []*step) (traced frontend.Traced, err error) {
	request := kernel.Request{
		Files: files, Dir: k.Label.Package, Source: k.Source.Path, Function: k.Function,
		Params: kernelDict(k.Params), Uses: map[string]frontend.Traced{}, Sorter: k.Sorter,
	}
	for _, in := range k.Inputs {
		request.Inputs = append(request.Inputs, frontend.Input{Name: in.Name, Shape: in.Shape, Format: in.Format})
	}
	for i, use := range k.Uses {
		if request.Uses[use.Label.Name], err = takeTraced(callees[i]); err != nil {
			return traced, err
		}
	}
	return kernel.Trace(request)
}

func kernelDict(dict schema.Dict) map[string]any {
	values := make(map[string]any, len(dict))
	for _, entry := range dict {
		values[entry.Key] = kernelValue(entry.Value)
	}
	return values
}

// kernelValue returns a parameter in the types that the kernel language takes.
func kernelValue(value any) any {
	switch v := value.(type) {
	case num.Int:
		if small, ok := v.Int64(); ok {
			return small
		}
		return v.Big()
	case schema.Dict:
		return kernelDict(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = kernelValue(item)
		}
		return items
	}
	return value
}

func customLayers(k *schema.Kernel, files frontend.Files) map[string]frontend.Layer {
	layers := map[string]frontend.Layer{}
	for _, layer := range k.Layers {
		layers[layer.Class] = kernel.Layer(files, k.Label.Package, layer.Source.Path, layer.Function)
	}
	return layers
}
