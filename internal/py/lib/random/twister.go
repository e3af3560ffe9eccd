package random

// twister is MT19937, the Mersenne Twister of Matsumoto and Nishimura.
type twister struct {
	words [stateWords]uint32
	next  int
}

const stateWords = 624

// seed spreads a key of one or more words over the state.
func (m *twister) seed(key []uint32) {
	spread := func(i int, factor uint32) uint32 { return (m.words[i-1] ^ m.words[i-1]>>30) * factor }
	m.words[0] = 19650218
	for i := 1; i < stateWords; i++ {
		m.words[i] = spread(i, 1812433253) + uint32(i)
	}
	at := 1
	stir := func(factor, addend uint32) {
		m.words[at] = (m.words[at] ^ spread(at, factor)) + addend
		if at++; at == stateWords {
			m.words[0], at = m.words[stateWords-1], 1
		}
	}
	for i := range max(stateWords, len(key)) {
		stir(1664525, key[i%len(key)]+uint32(i%len(key)))
	}
	for range stateWords - 1 {
		stir(1566083941, -uint32(at))
	}
	m.words[0], m.next = 1<<31, stateWords
}

func (m *twister) twist() {
	const middle = 397
	mix := func(own, next, far uint32) uint32 {
		joined := own&(1<<31) | next&(1<<31-1)
		return far ^ joined>>1 ^ joined&1*0x9908b0df
	}
	w := &m.words
	for i := range stateWords - middle {
		w[i] = mix(w[i], w[i+1], w[i+middle])
	}
	for i := stateWords - middle; i < stateWords-1; i++ {
		w[i] = mix(w[i], w[i+1], w[i+middle-stateWords])
	}
	w[stateWords-1] = mix(w[stateWords-1], w[0], w[middle-1])
	m.next = 0
}

func (m *twister) word() uint32 {
	if m.next >= stateWords {
		m.twist()
	}
	y := m.words[m.next]
	m.next++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}
