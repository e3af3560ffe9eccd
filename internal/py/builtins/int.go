package builtins

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.IntType.Define(defineInt) }

func defineInt(d *object.TypeDef) {
	d.Doc("A whole number of any size, made from a number or from text in a base.")
	d.New("(cls, x=?, /, base=?)", intNew).Shortcut = intShortcut
	itself := func(_ *thread, a []value) (value, error) { return intSelf(a[0]), nil }
	for _, name := range [...]string{"__int__", "__index__", "__pos__", "__trunc__", "__floor__", "__ceil__", "conjugate"} {
		d.Method(name+"(self, /)", itself)
	}
	for _, name := range [...]string{"real", "numerator"} {
		d.Getter(name, func(_ *thread, self value) (value, error) { return intSelf(self), nil })
	}
	d.Getter("imag", func(*thread, value) (value, error) { return object.Int(0), nil })
	d.Getter("denominator", func(*thread, value) (value, error) { return object.Int(1), nil })
	d.Method("is_integer(self, /)", func(*thread, []value) (value, error) { return object.True, nil })
	d.Method("as_integer_ratio(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewTuple(intSelf(a[0]), object.Int(1)), nil
	})
	d.Method("__getnewargs__(self, /)", func(t *thread, a []value) (value, error) { return t.NewTuple(intSelf(a[0])), nil })
	d.Method("__bool__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Bool(object.IntSign(intSelf(a[0])) != 0), nil
	})
	d.Method("__float__(self, /)", func(_ *thread, a []value) (value, error) {
		f, err := object.IntToFloat(intSelf(a[0]))
		return object.Float(f), err
	})
	d.Method("__sizeof__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int(24 + 4*max((intBitLength(intSelf(a[0]))+29)/30, 1)), nil
	})
	d.Method("__hash__(self, /)", numberHash)
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) { return formatToStr(t, intSelf(a[0]), "d") })
	d.Method("__round__(self, ndigits=None, /)", intRound)
	d.Method("bit_length(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int(intBitLength(intSelf(a[0]))), nil
	})
	d.Method("bit_count(self, /)", intBitCount)
	d.Method("to_bytes(self, /, length=1, byteorder='big', *, signed=False)", intToBytes)
	d.ClassMethod("from_bytes(cls, /, bytes, byteorder='big', *, signed=False)", intFromBytes)
}

func numberHash(t *thread, a []value) (value, error) {
	hash, err := t.Hash(a[0].Base())
	return object.Int64(hash), err
}

// numberText returns the text of a str or bytes-like object, for parsing as a number.
func numberText(t *thread, v value) (text string, isText bool, err error) {
	if s, ok := object.As[*object.Str](v); ok {
		text, err = format.NumericText(t, s)
		return text, true, err
	}
	if !object.IsBytesLike(v) {
		return "", false, nil
	}
	text, err = t.BytesOf(v)
	return text, true, err
}

func intNew(t *thread, a []value) (value, error) {
	x := a[1]
	if a[2].Absent() {
		return intConvert(t, x.Or(object.Int(0)))
	}
	if x.Absent() {
		return value{}, object.TypeErrorf("int() missing string argument")
	}
	base, err := t.ToClampedInt(a[2])
	switch {
	case err != nil:
		return value{}, err
	case base != 0 && base < 2 || base > 36:
		return value{}, object.ValueErrorf("int() base must be >= 2 and <= 36, or 0")
	case !x.IsInstance(object.StrType) && !x.IsInstance(object.BytesType) && !x.IsInstance(object.ByteArrayType):
		return value{}, object.TypeErrorf("int() can't convert non-string with explicit base")
	}
	return intParse(t, x, base)
}

func intConvert(t *thread, x value) (value, error) {
	_, isStr := x.Object().(*object.Str)
	switch {
	case x.IsSmallInt():
		return x, nil
	case x.IsFloat():
		return t.FloatToInt(x.Float())
	case isStr:
		return intParse(t, x, 10)
	}
	switch result, err := t.CallSpecial(x, object.NameInt); {
	case err != nil:
		return value{}, err
	case result.Present():
		return t.Converted("__int__", result, object.IntType)
	case t.HasIndex(x):
		return t.Index(x)
	}
	return intParse(t, x, 10)
}

func intParse(t *thread, x value, base int) (value, error) {
	text, isText, err := numberText(t, x)
	if err != nil {
		return value{}, err
	}
	if !isText {
		return value{}, object.TypeErrorf("int() argument must be a string, a bytes-like object or a real number, not '%s'", x.TypeName())
	}
	if n, err := format.ParseInt(t, text, base); err != nil || n.Present() {
		return n, err
	}
	const mostShown = 200
	if !x.IsInstance(object.StrType) {
		x = t.NewBytes(text[:min(len(text), mostShown)])
	}
	shown, err := t.Repr(x)
	if err != nil {
		return value{}, err
	}
	return value{}, object.ValueErrorf("invalid literal for int() with base %d: %s", base, shown.String()[:shown.Offset(min(shown.Len(), mostShown))])
}

