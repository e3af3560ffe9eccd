package object

// WrongArgument makes the TypeError for an argument of the wrong type. what is like "find() argument 1".
func WrongArgument(what, wanted string, v Value) error {
	name := v.TypeName()
	if v.IsNone() {
		name = "None"
	}
	return TypeErrorf("%s must be %s, not %s", what, wanted, name)
}

// StrArgument returns the text of an argument that must be a str, or fallback if it is absent.
func StrArgument(what string, v Value, fallback string) (string, error) {
	if v.Absent() {
		return fallback, nil
	}
	s, ok := As[*Str](v)
	if !ok {
		return "", WrongArgument(what, "str", v)
	}
	return s.s, nil
}
