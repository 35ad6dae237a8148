// Package syntax parses Python source into a tree whose names are already
// resolved to slots.
package syntax

// Pos is a line and a column in characters, both counted from 1.
type Pos struct{ Line, Col int32 }

// Start returns p, so that every node that embeds a Pos is a Node.
func (p Pos) Start() Pos { return p }

// Node is an expression or a statement. An expression may stand as a statement.
type Node interface{ Start() Pos }

// Scope lists the variables of a module, function, class or comprehension.
type Scope struct {
	Names []string // by slot
	Slots map[string]int
}

// Name is a variable: slot Slot of the scope Depth levels out.
type Name struct {
	Pos
	ID          string
	Depth, Slot int
	Global      bool

	declaredGlobal, nested bool
}

// The values of literals that Go has no type for.
type (
	// Imaginary is a number that ends in j.
	Imaginary float64
	// Bytes is a b"..." string.
	Bytes string
	// Ellipsis is "...".
	Ellipsis struct{}
)

// The expressions.
type (
	// Literal holds nil, a bool, *big.Int, float64, string, Imaginary, Bytes or Ellipsis.
	Literal struct {
		Pos
		Value any
		Cache any // free for the evaluator's use
	}
	// FString joins its parts, which are strings.
	FString struct {
		Pos
		Parts []Node
	}
	// Field is one {X!r:Spec} of an f-string.
	Field struct {
		Pos
		X, Spec Node
		Repr    bool
	}
	// Unary is -X, +X, ~X or not X.
	Unary struct {
		Pos
		Op string
		X  Node
	}
	// Binary is an arithmetic operator, "and" or "or".
	Binary struct {
		Pos
		Op   string
		X, Y Node
	}
	// Compare is a chain of comparisons.
	Compare struct {
		Pos
		Ops      []string
		Operands []Node
	}
	// Conditional is Then if Cond else Else.
	Conditional struct {
		Pos
		Cond, Then, Else Node
	}
	// Call is a function call.
	Call struct {
		Pos
		Callee   Node
		Args     []Node
		Keywords []Keyword
	}
	// Keyword is Name=X in a call, or **X if it has no name.
	Keyword struct {
		Name string
		X    Node
	}
	// Attribute is X.Name.
	Attribute struct {
		Pos
		X    Node
		Name string
	}
	// Index is X[Key].
	Index struct {
		Pos
		X, Key Node
	}
	// Slice is Lo:Hi:Step; any part may be nil.
	Slice struct {
		Pos
		Lo, Hi, Step Node
	}
	// Display is a tuple, list, set or dict written out.
	Display struct {
		Pos
		Kind  Collection
		Items []Node
	}
	// Pair is Key: X in a dict, or **X if it has no key.
	Pair struct {
		Pos
		Key, X Node
	}
	// Starred is *X.
	Starred struct {
		Pos
		X Node
	}
	// Comprehension builds a collection; of kind Tuple, it is a generator
	// expression. The first clause's Source belongs to the enclosing scope.
	Comprehension struct {
		Pos
		Kind    Collection
		Item    Node
		Clauses []Clause
		Scope   *Scope
	}
	// Clause is "for Target in Source if Filter"; Filter may be nil.
	Clause struct{ Target, Source, Filter Node }
	// Walrus is Target := X.
	Walrus struct {
		Pos
		Target *Name
		X      Node
	}
	// Yield is "yield X" or "yield from X".
	Yield struct {
		Pos
		X    Node
		From bool
	}
	// Function is a lambda, or the value that a def assigns.
	Function struct {
		Pos
		Name       string
		Params     []Param // in slot order
		Positional int     // how many of Params a position can fill
		// Rest and RestKeywords are the slots of *args and **kwargs, or -1.
		Rest, RestKeywords int
		Body               []Node
		Scope              *Scope
		Generator          bool
	}
	// Param is a named parameter; Default may be nil.
	Param struct {
		Name           string
		Default        Node
		PositionalOnly bool
	}
	// Class is the value that a class statement assigns.
	Class struct {
		Pos
		Name   string
		Bases  []Node
		Fields []string // the annotated names
		Body   []Node
		Scope  *Scope
	}
)

// Collection is a kind of display or comprehension.
type Collection uint8

// The collections.
const (
	Tuple Collection = iota
	List
	Set
	Dict
)

// The statements. A def or class is an Assign, and a match is a chain of Ifs.
type (
	// Assign stores X in each target.
	Assign struct {
		Pos
		Targets []Node
		X       Node
	}
	// Update is Target Op= X.
	Update struct {
		Pos
		Op        string
		Target, X Node
	}
	// If is an if statement.
	If struct {
		Pos
		Cond       Node
		Then, Else []Node
	}
	// Loop is "for Target in X", or "while X" if it has no target.
	Loop struct {
		Pos
		Target, X  Node
		Body, Else []Node
	}
	// Jump is return, break, continue or raise; X may be nil.
	Jump struct {
		Pos
		Keyword string
		X       Node
	}
	// Assert is an assert statement; Message may be nil.
	Assert struct {
		Pos
		Cond, Message Node
	}
	// Delete is del Target.
	Delete struct {
		Pos
		Target Node
	}
	// Import binds Target to a module, or to its member if Member is set.
	// Member "*" has no target.
	Import struct {
		Pos
		Module string // with the leading dots of a relative import
		Member string
		Top    bool // "import a.b" binds a
		Target *Name
	}
	// With is a with statement of one item; Target may be nil.
	With struct {
		Pos
		X, Target Node
		Body      []Node
	}
	// Try is a try statement.
	Try struct {
		Pos
		Body, Else, Finally []Node
		Handlers            []Handler
	}
	// Handler is an except clause; Type may be nil.
	Handler struct {
		Type Node
		Body []Node
	}
)

// File is a module's source.
type File struct {
	Body []Node
	// Scope has a slot for every global name that the file mentions.
	Scope *Scope
}
