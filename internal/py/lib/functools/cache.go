package functools

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var cachedFunctionType = object.NewType("functools._lru_cache_wrapper", nil, object.HasDict)

func init() { cachedFunctionType.Define(defineCachedFunction) }

const (
	unbounded        = -1
	defaultCacheSize = 128
)

// cachedFunction remembers a function's results.
type cachedFunction struct {
	object.Instance
	fn value
	// results is in order of use, the most recent last, unless the cache is unbounded.
	results      *object.Dict
	limit        int
	typed        value
	byType       bool
	hits, misses int
}

func cachedOf(self value) *cachedFunction { return object.Self[*cachedFunction](self) }

func (c *cachedFunction) Walk(w *object.Walker) {
	c.Instance.Walk(w)
	w.Add(96)
	w.Value(c.fn, c.typed, object.Ref(c.results))
}

func defineCaches(d *object.ModuleDef) {
	decorate := object.NewBuiltin("decorating_function(maxsize, typed, user_function)", func(t *thread, a []value) (value, error) {
		return newCachedFunction(t, a[2], int(a[0].SmallInt()), a[1])
	})
	d.Func("cache(user_function, /)", func(t *thread, a []value) (value, error) {
		return newCachedFunction(t, a[0], unbounded, object.False)
	})
	d.Func("lru_cache(maxsize=128, typed=False)", func(t *thread, a []value) (_ value, err error) {
		limit := unbounded
		switch _, isInt := a[0].AsInt(); {
		case isInt:
			if limit, err = t.ToClampedInt(a[0]); err != nil {
				return value{}, err
			}
			limit = max(limit, 0)
		case t.IsCallable(a[0]):
			return newCachedFunction(t, a[0], defaultCacheSize, a[1])
		case !a[0].IsNone():
			return value{}, object.TypeErrorf("Expected first argument to be an integer, a callable, or None")
		}
		return t.Call(object.Ref(partialType), object.Ref(decorate), object.Int(limit), a[1])
	})
}

func newCachedFunction(t *thread, fn value, limit int, typed value) (value, error) {
	byType, err := t.Truth(typed)
	if err != nil {
		return value{}, err
	}
	if !t.IsCallable(fn) {
		return value{}, object.TypeErrorf("the first argument must be callable")
	}
	t.Note(160)
	c := &cachedFunction{fn: fn, results: t.NewDict(), limit: limit, typed: typed, byType: byType}
	c.SetType(cachedFunctionType)
	return object.Ref(c), updateWrapper(t, object.Ref(c), fn, wrapperAssignments(), wrapperUpdates())
}

// keywordMark parts the positional arguments in a key from the keywords. No script can get hold of it.
var keywordMark = newPlaceholder()

func (c *cachedFunction) key(t *thread, args []value, names []*object.Str) value {
	if len(names) == 0 && !c.byType {
		if len(args) == 1 && (args[0].Type() == object.IntType || args[0].Type() == object.StrType) {
			return args[0]
		}
		return object.Ref(t.BuildTuple(args))
	}
	parts := append(make([]value, 0, 3*len(args)+1), args...)
	if len(names) > 0 {
		parts = append(parts, keywordMark)
	}
	for _, name := range names {
		parts = append(parts, object.Ref(name))
	}
	for i := 0; c.byType && i < len(args); i++ {
		parts = append(parts, object.Ref(args[i].Type()))
	}
	return t.NewTuple(parts...)
}

func (c *cachedFunction) Call(t *thread, args []value, names []*object.Str) (result value, err error) {
	if c.limit == 0 {
		c.misses++
		return t.CallKeywords(c.fn, args, names)
	}
	key := c.key(t, args, names)
	hash, isPlain := key.PlainHash()
	if !isPlain {
		if hash, err = t.Hash(key); err != nil {
			return value{}, err
		}
	}
	loan := t.LendKey(object.Ref(c.results))
	if c.limit == unbounded {
		result, err = c.results.GetHashed(t, key, hash)
	} else {
		result, err = c.results.MoveToEnd(t, key, hash, true)
	}
	if err != nil {
		return value{}, err
	}
	if result.Present() {
		c.hits++
		t.ReclaimKey(loan, object.Ref(c.results), key, nil) // a tuple is one that key has just made
		return result, nil
	}
	c.misses++
	if result, err = t.CallKeywords(c.fn, args, names); err == nil {
		err = c.results.SetHashed(t, key, hash, result)
	}
	if err == nil && c.limit != unbounded && c.results.Len() > c.limit {
		err = c.results.DeleteAt(t, c.results.Next(t, 0))
	}
	return result, err
}

func (*cachedFunction) TakesSelf() bool { return true }

func (c *cachedFunction) Get(t *thread, instance value, _ *object.Type) (value, error) {
	if instance.Absent() {
		return object.Ref(c), nil
	}
	return t.NewBoundMethod(object.Ref(c), instance), nil
}

func (c *cachedFunction) maxSize() value {
	if c.limit == unbounded {
		return object.None
	}
	return object.Int(c.limit)
}

func defineCachedFunction(d *object.TypeDef) {
	d.Callable()
	d.Descriptor()
	builtins.DefineInstanceDict(d)
	d.Method("cache_info(self, /)", cacheInfo)
	d.Method("cache_clear(self, /)", func(_ *thread, a []value) (value, error) {
		c := cachedOf(a[0])
		c.results.Clear()
		c.hits, c.misses = 0, 0
		return object.None, nil
	})
	d.Method("cache_parameters(self, /)", func(t *thread, a []value) (value, error) {
		c, parameters := cachedOf(a[0]), t.NewDict()
		if err := parameters.SetName(t, "maxsize", c.maxSize()); err != nil {
			return value{}, err
		}
		return object.Ref(parameters), parameters.SetName(t, "typed", c.typed)
	})
	d.Method("__copy__(self, /)", object.ReturnSelf)
	d.Method("__deepcopy__(self, memo, /)", object.ReturnSelf)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) { return t.GetAttr(a[0], object.NameQualName) })
}

func cacheInfo(t *thread, a []value) (value, error) {
	class, err := t.ImportFrom("_functools_cache_info", "_CacheInfo")
	if err != nil {
		return value{}, err
	}
	c := cachedOf(a[0])
	return t.Call(class, object.Int(c.hits), object.Int(c.misses), c.maxSize(), object.Int(c.results.Len()))
}
