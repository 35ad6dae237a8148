// Package sat decides small satisfiability problems by learning from conflicts. It
// gives up after a number of steps, not after a time, so every machine answers alike.
package sat

import "slices"

// Lit is twice a variable's number, plus 1 for its complement.
type Lit int32

// Not returns the complement.
func (l Lit) Not() Lit { return l ^ 1 }

// Answer is what a search found.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	Satisfiable
	Unsatisfiable
)

// clause is where a clause's length is in the pool. Its literals follow, the two watched ones first.
type clause int32

const noClause clause = -1

type variable struct {
	level  int32
	reason clause
	// Variables are in a list, most lately in a conflict first; stamp falls along it.
	before, after, stamp int32
	last                 Lit // its latest value
	seen                 bool
}

// Solver holds one problem. Its zero value is an empty one.
type Solver struct {
	pool      []Lit
	variables []variable
	holds     []bool     // by literal
	watchers  [][]clause // by literal
	// trail holds the true literals in order, and starts where each level begins in it.
	trail, learnt     []Lit
	starts            []int
	propagated, steps int
	// first heads the list of variables, and none before next in it is unassigned.
	first, next, stamps int32
	contradicted        bool
}

// Reset empties the solver, and keeps its memory.
func (s *Solver) Reset() {
	*s = Solver{pool: s.pool[:0], variables: s.variables[:0], holds: s.holds[:0], watchers: s.watchers[:0], trail: s.trail[:0], learnt: s.learnt, starts: s.starts[:0]}
}

// NewVariable adds a variable, which is decided before those that there are.
func (s *Solver) NewVariable() Lit {
	v := int32(len(s.variables))
	s.variables, s.holds = append(s.variables, variable{before: -1, after: -1, last: Lit(2*v + 1)}), append(s.holds, false, false)
	s.watchers = slices.Grow(s.watchers, 2)[:2*v+2]
	s.watchers[2*v], s.watchers[2*v+1] = s.watchers[2*v][:0], s.watchers[2*v+1][:0]
	if v > 0 {
		s.link(v)
	}
	return Lit(2 * v)
}

func (s *Solver) link(v int32) {
	s.stamps++
	s.variables[v].before, s.variables[v].after, s.variables[v].stamp = -1, s.first, s.stamps
	s.variables[s.first].before, s.first = v, v
}

// Add requires one of some literals to hold. It must come before Solve.
func (s *Solver) Add(lits ...Lit) {
	s.learnt = s.learnt[:0]
	for _, l := range lits {
		if slices.Contains(lits, l.Not()) {
			return
		}
		if !slices.Contains(s.learnt, l) {
			s.learnt = append(s.learnt, l)
		}
	}
	switch {
	case len(s.learnt) > 1:
		s.store(s.learnt)
	case len(s.learnt) == 0 || s.holds[s.learnt[0].Not()]:
		s.contradicted = true
	case !s.holds[s.learnt[0]]:
		s.assign(s.learnt[0], noClause)
	}
}

func (s *Solver) store(lits []Lit) clause {
	c := clause(len(s.pool))
	s.pool = append(append(s.pool, Lit(len(lits))), lits...)
	s.watchers[lits[0]], s.watchers[lits[1]] = append(s.watchers[lits[0]], c), append(s.watchers[lits[1]], c)
	return c
}

func (s *Solver) literals(c clause) []Lit { return s.pool[c+1:][:s.pool[c]] }

func (s *Solver) assign(l Lit, reason clause) {
	v := &s.variables[l>>1]
	v.level, v.reason, v.last = int32(len(s.starts)), reason, l
	s.holds[l], s.trail, s.steps = true, append(s.trail, l), s.steps+1
}

