package asteroids

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/games/internal/fixed"
)

// outline is a simple polygon, which need not be convex, around an object's
// centre. Its edges belong to it. Every coordinate fits a signed byte, so the
// chip's 8-bit multiplier is enough.
type outline []point

// segment is a straight line, both ends included.
type segment struct{ from, to point }

func (o outline) edge(i int) segment {
	if i == 0 {
		return segment{o[len(o)-1], o[0]}
	}
	return segment{o[i-1], o[i]}
}

// holds is the point-in-polygon test: a ray to the right of an inner point
// crosses an odd number of edges.
func (o outline) holds(p point, m *core.Meter) bool {
	m.Charge(core.Call, 1)
	inside := false
	for i := range o {
		m.Charge(core.Lookup, 2)
		m.Charge(core.Compare8, 3)
		e := o.edge(i)
		if e.from.y > e.to.y {
			e.from, e.to = e.to, e.from
		}
		if p.y < e.from.y || p.y > e.to.y {
			continue
		}
		side := e.side(p, m)
		if side == 0 && e.boxMeets(segment{p, p}, m) {
			return true
		}
		// An edge's lower end is left to the next edge, lest a corner count twice.
		if side > 0 && p.y < e.to.y {
			inside = !inside
		}
	}
	return inside
}

// crosses reports whether the path meets an edge.
func (o outline) crosses(path segment, m *core.Meter) bool {
	m.Charge(core.Call, 1)
	for i := range o {
		m.Charge(core.Lookup, 2)
		if e := o.edge(i); e.boxMeets(path, m) && e.straddledBy(path, m) && path.straddledBy(e, m) {
			return true
		}
	}
	return false
}

// meets reports whether another outline, centred at an offset, touches this
// one. Unless their edges meet, one corner of each tells whether it is inside the other.
func (o outline) meets(other outline, offset point, m *core.Meter) bool {
	for i := range other {
		m.Charge(core.Lookup, 2)
		m.Charge(core.Add8, 2)
		if e := other.edge(i); o.crosses(segment{e.from.plus(offset), e.to.plus(offset)}, m) {
			return true
		}
	}
	return o.holds(other[0].plus(offset), m) || other.holds(o[0].minus(offset), m)
}

// side returns 0 for a point in line with the segment, and otherwise 1 or -1:
// 1 is to the left of a segment that runs down the picture.
func (s segment) side(p point, m *core.Meter) int {
	m.Charge(core.Add8, 4)
	m.Charge(core.Mul8, 2)
	m.Charge(core.Compare16, 1)
	along := s.to.minus(s.from)
	out := p.minus(s.from)
	return fixed.Sign(along.x*out.y - along.y*out.x)
}

// straddledBy reports whether the other segment reaches this one's line.
func (s segment) straddledBy(other segment, m *core.Meter) bool {
	return s.side(other.from, m)*s.side(other.to, m) <= 0
}

// boxMeets reports whether the bounding boxes of two segments overlap.
func (s segment) boxMeets(other segment, m *core.Meter) bool {
	m.Charge(core.Compare8, 6)
	return spansMeet(s.from.x, s.to.x, other.from.x, other.to.x) && spansMeet(s.from.y, s.to.y, other.from.y, other.to.y)
}

func spansMeet(a0, a1, b0, b1 int) bool {
	return max(a0, a1) >= min(b0, b1) && max(b0, b1) >= min(a0, a1)
}
