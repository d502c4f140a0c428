package asteroids

// The collision oracle's geometry. It shares no code with the game's, and uses
// other methods: each copy of the field in turn, winding numbers, and solving
// for the point where two lines cross.

// contactPixels is further than centres can be, along an axis, for any contact.
const contactPixels = 16

// nearCopy returns the gap between two coordinates in whichever copy of the
// field is near enough for contact, if any is.
func nearCopy(a, b uint16, period int) (gap int, near bool) {
	for gap = int(a/256) - int(b/256) - period; gap < contactPixels; gap += period {
		if gap > -contactPixels {
			return gap, true
		}
	}
	return 0, false
}

func nearOffset(a, b body) (offset point, near bool) {
	offset.x, near = nearCopy(a.x, b.x, 136)
	if near {
		offset.y, near = nearCopy(a.y, b.y, 96)
	}
	return offset, near
}

// overlap reports whether two bodies' outlines share a point.
func overlap(a body, aCorners []point, b body, bCorners []point) bool {
	offset, near := nearOffset(a, b)
	if !near {
		return false
	}
	from := aCorners[len(aCorners)-1]
	for _, to := range aCorners {
		if lineTouches(sum(from, offset), sum(to, offset), bCorners) {
			return true
		}
		from = to
	}
	return winding(difference(bCorners[0], offset), aCorners) != 0
}

// swept reports whether a shot touched the target's outline at any time in the last tick.
func swept(sh, target body, corners []point) bool {
	end, near := nearOffset(sh, target)
	return near && lineTouches(sum(end, difference(offsetToLastPixel(sh), offsetToLastPixel(target))), end, corners)
}

// offsetToLastPixel returns the offset to a body's pixel of a tick ago.
func offsetToLastPixel(b body) point {
	return point{(int(b.x)-int(b.vx))>>8 - int(b.x>>8), (int(b.y)-int(b.vy))>>8 - int(b.y>>8)}
}

// lineTouches reports whether the line from p to q shares a point with a polygon.
func lineTouches(p, q point, corners []point) bool {
	from := corners[len(corners)-1]
	for _, to := range corners {
		if linesIntersect(p, q, from, to) {
			return true
		}
		from = to
	}
	return winding(p, corners) != 0
}

func sum(a, b point) point { return point{a.x + b.x, a.y + b.y} }

func difference(a, b point) point { return point{a.x - b.x, a.y - b.y} }

func cross(a, b point) int { return a.x*b.y - a.y*b.x }

// linesIntersect solves p + t·(q−p) = a + u·(b−a) for t and u from 0 to 1.
func linesIntersect(p, q, a, b point) bool {
	pq := difference(q, p)
	ab := difference(b, a)
	pa := difference(a, p)
	whole := cross(pq, ab)
	t := cross(pa, ab)
	u := cross(pa, pq)
	if whole == 0 {
		return t == 0 && (between(p, a, b) || between(q, a, b) || between(a, p, q))
	}
	if whole < 0 {
		whole = -whole
		t = -t
		u = -u
	}
	return 0 <= t && t <= whole && 0 <= u && u <= whole
}

// between reports whether p lies on the line from a to b.
func between(p, a, b point) bool {
	pa := difference(a, p)
	pb := difference(b, p)
	return cross(pa, pb) == 0 && pa.x*pb.x+pa.y*pb.y <= 0
}

// winding counts how often a polygon goes round a point that is not on an
// edge, by its signed crossings of the column below the point.
func winding(p point, corners []point) (turns int) {
	from := difference(corners[len(corners)-1], p)
	for _, corner := range corners {
		to := difference(corner, p)
		if from.x > 0 && to.x <= 0 && cross(from, to) > 0 {
			turns++
		} else if from.x <= 0 && to.x > 0 && cross(from, to) < 0 {
			turns--
		}
		from = to
	}
	return turns
}
