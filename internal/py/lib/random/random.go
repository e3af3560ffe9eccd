// Package random is Python's random and secrets modules. For a given seed,
// every method draws the same numbers as CPython's.
package random

import (
	"crypto/sha512"
	"encoding/binary"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	randomType = object.NewType("random.Random", nil, object.Subclassable|object.HasDict)
	systemType = object.NewType("random.SystemRandom", randomType, object.Subclassable)

	nameSeed     = object.StaticStr("seed")
	nameGetState = object.StaticStr("getstate")
	nameSetState = object.StaticStr("setstate")
)

// functions are the methods of a hidden generator that the module offers as its own.
var functions = []string{
	"betavariate", "binomialvariate", "choice", "choices", "expovariate", "gammavariate", "gauss", "getrandbits", "getstate",
	"lognormvariate", "normalvariate", "paretovariate", "randbytes", "randint", "random", "randrange", "sample", "seed",
	"setstate", "shuffle", "triangular", "uniform", "vonmisesvariate", "weibullvariate",
}

const stateVersion = 3

func init() {
	randomType.Define(defineState).Define(defineDraws).Define(defineSequences).Define(defineDistributions)
	systemType.Define(defineSystem)
	object.RegisterModule(&object.ModuleSpec{Name: "random", Init: bindFunctions, Define: func(d *object.ModuleDef) {
		d.Doc("Pseudo-random numbers, choices and distributions.")
		d.Type(randomType, systemType)
		defineConstants(d)
		d.Exports(append([]string{"Random", "SystemRandom"}, functions...)...)
	}})
}

func bindFunctions(t *thread, m *object.Module) error {
	hidden := object.Ref(newGenerator(t, randomType))
	for _, name := range functions {
		if err := m.Dict().SetName(t, name, t.NewBoundMethod(randomType.Members().GetName(name), hidden)); err != nil {
			return err
		}
	}
	return m.Dict().SetName(t, "_inst", hidden)
}

// generator is a Random or a SystemRandom.
type generator struct {
	object.Instance
	// state is nil until it is seeded or first needed, so that importing the module takes no entropy.
	state *twister
	// spare is the second of the pair of numbers that gauss makes, or None.
	spare value
	// current is the running call, so that it need not be allocated. Its thread is nil if there is none.
	current draw
}

const stateSize = 4*stateWords + 8

func newGenerator(t *thread, typ *object.Type) *generator {
	g := &generator{spare: object.None}
	g.SetType(typ)
	t.Note(128 + stateSize)
	return g
}

func (g *generator) Walk(w *object.Walker) {
	g.Instance.Walk(w)
	w.Add(64 + stateSize)
	w.Value(g.spare)
}

func (g *generator) twister(t *thread) *twister {
	if g.state == nil {
		var entropy [32]byte
		t.Host.Entropy(entropy[:])
		g.seed(t, entropy[:])
	}
	return g.state
}

// seed takes a number as big-endian bytes.
func (g *generator) seed(t *thread, number []byte) {
	for len(number) > 0 && number[0] == 0 {
		number = number[1:]
	}
	key := make([]uint32, max((len(number)+3)/4, 1))
	for i := range number {
		key[i/4] |= uint32(number[len(number)-1-i]) << (i % 4 * 8)
	}
	t.Owe(stateWords + len(key))
	g.state = new(twister)
	g.state.seed(key)
}

func defineState(d *object.TypeDef) {
	d.Doc("A generator of pseudo-random numbers.")
	d.Value("VERSION", object.Int(stateVersion))
	d.New("(cls, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		return object.Ref(newGenerator(t, object.Self[*object.Type](a[0]))), nil
	})
	d.Method("__init__(self, x=None)", func(t *thread, a []value) (value, error) {
		_, err := t.CallMethod(a[0], nameSeed, a[1])
		return object.None, err
	})
	d.Method("seed(self, a=None, version=2)", seed)
	d.Method("getstate(self, /)", getState)
	d.Method("setstate(self, state)", setState)
	d.GetSet("gauss_next", func(_ *thread, self value) (value, error) { return object.Self[*generator](self).spare, nil },
		func(_ *thread, self, spare value) error {
			object.Self[*generator](self).spare = spare.Or(object.None)
			return nil
		})
	d.Method("__getstate__(self, /)", func(t *thread, a []value) (value, error) { return t.CallMethod(a[0], nameGetState) })
	d.Method("__setstate__(self, state, /)", func(t *thread, a []value) (value, error) { return t.CallMethod(a[0], nameSetState, a[1]) })
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		state, err := t.CallMethod(a[0], nameGetState)
		return t.NewTuple(object.Ref(a[0].Type()), object.Ref(object.EmptyTuple), state), err
	})
}