// Solve searches for about so many steps at most, and returns how many it took. A step sets one variable.
func (s *Solver) Solve(mostSteps int) (_ Answer, steps int) {
	for s.next = s.first; !s.contradicted; {
		conflict := s.propagate()
		switch {
		case conflict == noClause && len(s.trail) == len(s.variables):
			return Satisfiable, s.steps
		case conflict == noClause:
			for s.holds[2*s.next] || s.holds[2*s.next+1] {
				s.next = s.variables[s.next].after
			}
			s.starts = append(s.starts, len(s.trail))
			s.assign(s.variables[s.next].last, noClause)
		case len(s.starts) == 0:
			s.contradicted = true
		case s.steps > mostSteps:
			return Unknown, s.steps
		default:
			s.learn(conflict)
		}
	}
	return Unsatisfiable, s.steps
}

// Holds reports whether a literal is true in the assignment that Solve found.
func (s *Solver) Holds(l Lit) bool { return s.holds[l] }

// propagate assigns what the clauses force, and returns one that cannot hold.
func (s *Solver) propagate() clause {
	for ; s.propagated < len(s.trail); s.propagated++ {
		failed := s.trail[s.propagated].Not()
		watchers, kept := s.watchers[failed], 0
		for i, c := range watchers {
			lits := s.literals(c)
			if lits[0] == failed {
				lits[0], lits[1] = lits[1], failed
			}
			if !s.holds[lits[0]] && s.watchAnother(c, lits) {
				continue
			}
			if s.holds[lits[0].Not()] {
				s.watchers[failed] = append(watchers[:kept], watchers[i:]...)
				return c
			}
			if watchers[kept], kept = c, kept+1; !s.holds[lits[0]] {
				s.assign(lits[0], c)
			}
		}
		s.watchers[failed] = watchers[:kept]
	}
	return noClause
}

func (s *Solver) watchAnother(c clause, lits []Lit) bool {
	for i := 2; i < len(lits); i++ {
		if !s.holds[lits[i].Not()] {
			lits[1], lits[i] = lits[i], lits[1]
			s.watchers[lits[1]] = append(s.watchers[lits[1]], c)
			return true
		}
	}
	return false
}

// learn adds a clause that a conflict implies, and goes back to where that forces a literal.
func (s *Solver) learn(conflict clause) {
	s.analyse(conflict)
	level := int32(0)
	for i := 1; i < len(s.learnt); i++ {
		v := &s.variables[s.learnt[i]>>1]
		if v.seen = false; v.level > level {
			level, s.learnt[1], s.learnt[i] = v.level, s.learnt[i], s.learnt[1]
		}
	}
	for _, l := range s.trail[s.starts[level]:] {
		if s.holds[l] = false; s.variables[l>>1].stamp > s.variables[s.next].stamp {
			s.next = int32(l >> 1)
		}
	}
	s.trail, s.propagated, s.starts = s.trail[:s.starts[level]], s.starts[level], s.starts[:level]
	reason := noClause
	if len(s.learnt) > 1 {
		reason = s.store(s.learnt)
	}
	s.assign(s.learnt[0], reason)
}

// analyse resolves a conflict until one literal of this level is left, which it puts first in learnt.
func (s *Solver) analyse(conflict clause) {
	s.learnt = append(s.learnt[:0], 0)
	open, at := 0, len(s.trail)
	for lits := s.literals(conflict); ; lits = s.literals(s.variables[s.trail[at]>>1].reason)[1:] {
		for _, l := range lits {
			v := &s.variables[l>>1]
			if v.seen || v.level == 0 {
				continue
			}
			s.promote(int32(l >> 1))
			if v.seen = true; int(v.level) == len(s.starts) {
				open++
			} else {
				s.learnt = append(s.learnt, l)
			}
		}
		for at--; !s.variables[s.trail[at]>>1].seen; {
			at--
		}
		s.variables[s.trail[at]>>1].seen = false
		if open--; open == 0 {
			s.learnt[0] = s.trail[at].Not()
			return
		}
	}
}

// promote moves an assigned variable to the front of the list.
func (s *Solver) promote(v int32) {
	before, after := s.variables[v].before, s.variables[v].after
	if before < 0 {
		return
	}
	if s.variables[before].after = after; after >= 0 {
		s.variables[after].before = before
	}
	s.link(v)
}
