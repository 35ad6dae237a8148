package syntax

// decorated parses a def or class with its decorators, as an assignment.
func (p *parser) decorated() Node {
	var decorators []Node
	for p.accept("@") {
		decorators = append(decorators, p.expression())
		p.endOfLine()
	}
	definition := p.function
	if p.accept("class") {
		definition = p.class
	} else {
		p.expect("def")
	}
	name := p.identifier()
	if p.accept("[") { // type parameters
		p.subscripts()
	}
	x := definition(name)
	for i := len(decorators) - 1; i >= 0; i-- {
		x = &Call{Pos: decorators[i].Start(), Callee: decorators[i], Args: []Node{x}}
	}
	return &Assign{name.pos, []Node{p.define(name.pos, name.text)}, x}
}

func (p *parser) function(name token) Node {
	p.expect("(")
	f := p.signature(name.pos, name.text, ")")
	if p.accept("->") {
		p.expression()
	}
	p.enter(&block{scope: f.Scope, function: f})
	f.Body = p.suite()
	p.leave()
	return f
}

func (p *parser) lambda() Node {
	defer p.nest()()
	f := p.signature(p.next().pos, "<lambda>", ":")
	p.enter(&block{scope: f.Scope, function: f})
	f.Body = []Node{&Jump{f.Pos, "return", p.expression()}}
	p.leave()
	return f
}

// signature parses parameters up to and including end.
func (p *parser) signature(pos Pos, name, end string) *Function {
	f := &Function{Pos: pos, Name: name, Scope: newScope()}
	var rest, restKeywords string
	keywordOnly := false
	parameter := func() string {
		id := p.identifier().text
		if end == ")" && p.accept(":") {
			p.item()
		}
		return id
	}
	p.commaList(end, func() {
		switch {
		case p.accept("/"):
			for i := range f.Params {
				f.Params[i].PositionalOnly = true
			}
		case p.accept("**"):
			restKeywords = parameter()
		case p.accept("*"):
			if keywordOnly = true; !p.at(",") {
				rest = parameter()
			}
		default:
			param := Param{Name: parameter()}
			if p.accept("=") {
				param.Default = p.expression()
			}
			if f.Params = append(f.Params, param); !keywordOnly {
				f.Positional++
			}
		}
	})
	for _, param := range f.Params {
		f.addParameter(param.Name)
	}
	f.Rest, f.RestKeywords = f.addParameter(rest), f.addParameter(restKeywords)
	return f
}

func (f *Function) addParameter(name string) (slot int) {
	if name == "" {
		return -1
	}
	if _, repeated := f.Scope.Slots[name]; repeated {
		failf(f.Pos, "parameter %s is repeated", name)
	}
	return f.Scope.add(name)
}

func (p *parser) class(name token) Node {
	c := &Class{Pos: name.pos, Name: name.text, Scope: newScope()}
	if p.accept("(") {
		p.commaList(")", func() { c.Bases = append(c.Bases, p.expression()) })
	}
	p.enter(&block{scope: c.Scope, class: c})
	c.Body = p.suite()
	p.leave()
	return c
}

// atMatch tells the statement "match x:" from a use of a variable of that name.
func (p *parser) atMatch() bool {
	if t := p.peek(); t.kind != nameToken || t.text != "match" {
		return false
	}
	end := 1
	for p.tokens[end].kind > newlineToken {
		end++
	}
	return p.tokens[end-1].is(":")
}

// match parses a match statement as a chain of ifs on a hidden variable.
func (p *parser) match() []Node {
	pos := p.next().pos
	subject := p.define(pos, "the subject of match")
	out := []Node{&Assign{pos, []Node{subject}, p.expressions()}}
	p.expect(":")
	p.endOfLine()
	p.expectKind(indentToken, "an indented block")
	for tail := &out; p.peek().kind != dedentToken; {
		if p.peek().text != "case" {
			p.unexpected(`"case"`)
		}
		arm := &If{Pos: p.next().pos}
		arm.Cond = p.pattern(subject, p.tupleOf(func() Node { return p.binary(bitOrLevel) }))
		if p.accept("if") {
			arm.Cond = &Binary{arm.Pos, "and", arm.Cond, p.expression()}
		}
		arm.Then = p.suite()
		*tail = append(*tail, arm)
		tail = &arm.Else
	}
	p.next()
	return out
}

// pattern returns the test that subject fits a pattern, read as an expression.
func (p *parser) pattern(subject, pattern Node) Node {
	defer p.nest()()
	pos := pattern.Start()
	compare := func(op string, x, y Node) Node { return &Compare{pos, []string{op}, []Node{x, y}} }
	switch x := pattern.(type) {
	case *Name:
		if x.ID == "_" {
			return &Literal{Pos: pos, Value: true}
		}
		bind(p.block.scope, x)
		return &Display{pos, Tuple, []Node{&Walrus{pos, x, subject}}} // a tuple with an item is true
	case *Binary:
		if x.Op == "|" {
			return &Binary{pos, "or", p.pattern(subject, x.X), p.pattern(subject, x.Y)}
		}
	case *Literal:
		if _, isBool := x.Value.(bool); isBool || x.Value == nil {
			return compare("is", subject, x)
		}
		return compare("==", subject, x)
	case *Unary, *Attribute:
		return compare("==", subject, x)
	}
	failf(pos, "only constants, names and | are supported as patterns; use if and elif")
	return nil
}
