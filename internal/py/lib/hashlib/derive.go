package hashlib

import (
	"crypto/hmac"
	"crypto/subtle"
	"encoding/binary"
	"hash"
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

func secrets(t *thread, passwordArgument, saltArgument value) (password, salt []byte, err error) {
	var both [2][]byte
	for i, v := range [...]value{passwordArgument, saltArgument} {
		s, err := t.BytesOf(v)
		if err == nil {
			err = t.Reserve(2 * len(s))
		}
		if err != nil {
			return nil, nil, err
		}
		both[i] = []byte(s)
	}
	return both[0], both[1], nil
}

func pbkdf2HMAC(t *thread, a []value) (value, error) {
	alg, err := find(a[0])
	if err != nil {
		return value{}, err
	}
	password, salt, err := secrets(t, a[1], a[2])
	if err != nil {
		return value{}, err
	}
	iterations, err := t.ToInt(a[3])
	length := alg.new().Size()
	if length == 0 {
		return value{}, object.ValueErrorf("unsupported hash type %s", alg.name)
	}
	if err == nil && a[4].Given() {
		length, err = t.ToInt(a[4])
	}
	switch {
	case err != nil:
		return value{}, err
	case iterations < 1:
		return value{}, object.ValueErrorf("iteration value must be greater than 0.")
	case length < 1:
		return value{}, object.ValueErrorf("key length must be greater than 0.")
	}
	if err := t.Reserve(length); err != nil {
		return value{}, err
	}
	key := make([]byte, length)
	if err := stretch(t, alg.new, password, salt, iterations, key); err != nil {
		return value{}, err
	}
	return t.NewBytes(string(key)), nil
}

// absorb hashes data in pieces, between which the budget is checked.
func absorb(t *thread, h hash.Hash, data []byte) error {
	for piece := range slices.Chunk(data, 1<<14) {
		if err := t.Spend(16 + len(piece)>>2); err != nil {
			return err
		}
		h.Write(piece)
	}
	return nil
}

// stretch fills key, which is zero, by PBKDF2. It has its own loop, because crypto/pbkdf2 cannot be interrupted.
func stretch(t *thread, newHash func() hash.Hash, password, salt []byte, iterations int, key []byte) error {
	// HMAC would hash a long password at one go.
	if h := newHash(); len(password) > h.BlockSize() {
		if err := absorb(t, h, password); err != nil {
			return err
		}
		password = h.Sum(nil)
	}
	mac := hmac.New(newHash, password)
	var link []byte
	for index := uint32(1); len(key) > 0; index++ {
		mac.Reset()
		if err := absorb(t, mac, salt); err != nil {
			return err
		}
		link = binary.BigEndian.AppendUint32(link[:0], index)
		for range iterations {
			if err := t.Spend(32); err != nil {
				return err
			}
			mac.Write(link)
			link = mac.Sum(link[:0])
			mac.Reset()
			subtle.XORBytes(key, key, link)
		}
		key = key[min(len(key), len(link)):]
	}
	return nil
}

func scryptKey(t *thread, a []value) (value, error) {
	password, salt, err := secrets(t, a[0], a[1])
	var numbers [5]int
	for i := 0; i < len(numbers) && err == nil; i++ {
		numbers[i], err = t.ToInt(a[2+i])
	}
	n, r, p, maxMemory, length := numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]
	if maxMemory == 0 {
		maxMemory = 32 << 20
	}
	memory := budget.Product(budget.Product(r, 128), min(n, math.MaxInt32)+min(p, math.MaxInt32)+2)
	switch {
	case err != nil:
		return value{}, err
	case n < 2 || n&(n-1) != 0:
		return value{}, object.ValueErrorf("n must be a power of 2.")
	case length < 1 || length > math.MaxInt32:
		return value{}, object.ValueErrorf("dklen must be greater than 0 and smaller than %d", math.MaxInt32)
	case r < 1 || p < 1 || memory < 0 || memory > maxMemory:
		return value{}, object.ValueErrorf("Invalid parameter combination for n, r, p, maxmem.")
	}
	if err := t.Reserve(memory + 2*length); err != nil {
		return value{}, err
	}
	key := make([]byte, length)
	if err := scrypt(t, password, salt, n, r, p, key); err != nil {
		return value{}, err
	}
	return t.NewBytes(string(key)), nil
}
