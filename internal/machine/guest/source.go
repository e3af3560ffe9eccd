package guest

import (
	_ "embed" // the worker's source
	"encoding/json"
	"sync"

	"github.com/sandboa/sandboa/internal/py/hostcall"
	pyjson "github.com/sandboa/sandboa/internal/py/lib/json"
)

var (
	//go:embed worker.py
	workerSource string
	//go:embed tools.py
	toolsSource string
	//go:embed encode.py
	encodeSource string
	//go:embed figures.py
	figuresSource string
)

// workerParts is the line that follows the worker's source: the modules that it compiles only when a script needs them.
var workerParts = sync.OnceValue(func() []byte {
	line, _ := json.Marshal(map[string]string{ // strings always have an encoding
		"tools": toolsSource, "encode": encodeSource, "figures": figuresSource,
		"plain_data": pyjson.PlainDataSource, "images": hostcall.ImagesSource, "blocks": hostcall.BlocksSource,
	})
	return append(line, '\n')
})
