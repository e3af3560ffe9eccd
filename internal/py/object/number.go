package object

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/bits"
)

// BigInt is an int that fits neither an int64 nor a uint64.
type BigInt struct {
	Header
	// intermediate is set while only the next operation of an expression can see the int, and may reuse it.
	intermediate bool
	// isWide is set if words holds the number. It then does for n as well, unless the int is intermediate.
	isWide bool
	words  [2]big.Word
	n      big.Int
}

const bigIntSize = 64

func newBigInt(n *big.Int) *BigInt {
	b := new(BigInt)
	if w, ok := wideOf(n); ok {
		b.setWide(w)
		b.complete()
	} else {
		b.n = *n
	}
	return b
}

// NewInt returns the int n, which must not be changed afterwards.
func (t *Thread) NewInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	if n.IsUint64() {
		return Uint64(n.Uint64())
	}
	t.Note(bigIntSize + 8*cap(n.Bits()))
	return Ref(newBigInt(n))
}

// StaticInt returns a frozen int.
func StaticInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	if n.IsUint64() {
		return Uint64(n.Uint64())
	}
	b := newBigInt(n)
	b.Freeze()
	return Ref(b)
}

// Type implements Object.
func (*BigInt) Type() *Type { return IntType }

// Walk implements Object.
func (b *BigInt) Walk(w *Walker) {
	if w.Add(bigIntSize - 8); !b.isWide {
		w.Add(8 * cap(b.n.Bits()))
	}
}

// Big returns the number, which must not be changed.
func (b *BigInt) Big() *big.Int { return &b.n }

// AsInt returns an int, a bool or an instance of a subclass as a plain int, small or large.
func (v Value) AsInt() (Value, bool) {
	if v.IsSmallInt() {
		return v, true
	}
	v = v.Base()
	switch v.ref.(type) {
	case intTag, wordTag, *BigInt:
		return v, true
	case boolTag:
		return Int64(v.SmallInt()), true
	}
	return Value{}, false
}

// Big returns a plain int as a big.Int, which must not be changed.
func (v Value) Big() *big.Int {
	if b, ok := v.ref.(*BigInt); ok {
		return &b.n
	}
	if v.isWord() {
		return new(big.Int).SetUint64(v.bits)
	}
	return big.NewInt(v.SmallInt())
}

// AsFloat returns the number in a float or an instance of a subclass.
func (v Value) AsFloat() (float64, bool) {
	if !v.IsFloat() {
		v = v.Base()
	}
	return v.Float(), v.IsFloat()
}

// A float has no identity but its bits, and containers compare by identity
// first. So a NaN that a script makes carries a serial number, below the bits that a float32 keeps.
const (
	quietNaN      = 0x7FF8 << 48
	nanSerialMask = 1<<29 - 1
)

// NewFloat is Float, except that a NaN is distinct from the NaNs before it.
func (t *Thread) NewFloat(f float64) Value {
	if !math.IsNaN(f) {
		return Float(f)
	}
	return Value{floatTag{}, math.Float64bits(f)&(1<<63) | quietNaN | uint64(t.newIdentity())&nanSerialMask}
}

// FloatBits returns the IEEE 754 form of f, without the serial number of a NaN.
func FloatBits(f float64) uint64 {
	b := math.Float64bits(f)
	if b&^(1<<63|nanSerialMask) == quietNaN {
		return b &^ nanSerialMask
	}
	return b
}

// Complex is a Python complex.
type Complex struct {
	Header
	C complex128
}

// NewComplex makes a complex.
func (t *Thread) NewComplex(c complex128) Value {
	t.Note(24)
	return Ref(&Complex{C: c})
}

// Type implements Object.
func (*Complex) Type() *Type { return ComplexType }

// Walk implements Object.
func (*Complex) Walk(w *Walker) { w.Add(24) }

// HasIndex reports whether v is an int or has __index__.
func (t *Thread) HasIndex(v Value) bool {
	_, ok := v.AsInt()
	return ok || t.Lookup(v.Type(), NameIndex).Present()
}

// IsNumber reports whether v is a complex, or converts to an int or a float.
func (t *Thread) IsNumber(v Value) bool {
	typ := v.Type()
	return t.HasIndex(v) || t.Lookup(typ, NameFloat).Present() || t.Lookup(typ, NameInt).Present() || typ.IsSubtype(ComplexType)
}

// Index returns operator.index(v), as a plain int.
func (t *Thread) Index(v Value) (Value, error) {
	if n, ok := v.AsInt(); ok {
		return n, nil
	}
	result, err := t.CallSpecial(v, NameIndex)
	if err != nil {
		return Value{}, err
	}
	if result.Absent() {
		return Value{}, TypeErrorf("'%s' object cannot be interpreted as an integer", v.TypeName())
	}
	return t.Converted("__index__", result, IntType)
}

