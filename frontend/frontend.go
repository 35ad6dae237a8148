// Package frontend holds what the kernel language and the model readers share.
// All that any of them does is build a tensor graph.
package frontend

import (
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// Files reads a file by its slash-separated path from the workspace root. Front
// ends read through nothing else, so the caller sees everything that they depend
// on, missing files (fs.ErrNotExist) too.
type Files func(path string) ([]byte, error)

// Input is the declared type of one input.
type Input struct {
	Name   string
	Shape  []int
	Format num.Format
}

// Traced is a front end's result.
type Traced struct {
	Graph   *tensor.Graph
	Origins *tensor.Origins
}

// Layer builds a model's custom layer from its inputs, its stored weights in
// order, and its configuration.
type Layer func(b *tensor.Builder, inputs, weights []tensor.Array, config map[string]any) ([]tensor.Array, error)

// TreeStyle says how a decision tree picks its leaf.
type TreeStyle uint8

// The tree styles.
const (
	CheapestTrees TreeStyle = iota // chosen per tree, by cost
	TableTrees
	MuxTrees
)

// Model is a model file and the user's choices for reading it.
type Model struct {
	Files Files
	Path  string
	Data  []byte // the file at Path
	// Weights is the path of a separate weights file, if the format has one.
	Weights string
	// UntilScores stops before a final softmax, logistic or arg-max.
	UntilScores bool
	// Tolerance is the largest error allowed in outputs that end in float
	// arithmetic; 0 asks for the framework's own accuracy.
	Tolerance float64
	// LeafBits, unless 0, is the width that tree leaves are rounded to.
	LeafBits int
	Trees    TreeStyle
	Layers   map[string]Layer // by class name
}