func intRound(t *thread, a []value) (value, error) {
	n := intSelf(a[0])
	if a[1].IsNone() {
		return n, nil
	}
	places, err := t.ToClampedInt(a[1])
	switch {
	case err != nil || places >= 0:
		return n, err
	case places < -intBitLength(n):
		return object.Int(0), nil
	}
	return t.IntResult(roundToTens(t, n.Big(), big.NewInt(1), -places))
}

// roundToTens rounds numerator/denominator to a multiple of 10**zeros, half to even.
func roundToTens(t *thread, numerator, denominator *big.Int, zeros int) (*big.Int, error) {
	unit, err := bigmath.Pow10(&t.Budget, zeros)
	if err != nil {
		return nil, err
	}
	q, err := bigmath.DivNearest(&t.Budget, numerator, new(big.Int).Mul(unit, denominator))
	if err != nil {
		return nil, err
	}
	return bigmath.Mul(&t.Budget, q, unit)
}

func intMagnitude(n int64) uint64 { return uint64(max(n, -n)) }

func intBitLength(n value) int {
	if n.IsSmallInt() {
		return bits.Len64(intMagnitude(n.SmallInt()))
	}
	if word, ok := n.AsUint64(); ok {
		return bits.Len64(word)
	}
	return n.Big().BitLen()
}

func intBitCount(t *thread, a []value) (value, error) {
	n, count := intSelf(a[0]), 0
	if n.IsSmallInt() {
		return object.Int(bits.OnesCount64(intMagnitude(n.SmallInt()))), nil
	}
	for _, word := range n.Big().Bits() {
		count += bits.OnesCount(uint(word))
	}
	return object.Int(count), t.Spend(len(n.Big().Bits()))
}

// intByteLayout reads the byteorder and signed arguments.
func intByteLayout(t *thread, what string, order, signedness value) (little, signed bool, err error) {
	name, err := object.StrArgument(what, order, "")
	if err != nil {
		return false, false, err
	}
	if signed, err = t.Truth(signedness); err == nil && name != "little" && name != "big" {
		err = object.ValueErrorf("byteorder must be either 'little' or 'big'")
	}
	return name == "little", signed, err
}

func intFlipBytes(data []byte) {
	for i := range data {
		data[i] ^= 0xFF
	}
}

func intToBytes(t *thread, a []value) (value, error) {
	length, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	little, signed, err := intByteLayout(t, "to_bytes() argument 'byteorder'", a[2], a[3])
	if word, ok := a[0].AsUint64(); ok && err == nil && !signed && uint(length) <= 8 && bits.Len64(word) <= 8*length {
		var room [8]byte
		binary.LittleEndian.PutUint64(room[:], word)
		if !little {
			slices.Reverse(room[:length])
		}
		return t.NewBytes(string(room[:length])), nil
	}
	n := intSelf(a[0]).Big()
	negative := n.Sign() < 0
	switch {
	case err != nil:
		return value{}, err
	case length < 0:
		return value{}, object.ValueErrorf("length argument must be non-negative")
	case negative && !signed:
		return value{}, object.OverflowErrorf("can't convert negative int to unsigned")
	case negative:
		n = new(big.Int).Not(n)
	}
	if err := t.ChargeItems(length, 2); err != nil {
		return value{}, err
	}
	needed := n.BitLen()
	if signed && (negative || needed > 0) {
		needed++
	}
	if needed > 8*length {
		return value{}, object.OverflowErrorf("int too big to convert")
	}
	data := n.FillBytes(make([]byte, length))
	if negative {
		intFlipBytes(data)
	}
	if little {
		slices.Reverse(data)
	}
	return t.NewBytes(string(data)), nil
}

func intFromBytes(t *thread, a []value) (value, error) {
	little, signed, err := intByteLayout(t, "from_bytes() argument 'byteorder'", a[2], a[3])
	if err != nil {
		return value{}, err
	}
	source := a[1]
	if _, exact := source.Object().(*object.Bytes); !exact {
		if source.IsInstance(object.StrType) || source.IsInstance(object.IntType) {
			return value{}, object.TypeErrorf("cannot convert '%s' object to bytes", source.TypeName())
		}
		if source, err = t.Call(object.Ref(object.BytesType), source); err != nil {
			return value{}, err
		}
	}
	content := object.Self[*object.Bytes](source).String()
	if len(content) <= 8 && !signed {
		var room [8]byte
		if copy(room[:], content); !little {
			slices.Reverse(room[:len(content)])
		}
		return numberOfClass(t, a[0], object.Uint64(binary.LittleEndian.Uint64(room[:])))
	}
	if err := bigmath.Charge(&t.Budget, 8*len(content)); err != nil {
		return value{}, err
	}
	data := []byte(content)
	if little {
		slices.Reverse(data)
	}
	negative := signed && len(data) > 0 && data[0] >= 0x80
	if negative {
		intFlipBytes(data)
	}
	n := t.NewInt(new(big.Int).SetBytes(data))
	if negative {
		if n, err = t.Binary(op.Sub, object.Int(-1), n); err != nil {
			return value{}, err
		}
	}
	return numberOfClass(t, a[0], n)
}

// numberOfClass finishes an alternative constructor, which a subclass may have inherited.
func numberOfClass(t *thread, class, n value) (value, error) {
	if class.Is(object.Ref(n.Type())) {
		return n, nil
	}
	return t.Call(class, n)
}
