package tensor

import (
	"errors"
	"fmt"

	"github.com/alkaid-build/alkaid/internal/diag"
)

// SiteID is an index into Origins.Sites.
type SiteID int32

// NoSite stands for no site.
const NoSite SiteID = -1

// Site is a place in a source: a line of a function, or a layer of a model.
type Site struct {
	Pos    diag.Pos
	Name   string // of the function or layer
	Layer  bool
	Caller SiteID
}

// Origins says where each node came from. It is kept apart from the graph so
// that moving a line changes nothing that is compiled.
type Origins struct {
	Sites  []Site
	OfNode []SiteID
}

// At returns the number of a site.
func (b *Builder) At(site Site) SiteID {
	id, known := b.sites[site]
	if !known {
		id = SiteID(len(b.Origins.Sites))
		b.Origins.Sites, b.sites[site] = append(b.Origins.Sites, site), id
	}
	return id
}

// adopt numbers another graph's sites, as called from b.Site.
func (b *Builder) adopt(origins *Origins) []SiteID {
	if origins == nil {
		return nil
	}
	ids := make([]SiteID, len(origins.Sites))
	for i, site := range origins.Sites {
		if site.Caller == NoSite {
			site.Caller = b.Site
		} else {
			site.Caller = ids[site.Caller]
		}
		ids[i] = b.At(site)
	}
	return ids
}

// ErrorAt returns an error at a site, with the calls that led there.
func (o *Origins) ErrorAt(id SiteID, message string) *diag.Error {
	if id == NoSite {
		return &diag.Error{Message: message}
	}
	site := o.Sites[id]
	if site.Layer {
		message = fmt.Sprintf("layer %s: %s", site.Name, message)
	}
	e := &diag.Error{Pos: site.Pos, Message: message}
	const mostCalls = 20
	for site.Caller != NoSite && len(e.Notes) < mostCalls {
		site = o.Sites[site.Caller]
		e.Notes = append(e.Notes, fmt.Sprintf("called from %s, in %s", site.Pos, site.Name))
	}
	return e
}

// NodeError is a fault found at a node after tracing.
type NodeError struct {
	Node    int32
	Message string
}

func (e *NodeError) Error() string { return e.Message }

// Locate gives a NodeError its position; other errors pass through.
func (o *Origins) Locate(err error) error {
	if at := (*NodeError)(nil); errors.As(err, &at) && at.Node >= 0 && int(at.Node) < len(o.OfNode) {
		return o.ErrorAt(o.OfNode[at.Node], at.Message)
	}
	return err
}
