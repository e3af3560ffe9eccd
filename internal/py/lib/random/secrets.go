package random

import (
	"encoding/base64"
	"encoding/hex"

	"github.com/sandboa/sandboa/internal/py/object"
)

const defaultTokenBytes = 32

func init() { object.RegisterModule(&object.ModuleSpec{Name: "secrets", Define: defineSecrets}) }

func defineSecrets(def *object.ModuleDef) {
	def.Doc("Random numbers and tokens that are fit for secrets.")
	def.Type(systemType)
	def.Value("DEFAULT_ENTROPY", object.Int(defaultTokenBytes))
	function := func(signature string, fn func(d *draw, a []value) value) {
		def.Func(signature, func(t *thread, a []value) (value, error) {
			d := draw{t: t, g: newGenerator(t, systemType)}
			result := fn(&d, a)
			return result, d.err
		})
	}
	function("choice(seq)", (*draw).choice)
	function("randbits(k)", func(d *draw, a []value) value { return d.ownBits(d.count(a[0])) })
	function("randbelow(exclusive_upper_bound)", func(d *draw, a []value) value {
		if n := d.index(a[0]); object.IntSign(n) > 0 {
			return d.below(n)
		}
		return d.must(value{}, object.ValueErrorf("Upper bound must be positive."))
	})
	function("token_bytes(nbytes=None)", func(d *draw, a []value) value { return d.t.NewBytes(string(d.token(a[0]))) })
	function("token_hex(nbytes=None)", func(d *draw, a []value) value { return d.t.NewASCII(hex.EncodeToString(d.token(a[0]))) })
	function("token_urlsafe(nbytes=None)", func(d *draw, a []value) value {
		return d.t.NewASCII(base64.RawURLEncoding.EncodeToString(d.token(a[0])))
	})
	def.Forward("_hashlib", "compare_digest")
	def.Exports("choice", "randbelow", "randbits", "SystemRandom", "token_bytes", "token_hex", "token_urlsafe", "compare_digest")
}

// token returns fresh entropy, having charged for encoding it too.
func (d *draw) token(size value) []byte {
	if size.IsNone() {
		size = object.Int(defaultTokenBytes)
	}
	n, err := d.t.ToInt(size)
	if d.fail(err); n < 0 {
		d.fail(object.ValueErrorf("negative argument not allowed"))
	}
	if d.fail(d.t.ChargeItems(n, 3)); d.err != nil {
		return nil
	}
	data := make([]byte, n)
	d.t.Host.Entropy(data)
	return data
}
