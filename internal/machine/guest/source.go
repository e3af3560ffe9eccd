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
	//go:embed graph.py
	graphSource string
	//go:embed restore.py
	restoreSource string
	//go:embed makers.py
	makersSource string
	//go:embed classes.py
	classesSource string
	//go:embed capture.py
	captureSource string
	//go:embed take_apart.py
	takeApartSource string
)

// workerParts is the line that follows the worker's source: the modules that it compiles only when a script needs them.
var workerParts = sync.OnceValue(func() []byte {
	line, _ := json.Marshal(map[string]string{ // strings always have an encoding
		"tools": toolsSource, "encode": encodeSource, "figures": figuresSource,
		"plain_data": pyjson.PlainDataSource, "images": hostcall.ImagesSource, "blocks": hostcall.BlocksSource,
	})
	return append(line, '\n')
})

// checkpointParts goes with a worker's first save or load, so that other sessions start no slower for it.
var checkpointParts = map[string]string{
	"graph": graphSource, "restore": restoreSource, "makers": makersSource, "classes": classesSource, "capture": captureSource, "take_apart": takeApartSource,
}
