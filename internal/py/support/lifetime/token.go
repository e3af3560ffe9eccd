// Package lifetime stands in for reference counts, for the objects that CPython
// finishes when they are dropped or when the program ends.
package lifetime

import "github.com/sandboa/sandboa/internal/py/object"

var tokenType = object.NewType("_lifetime.Token", nil, 0)

// Token stands for the one Python object that has it as an attribute: the script
// holds the token exactly as long as it holds that owner. Go code that keeps a
// pointer to a token must therefore not visit it in a memory walk.
type Token struct {
	object.Header
	reached bool
	// cleanUp is called when the owner has been dropped. It must not lead back to the token.
	cleanUp object.Value
}

// NewToken returns a token for an owner to keep.
func NewToken(t *object.Thread) *Token {
	t.Note(tokenSize)
	return new(Token)
}

const tokenSize = 32

// Type implements object.Object.
func (*Token) Type() *object.Type { return tokenType }

// Walk implements object.Object.
func (k *Token) Walk(w *object.Walker) {
	w.Add(tokenSize)
	k.reached = true
}

// IsHeld reports whether a short search finds the token. True is certain. False
// means that the owner was dropped, or is buried in a large structure.
func (k *Token) IsHeld(t *object.Thread) bool { return t.IsNearby(k) }
