package hashlib

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"slices"
)

const salsaBlock = 64

// scrypt fills key, which is zero, as RFC 7914 says. x/crypto/scrypt cannot be interrupted, and an
// estimate beforehand would hold for the CPU limit but not for a timeout or a cancellation.
func scrypt(t *thread, password, salt []byte, n, r, p int, key []byte) error {
	size := 2 * salsaBlock * r
	blocks, table, scratch := make([]byte, p*size), make([]byte, n*size), make([]byte, size)
	if err := stretch(t, sha256.New, password, salt, 1, blocks); err != nil {
		return err
	}
	for block := range slices.Chunk(blocks, size) {
		for entry := range slices.Chunk(table, size) {
			copy(entry, block)
			if err := blockMix(t, block, entry); err != nil {
				return err
			}
		}
		for range n {
			chosen := int(binary.LittleEndian.Uint32(block[size-salsaBlock:])) & (n - 1)
			subtle.XORBytes(scratch, block, table[chosen*size:])
			if err := blockMix(t, block, scratch); err != nil {
				return err
			}
		}
	}
	return stretch(t, sha256.New, password, blocks, 1, key)
}

// blockMix chains Salsa20/8 through in, and writes the even results to out before the odd ones.
func blockMix(t *thread, out, in []byte) error {
	state := [salsaBlock]byte(in[len(in)-salsaBlock:])
	for i := range len(in) / salsaBlock {
		if err := t.Spend(8); err != nil {
			return err
		}
		subtle.XORBytes(state[:], state[:], in[i*salsaBlock:])
		salsa8(&state)
		copy(out[i/2*salsaBlock+i%2*len(out)/2:], state[:])
	}
	return nil
}

// salsa8 is the core of Salsa20, with eight rounds.
func salsa8(block *[salsaBlock]byte) {
	var x [16]uint32
	for i := range x {
		x[i] = binary.LittleEndian.Uint32(block[4*i:])
	}
	initial := x
	for range 4 {
		// The columns, then the rows, each from its place on the diagonal.
		x[0], x[4], x[8], x[12] = quarterRound(x[0], x[4], x[8], x[12])
		x[5], x[9], x[13], x[1] = quarterRound(x[5], x[9], x[13], x[1])
		x[10], x[14], x[2], x[6] = quarterRound(x[10], x[14], x[2], x[6])
		x[15], x[3], x[7], x[11] = quarterRound(x[15], x[3], x[7], x[11])
		x[0], x[1], x[2], x[3] = quarterRound(x[0], x[1], x[2], x[3])
		x[5], x[6], x[7], x[4] = quarterRound(x[5], x[6], x[7], x[4])
		x[10], x[11], x[8], x[9] = quarterRound(x[10], x[11], x[8], x[9])
		x[15], x[12], x[13], x[14] = quarterRound(x[15], x[12], x[13], x[14])
	}
	for i := range x {
		binary.LittleEndian.PutUint32(block[4*i:], x[i]+initial[i])
	}
}

func quarterRound(a, b, c, d uint32) (_, _, _, _ uint32) {
	b ^= bits.RotateLeft32(a+d, 7)
	c ^= bits.RotateLeft32(b+a, 9)
	d ^= bits.RotateLeft32(c+b, 13)
	a ^= bits.RotateLeft32(d+c, 18)
	return a, b, c, d
}