// Converted checks what a method such as __int__ has returned, and gives it as a plain value of the type.
func (t *Thread) Converted(method string, result Value, typ *Type) (Value, error) {
	if result.Type() == typ {
		return result, nil
	}
	complaint := fmt.Sprintf("%s returned non-%s (type %s)", method, typ.Name, result.TypeName())
	if !result.IsInstance(typ) {
		return Value{}, TypeErrorf("%s", complaint)
	}
	plain, isInt := result.AsInt()
	if !isInt {
		plain = result.Base()
	}
	return plain, t.Warn(DeprecationWarning, complaint+".  The ability to return an instance of a strict subclass of "+typ.Name+
		" is deprecated, and may be removed in a future version of Python.")
}

// ToInt returns an integer argument, with OverflowError if it does not fit.
func (t *Thread) ToInt(v Value) (int, error) {
	if v.IsSmallInt() {
		return int(v.SmallInt()), nil
	}
	n, err := t.Index(v)
	if err == nil && !n.IsSmallInt() {
		err = OverflowErrorf("Python int too large to convert to C ssize_t")
	}
	return int(n.SmallInt()), err
}

// ToClampedInt returns an integer argument, or the nearest int that fits, as slice bounds do.
func (t *Thread) ToClampedInt(v Value) (int, error) {
	n, err := t.Index(v)
	switch {
	case err != nil:
		return 0, err
	case n.IsSmallInt():
		return int(n.SmallInt()), nil
	case n.Big().Sign() < 0:
		return math.MinInt, nil
	}
	return math.MaxInt, nil
}

// IntToFloat converts a plain int, rounding to even.
func IntToFloat(n Value) (float64, error) {
	if n.IsSmallInt() {
		return float64(n.SmallInt()), nil
	}
	if n.isWord() {
		return float64(n.bits), nil
	}
	if n.Big().BitLen() <= 1024 {
		if f, _ := n.Big().Float64(); !math.IsInf(f, 0) {
			return f, nil
		}
	}
	return 0, OverflowErrorf("int too large to convert to float")
}

// ToFloat returns a real-number argument: a float, or anything with __float__ or __index__.
func (t *Thread) ToFloat(v Value) (float64, error) {
	if v.IsFloat() {
		return v.Float(), nil
	}
	if v.IsSmallInt() {
		return float64(v.SmallInt()), nil
	}
	if f, ok := v.AsFloat(); ok {
		return f, nil
	}
	return t.CallFloat(v)
}

// CallFloat is ToFloat, except that it heeds the __float__ of a subclass of float.
func (t *Thread) CallFloat(v Value) (float64, error) {
	result, err := t.CallSpecial(v, NameFloat)
	if err != nil {
		return 0, err
	}
	if result.Present() {
		if !result.IsFloat() {
			result, err = t.Converted(v.TypeName()+".__float__", result, FloatType)
		}
		return result.Float(), err
	}
	if !t.HasIndex(v) {
		return 0, TypeErrorf("must be real number, not %s", v.TypeName())
	}
	n, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	return IntToFloat(n)
}

// AddInts returns a + b, and whether it fits.
func AddInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// SubInts returns a - b, and whether it fits.
func SubInts(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MulInts returns a * b, and whether it fits.
func MulInts(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-a>>63&b-b>>63&a == int64(low)>>63
}

// DivModInts returns a // b and a % b. b must not be 0, nor -1 with the least int64 as a.
func DivModInts(a, b int64) (quotient, remainder int64) {
	quotient, remainder = a/b, a%b
	if remainder != 0 && remainder^b < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

// FloatToInt returns int(f).
func (t *Thread) FloatToInt(f float64) (Value, error) {
	switch {
	case math.Abs(f) < 1<<63:
		return Int64(int64(f)), nil
	case math.IsNaN(f):
		return Value{}, ValueErrorf("cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		return Value{}, OverflowErrorf("cannot convert float infinity to integer")
	}
	n, _ := big.NewFloat(f).Int(nil)
	return t.NewInt(n), nil
}

// IntResult is NewInt for the results of a call that may fail.
func (t *Thread) IntResult(n *big.Int, err error) (Value, error) {
	if err != nil {
		return Value{}, err
	}
	return t.NewInt(n), nil
}

// IntSign returns -1, 0 or 1 for a plain int.
func IntSign(n Value) int {
	if b, ok := n.ref.(*BigInt); ok {
		return b.n.Sign()
	}
	if n.isWord() {
		return 1
	}
	return cmp.Compare(n.SmallInt(), 0)
}

// ToComplex returns a complex argument: a complex, anything with __complex__, or a real number.
func (t *Thread) ToComplex(v Value) (complex128, error) {
	if c, ok := v.ref.(*Complex); ok {
		return c.C, nil
	}
	result, err := t.CallSpecial(v, NameComplex)
	if err != nil {
		return 0, err
	}
	if result.Absent() {
		f, err := t.ToFloat(v)
		return complex(f, 0), err
	}
	if result, err = t.Converted("__complex__", result, ComplexType); err != nil {
		return 0, err
	}
	return Self[*Complex](result).C, nil
}

// DivisionByZero makes the ZeroDivisionError of the arithmetic operators.
func DivisionByZero() error { return Errorf(ZeroDivisionError, "division by zero") }
