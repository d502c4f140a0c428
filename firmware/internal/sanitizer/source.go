package sanitizer

import "github.com/vblank/vblank/firmware/internal/symbols"

// A source is an address constant in the program.
type source struct {
	tag     tag
	address uint16
	inFlash bool // known only from a relocation
	indexed bool // it is added to a register, rather than loaded into one
}

// A binding is the index of the object that a source refers to, or one of these.
type binding uint16

const (
	unbound   binding = 0xFFFF // it has not been used yet
	unchecked binding = 0xFFFE // it refers to nothing that has a symbol
)

// addSource returns the new source's tag, or none if there are too many.
func (p *program) addSource(src source, bound binding) tag {
	if len(p.sources) == firstBlockIndex {
		return 0
	}
	src.tag = newTag(len(p.sources), 0)
	p.sources = append(p.sources, src)
	p.namedBindings = append(p.namedBindings, bound)
	return src.tag
}

func (p *program) noteReference(address uint16, inFlash bool) {
	if o := p.objectAt(address, inFlash); o != nil {
		o.referenced = true
	}
}

func (p *program) bindingOf(o *object) binding {
	if o == nil {
		return unchecked
	}
	return binding(p.firstEndingAfter(o.Start, o.InFlash))
}

// infer binds a source at its first use. That use is taken for lawful, unless
// the constant plainly belongs to an array that the access has just missed.
func (p *program) infer(src *source, address uint16, inFlash bool) binding {
	if p.relocated && src.inFlash != inFlash {
		return p.bindingOf(p.objectAt(src.address, src.inFlash))
	}
	home := p.objectAt(src.address, inFlash)
	reached := p.objectAt(address, inFlash)
	switch {
	case home == nil:
	case home == reached:
		if next := p.indexedFromOne(src, home); next != nil {
			return p.bindingOf(next)
		}
	case p.justMisses(src, home, address, reached):
		return p.bindingOf(home)
	}
	if reached != nil && (p.relocated || reached.isNear(src.address)) {
		return p.bindingOf(reached)
	}
	return unchecked
}

// indexedFromOne returns the array that follows home, if the source is that of
// array[i-1] and home is a scalar, which nobody would index.
func (p *program) indexedFromOne(src *source, home *object) *object {
	next := p.objectAt(uint16(home.end()), home.InFlash)
	mayReadBytes := src.address == home.Start && home.SizeBytes > 1
	if src.indexed && !mayReadBytes && p.isScalar(home) && next != nil && p.elementBytes(next) == int(next.Start-src.address) {
		return next
	}
	return nil
}

// justMisses reports whether an access outside home was meant for it. The
// lawful readings are that the constant is the end of the object before home, or
// has an offset folded into it and belongs to a later one.
func (p *program) justMisses(src *source, home *object, address uint16, reached *object) bool {
	const leastReachBytes = 16
	offset := int(src.address - home.Start)
	intoArray, ok := p.offsetInArray(home, offset)
	if !ok || intoArray >= home.SizeBytes-offset {
		return false
	}
	if reached != nil && p.cannotBeMeant(reached) && (p.relocated || intoArray == 0) {
		return true
	}
	reachBytes := leastReachBytes
	if intoArray == 0 {
		reachBytes = max(reachBytes, home.SizeBytes)
	}
	if address < home.Start {
		return src.indexed && int(home.Start-address) <= reachBytes
	}
	return int(address)-home.end() < reachBytes && (reached == nil || !p.mayFoldInto(src, home, reached))
}

// cannotBeMeant reports whether no constant outside an object can belong to it.
func (p *program) cannotBeMeant(o *object) bool { return p.isScalar(o) || p.relocated && o.Global }

// mayFoldInto reports whether a constant in home is likely to be that of array[i-k].
func (p *program) mayFoldInto(src *source, home, array *object) bool {
	foldedBytes := int(array.Start - src.address)
	switch {
	case !array.referenced: // the linker kept it for some reason
		return true
	case home.InFlash:
		return false
	case p.names.DeclaredType(array.Object) == nil:
		return array.SizeBytes > foldedBytes && array.SizeBytes%foldedBytes == 0
	}
	return p.elementBytes(array) == foldedBytes
}

func (p *program) isScalar(o *object) bool {
	t := p.names.DeclaredType(o.Object)
	return t != nil && t.Kind != symbols.Array && t.Kind != symbols.Struct
}

// elementBytes returns the size of an array's elements, or 0 if that is not known.
func (p *program) elementBytes(o *object) int {
	if t := p.names.DeclaredType(o.Object); t != nil && t.Kind == symbols.Array {
		return t.Elem.SizeBytes
	}
	return 0
}

// offsetInArray reports whether an offset in an object is where indexing starts
// from: in the first two elements of an array, or of one in a struct.
func (p *program) offsetInArray(o *object, offset int) (intoArray int, ok bool) {
	t := p.names.DeclaredType(o.Object)
	if t == nil {
		mayBeScalar := o.SizeBytes <= 2 || o.SizeBytes == 4 && !o.InFlash
		return offset, offset <= 1 && !mayBeScalar
	}
	for t != nil && t.Kind == symbols.Struct {
		t, offset = fieldAt(t, offset)
	}
	return offset, t != nil && t.Kind == symbols.Array && offset <= t.Elem.SizeBytes
}

// fieldAt returns the type of the field that holds an offset, and the offset within it.
func fieldAt(t *symbols.Type, offset int) (*symbols.Type, int) {
	for _, field := range t.Fields {
		if within := offset - field.OffsetBytes; within >= 0 && within < field.Type.SizeBytes {
			return field.Type, within
		}
	}
	return nil, 0
}