func defineSystem(d *object.TypeDef) {
	d.Doc("A generator that draws on the host's entropy, and cannot be seeded.")
	d.Method("seed(self, /, *args, **kwargs)", func(*thread, []value) (value, error) { return object.None, nil })
	for _, name := range [...]string{"getstate", "setstate"} {
		d.Method(name+"(self, /, *args, **kwargs)", func(*thread, []value) (value, error) {
			return value{}, object.Errorf(object.NotImplementedError, "System entropy source does not have state.")
		})
	}
}

func seed(t *thread, a []value) (value, error) {
	g := object.Self[*generator](a[0])
	if a[1].IsNone() {
		g.state, g.spare = nil, object.None
		return object.None, nil
	}
	number, err := seedNumber(t, a[1], a[2].Is(object.Int(1)))
	if err != nil {
		return value{}, err
	}
	g.seed(t, number)
	g.spare = object.None
	return object.None, nil
}

func seedNumber(t *thread, source value, oldHash bool) ([]byte, error) {
	if n, ok := source.AsInt(); ok {
		return n.Big().Bytes(), nil
	}
	if source.IsInstance(object.FloatType) {
		hash, err := t.Hash(source)
		return binary.BigEndian.AppendUint64(nil, uint64(hash)), err
	}
	isStr := source.IsInstance(object.StrType)
	if !isStr && !source.IsInstance(object.BytesType) && !source.IsInstance(object.ByteArrayType) {
		return nil, object.TypeErrorf("The only supported seed types are:\nNone, int, float, str, bytes, and bytearray.")
	}
	if oldHash {
		return oldTextHash(t, source)
	}
	var err error
	if isStr {
		if source, err = t.CallMethod(source, t.MakeStr("encode")); err != nil {
			return nil, err
		}
	}
	text, err := t.BytesOf(source)
	if err == nil {
		err = t.ChargeItems(len(text), 3)
	}
	if err != nil {
		return nil, err
	}
	digest := sha512.Sum512([]byte(text))
	return append([]byte(text), digest[:]...), nil
}

// oldTextHash is the hash of a string in Python 2, which version 1 seeds with.
func oldTextHash(t *thread, text value) ([]byte, error) {
	var hash, length uint64
	err := t.Each(text.Base(), func(item value) error {
		code := uint64(item.SmallInt())
		if s, ok := item.Object().(*object.Str); ok {
			r, _ := object.DecodeRune(s.String())
			code = uint64(r)
		}
		if length++; length == 1 {
			hash = code << 7
		}
		hash = hash*1000003 ^ code
		return nil
	})
	return new(big.Int).SetUint64(hash ^ length).Bytes(), err
}

func getState(t *thread, a []value) (value, error) {
	g := object.Self[*generator](a[0])
	vector, err := t.NewTupleLen(stateWords + 1)
	if err != nil {
		return value{}, err
	}
	for i, word := range g.twister(t).words {
		vector.Items[i] = object.Int64(int64(word))
	}
	vector.Items[stateWords] = object.Int(g.state.next)
	return t.NewTuple(object.Int(stateVersion), object.Ref(vector), g.spare), nil
}

func setState(t *thread, a []value) (value, error) {
	version, err := t.GetItem(a[1], object.Int(0))
	if err != nil {
		return value{}, err
	}
	if !version.Is(object.Int(stateVersion)) && !version.Is(object.Int(stateVersion-1)) {
		return value{}, object.ValueErrorf("state with version %s passed to Random.setstate() of version %d", t.Describe(version), stateVersion)
	}
	var parts [3]value
	if err := t.Unpack(a[1], parts[:]); err != nil {
		return value{}, err
	}
	vector, ok := object.As[*object.Tuple](parts[1])
	if !ok {
		return value{}, object.TypeErrorf("state vector must be a tuple")
	}
	if len(vector.Items) != stateWords+1 {
		return value{}, object.ValueErrorf("state vector is the wrong size")
	}
	state := new(twister)
	for i, item := range vector.Items {
		if state.next, err = t.ToInt(item); err != nil {
			return value{}, err
		}
		if i < stateWords {
			state.words[i] = uint32(state.next)
		}
	}
	if uint(state.next) > stateWords {
		return value{}, object.ValueErrorf("invalid state")
	}
	g := object.Self[*generator](a[0])
	g.state, g.spare = state, parts[2]
	return object.None, t.Spend(stateWords)
}
