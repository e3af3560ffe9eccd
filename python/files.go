package python

import (
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/workdir"
)

// libraryPlace returns where scripts see an entry of Options.PythonPath.
func libraryPlace(index int) string { return "/site-packages/" + strconv.Itoa(index+1) }

// importPath returns sys.path. The libraries come first, so that a script's files cannot stand in for theirs.
func importPath(options *Options) (places []string) {
	for i := range options.PythonPath {
		places = append(places, libraryPlace(i))
	}
	return append(places, vfs.Workspace)
}

func newView(options *Options) (*vfs.View, error) {
	limits := &options.Limits
	config := vfs.Config{
		Workspace: workdir.Absolute(options.Workspace),
		Limits:    vfs.Limits{Bytes: limits.MaxDisk, Files: int64(limits.MaxFiles), Open: int64(limits.MaxOpenFiles)},
		Used:      vfs.Usage{Bytes: options.DiskUsed, Files: int64(options.FilesUsed)},
	}
	for _, mount := range options.Mounts {
		config.Mounts = append(config.Mounts, vfs.Mount{Path: mount.Path, Dir: workdir.Absolute(mount.Dir), FS: mount.FS})
	}
	for i, dir := range options.PythonPath {
		if config.Workspace != "" && contains(config.Workspace, workdir.Absolute(dir)) {
			return nil, fmt.Errorf("the library directory %s is in the workspace, where scripts could change it", dir)
		}
		config.Mounts = append(config.Mounts, vfs.Mount{Path: libraryPlace(i), Dir: workdir.Absolute(dir)})
	}
	return vfs.New(config)
}

func contains(outer, inner string) bool {
	realOuter, outerErr := filepath.EvalSymlinks(outer)
	realInner, innerErr := filepath.EvalSymlinks(inner)
	leadsIn := func(outer, inner string) bool {
		way, err := filepath.Rel(outer, inner)
		return err == nil && filepath.IsLocal(way)
	}
	return leadsIn(outer, inner) || outerErr == nil && innerErr == nil && leadsIn(realOuter, realInner)
}
