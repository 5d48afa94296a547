package jevhost

// The canonical ABI of components, for values in memory. A struct is a record or a tuple, a slice a list, and a
// pointer an option.

import (
	"reflect"
	"strings"
	"unsafe"
)

// A variant is a struct with a pointer for each case, of which one is set.
type variant interface{ isVariant() }

// none is what a case with no value holds.
type none struct{}

var variantType = reflect.TypeFor[variant]()

type layout struct {
	size, align uint32
	// Where each field of a record lies.
	offsets []uint32
	// Where the value of an option or a variant lies, after its one byte for the case.
	payload   uint32
	isVariant bool
}

var layouts = map[reflect.Type]layout{}

func layoutOf(t reflect.Type) layout {
	if known, ok := layouts[t]; ok {
		return known
	}
	own := layout{align: 1}
	switch t.Kind() {
	case reflect.String, reflect.Slice:
		own.size, own.align = 8, 4
	case reflect.Pointer:
		own = layoutOfCases(t)
	case reflect.Struct:
		fields := make([]reflect.Type, t.NumField())
		for i := range fields {
			fields[i] = t.Field(i).Type
		}
		if t.Implements(variantType) {
			own = layoutOfCases(fields...)
			break
		}
		for _, field := range fields {
			inner := layoutOf(field)
			at := aligned(own.size, inner.align)
			own.offsets, own.size, own.align = append(own.offsets, at), at+inner.size, max(own.align, inner.align)
		}
	default:
		own.size, own.align = uint32(t.Size()), uint32(t.Size())
	}
	own.size = aligned(own.size, own.align)
	layouts[t] = own
	return own
}

func layoutOfCases(pointers ...reflect.Type) layout {
	own := layout{align: 1, isVariant: true}
	for _, pointer := range pointers {
		inner := layoutOf(pointer.Elem())
		own.size, own.align = max(own.size, inner.size), max(own.align, inner.align)
	}
	own.payload = own.align
	own.size += own.payload
	return own
}

// lift copies a value out of the host's form.
func lift[T any](at uint32) (value T) {
	read(reflect.ValueOf(&value).Elem(), at)
	return value
}

// lower copies a value into the host's form, and gives its address.
func lower[T any](value T) uint32 {
	at := allocate(reflect.TypeFor[T](), 1)
	write(reflect.ValueOf(&value).Elem(), at)
	return at
}

func allocate(t reflect.Type, count int) uint32 {
	own := layoutOf(t)
	return realloc(0, 0, own.align, own.size*uint32(count))
}

func read(into reflect.Value, at uint32) {
	switch into.Kind() {
	case reflect.String:
		span := pointerTo[[2]uint32](at)
		into.SetString(string(bytesAt(span[0], span[1])))
	case reflect.Slice:
		span, size := pointerTo[[2]uint32](at), layoutOf(into.Type().Elem()).size
		into.Set(reflect.MakeSlice(into.Type(), int(span[1]), int(span[1])))
		for i := range span[1] {
			read(into.Index(int(i)), span[0]+i*size)
		}
	case reflect.Pointer:
		if *pointerTo[bool](at) {
			readCase(into, at+layoutOf(into.Type()).payload)
		}
	case reflect.Struct:
		own := layoutOf(into.Type())
		if own.isVariant {
			readCase(into.Field(int(*pointerTo[byte](at))), at+own.payload)
		}
		for i, offset := range own.offsets {
			read(into.Field(i), at+offset)
		}
	default:
		into.Set(scalarAt(into.Type(), at))
	}
}

func readCase(pointer reflect.Value, at uint32) {
	pointer.Set(reflect.New(pointer.Type().Elem()))
	read(pointer.Elem(), at)
}

func write(value reflect.Value, at uint32) {
	switch value.Kind() {
	case reflect.String:
		start, length := lowerText(value.String())
		*pointerTo[[2]uint32](at) = [2]uint32{start, length}
	case reflect.Slice:
		start, size := allocate(value.Type().Elem(), value.Len()), layoutOf(value.Type().Elem()).size
		*pointerTo[[2]uint32](at) = [2]uint32{start, uint32(value.Len())}
		for i := range value.Len() {
			write(value.Index(i), start+uint32(i)*size)
		}
	case reflect.Pointer:
		*pointerTo[bool](at) = !value.IsNil()
		if !value.IsNil() {
			write(value.Elem(), at+layoutOf(value.Type()).payload)
		}
	case reflect.Struct:
		own := layoutOf(value.Type())
		for i := range value.NumField() {
			if !own.isVariant {
				write(value.Field(i), at+own.offsets[i])
			} else if !value.Field(i).IsNil() {
				*pointerTo[byte](at) = byte(i)
				write(value.Field(i).Elem(), at+own.payload)
			}
		}
	default:
		scalarAt(value.Type(), at).Set(value)
	}
}

func scalarAt(t reflect.Type, at uint32) reflect.Value {
	return reflect.NewAt(t, unsafe.Add(nil, at)).Elem()
}

// lowerText mends text that was cut inside a character, which the host would refuse.
func lowerText(text string) (start, length uint32) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	length = uint32(len(text))
	start = realloc(0, 0, 1, length)
	copy(bytesAt(start, length), text)
	return start, length
}
