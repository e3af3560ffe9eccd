package hostcall

import (
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
)

// callSize includes what the host keeps for a running call.
const callSize = 256

// call is the body of the coroutine that calling a host function returns.
type call struct {
	name      string
	arguments []byte
	coroutine *asyncio.Coroutine
	// declaration is the function's when the call started.
	declaration *Declaration
	// filename and line say where the call was made, if the table has a catalog.
	filename string
	line     int
}

func (c *call) Walk(w *object.Walker) { w.Add(callSize + cap(c.arguments)) }

func (c *call) Start(t *object.Thread) (*asyncio.Future, error) {
	b := object.State[table](t)
	var err error
	if c.declaration, err = b.lookUp(c.name); err != nil {
		return nil, err
	}
	if err := b.count(&b.started); err != nil {
		return nil, err
	}
	b.starting = c
	id, err := t.Host.Start(c.name, c.arguments)
	b.starting = nil
	if err != nil {
		return nil, err
	}
	return asyncio.NewHostFuture(t, id, c.finish), nil
}

func (c *call) finish(t *object.Thread, completion object.Completion) (object.Value, error) {
	size := len(completion.Result)
	switch {
	case completion.Err != nil:
		return object.Value{}, c.failure(t, completion.Err)
	case size == 0:
		return object.None, nil
	}
	result, err := decodeResult(t, completion.Result)
	if object.Matches(err, object.ValueError) {
		err = object.Errorf(ToolError, "%s: its result is not valid JSON: %s", c.name, message(t, err))
	}
	return result, err
}

func (c *call) failure(t *object.Thread, err error) error {
	text, typ := err.Error(), ToolError
	t.Note(object.ExceptionSize + len(text))
	if chosen, ok := err.(*Failure); ok {
		typ = chosen.Type
	}
	if typ == object.TypeError {
		return c.declaration.wrongArguments("%s", text)
	}
	return object.Errorf(typ, "%s: %s", c.name, text)
}

// message returns str() of the exception that err stands for.
func message(t *object.Thread, err error) string {
	text, strErr := t.Str(object.Ref(object.Catch(err)))
	if strErr != nil {
		return err.Error()
	}
	return text.String()
}
