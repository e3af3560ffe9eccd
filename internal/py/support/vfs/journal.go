package vfs

import (
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"time"
)

// Journal stands between a view and the host's disk. It records what each operation
// found, and in a replay gives that answer in place of the operation.
type Journal interface {
	// Look answers an operation that changes nothing.
	Look(request Request, perform func() Answer) Answer
	// Change answers an operation that does. A replay calls Perform only if the disk lacks the change.
	Change(request Request, change Change) Answer
}

// Operation is a kind of request to the host's disk. Journals store its number.
type Operation uint8

// The operations.
const (
	opRoot Operation = iota + 1
	opStat
	opOpen
	opFindOpen
	opSameFile
	opStatOpen
	opRead
	opList
	opReadLink
	opNewName
	opCreate
	opWrite
	opAppend
	opTruncate
	opMkdir
	opRemove
	opRemoveAll
	opRename
	opSetTimes
	opChmod
	opKeepOpen
	opLock
	opFindLock
)

var operationNames = [...]string{
	opRoot: "use", opStat: "stat", opOpen: "open", opFindOpen: "identify", opSameFile: "compare", opStatOpen: "stat the open file",
	opRead: "read", opList: "list", opReadLink: "read the link", opNewName: "move a file beside", opCreate: "create", opWrite: "write to",
	opAppend: "append to", opTruncate: "truncate", opMkdir: "make the directory", opRemove: "remove", opRemoveAll: "remove all of",
	opRename: "rename", opSetTimes: "set the times of", opChmod: "set the permissions of", opKeepOpen: "keep open",
	opLock: "lock", opFindLock: "look for a lock on",
}

// String returns words that can go before a path.
func (o Operation) String() string {
	if int(o) >= len(operationNames) || o == 0 {
		return "do something unknown to"
	}
	return operationNames[o]
}

// Request names one operation.
type Request struct {
	Operation Operation
	// Path is as scripts see it.
	Path string
	// Digest sums up the other arguments.
	Digest uint32
}

// Answer is what an operation found. Err is nil or an *Error.
type Answer struct {
	Err     error
	Info    *Info
	Data    []byte
	Entries []Entry
}

// Change is an operation that changes the disk.
type Change struct {
	Perform func() Answer
	// Temporary marks a change to /tmp, which does not outlive the process.
	Temporary bool
	// Repeatable marks a change that a run of others like it can be repeated with, and leave the same result.
	Repeatable bool
	// Mark, if set, notes before the change what Settle needs to know.
	Mark func() int64
	// Settle stands in for Perform when the change may have been made already, wholly or in part. Without it, Perform is safe then too.
	Settle func(mark int64) Answer
}

// SetJournal puts a journal before the disk, or with nil takes it away.
func (v *View) SetJournal(j Journal) { v.journal = j }

// Usage returns how much of the quotas is used.
func (v *View) Usage() Usage { return Usage{v.bytes, v.files} }

// SetUsage sets that to what it was in an earlier run.
func (v *View) SetUsage(u Usage) { v.bytes, v.files = max(u.Bytes, 0), max(u.Files, 0) }

// castagnoli is not a variable, since making the table would add to the start of every process.
func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

func (m *mount) request(operation Operation, name string, data []byte, numbers []int64) Request {
	digest := crc32.Checksum(data, castagnoli())
	for _, n := range numbers {
		digest = crc32.Update(digest, castagnoli(), binary.AppendVarint(nil, n))
	}
	return Request{operation, path.Join(m.path, name), digest}
}

// look performs an operation that changes nothing, or takes its answer from the journal.
func (m *mount) look(operation Operation, name string, perform func() Answer, numbers ...int64) Answer {
	if m.view.journal == nil {
		return perform()
	}
	return m.view.journal.Look(m.request(operation, name, nil, numbers), perform)
}

// change is look for an operation that changes the disk.
func (m *mount) change(operation Operation, name string, c Change, data []byte, numbers ...int64) Answer {
	if m.view.journal == nil {
		return c.Perform()
	}
	c.Temporary = m.private
	return m.view.journal.Change(m.request(operation, name, data, numbers), c)
}

// lookAtFile is look for an operation that describes a file.
func (m *mount) lookAtFile(operation Operation, name string, perform func() (fs.FileInfo, error), numbers ...int64) (fs.FileInfo, error) {
	if m.view.journal == nil {
		return perform()
	}
	var native fs.FileInfo
	answer := m.look(operation, name, func() Answer {
		info, err := perform()
		native = info
		return describedAs(info, err)
	}, numbers...)
	if native != nil && answer.Err == nil {
		return native, nil
	}
	return answer.file()
}

func describedAs(info fs.FileInfo, err error) Answer {
	if err != nil {
		return Answer{Err: err}
	}
	return Answer{Info: &Info{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime(), Inode: inodeOf(info)}}
}

func (a Answer) file() (fs.FileInfo, error) {
	switch {
	case a.Err != nil:
		return nil, a.Err
	case a.Info == nil:
		return nil, errno(EIO)
	}
	return recordedInfo{a.Info}, nil
}

// recordedInfo describes a file as a journal has it. It says nothing about which file on this disk that is.
type recordedInfo struct{ info *Info }

func (recordedInfo) Name() string         { return "" }
func (r recordedInfo) Size() int64        { return r.info.Size }
func (r recordedInfo) Mode() fs.FileMode  { return r.info.Mode }
func (r recordedInfo) ModTime() time.Time { return r.info.Modified }
func (r recordedInfo) IsDir() bool        { return r.info.Mode.IsDir() }
func (recordedInfo) Sys() any             { return nil }

// native returns the disk's own description in place of a recorded one, or nil if the file is not there.
func (m *mount) native(name string, info fs.FileInfo) fs.FileInfo {
	if _, recorded := info.(recordedInfo); recorded || info == nil {
		info, _ = m.statOnDisk(name, !recorded || info.Mode()&fs.ModeSymlink == 0)
	}
	return info
}

// findOpen returns the one of some nodes that is the file at p, or nil. A journal knows a node
// by its path, since a replay may run on a copy of the disk. anyMount also finds it through another mount.
func (v *View) findOpen(nodes []*node, p place, info fs.FileInfo, anyMount bool) *node {
	var found *node
	search := func() {
		if len(nodes) > 0 {
			info = p.mount.native(p.name, info)
		}
		for _, n := range nodes {
			if n.unlinked || !anyMount && n.mount != p.mount {
				continue
			}
			if n.identity == nil {
				n.identity = n.mount.native(n.name, nil)
			}
			if os.SameFile(n.identity, info) {
				found = n
				return
			}
		}
	}
	if v.journal == nil {
		search()
		return found
	}
	answer := p.mount.look(opFindOpen, p.name, func() Answer {
		search()
		if found == nil {
			return Answer{}
		}
		return Answer{Data: []byte(found.path())}
	})
	for i := 0; i < len(nodes) && found == nil && len(answer.Data) > 0; i++ {
		if n := nodes[i]; !n.unlinked && n.path() == string(answer.Data) {
			found = n
		}
	}
	return found
}

func (n *node) path() string { return path.Join(n.mount.path, n.name) }

// sameFile reports whether two names of one mount are those of one file.
func sameFile(a place, aInfo fs.FileInfo, b place, bInfo fs.FileInfo) bool {
	return a.mount.look(opSameFile, a.name, func() Answer {
		return answerOf(os.SameFile(a.mount.native(a.name, aInfo), b.mount.native(b.name, bInfo)))
	}).isYes()
}
