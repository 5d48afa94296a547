package jevhost

import "unsafe"

// All that passes to or from the host lies in this space. It is outside Go's heap, since the host allocates at
// moments when the collector must not run. Pages that are never touched cost nothing.
var (
	space [32 << 20]byte
	top   uint32
)

//go:wasmexport cabi_realloc
//go:nosplit
func realloc(old, oldSize, align, size uint32) uint32 {
	if size <= oldSize && old != 0 {
		return old
	}
	start := uint32(uintptr(unsafe.Pointer(&space)))
	at := aligned(start+top, align)
	if uint64(at-start)+uint64(size) > uint64(len(space)) {
		// The host ends the call at an address that is out of bounds.
		return -align
	}
	top = at - start + size
	copy(bytesAt(at, oldSize), bytesAt(old, oldSize))
	return at
}

//go:nosplit
func aligned(at, align uint32) uint32 {
	return (at + align - 1) &^ (align - 1)
}

//go:nosplit
func bytesAt(at, size uint32) []byte {
	return unsafe.Slice(pointerTo[byte](at), size)
}

//go:nosplit
func pointerTo[T any](at uint32) *T {
	return (*T)(unsafe.Add(nil, at))
}

// freeing gives a function that frees all that is allocated from now on.
func freeing() func() {
	mark := top
	return func() { top = mark }
}
