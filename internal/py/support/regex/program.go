package regex

type opcode uint8

const (
	opMatch opcode = iota
	opByte         // the byte char
	opText         // the bytes of text
	opChar         // one character that passes test

	// Repeats of one character, min to max times. next has the bytes at which the rest can match.
	opGreedyRun
	opLazyRun

	opJump // go to target
	// opSplit tries the next instruction, then target. next and other have the bytes at which they can match.
	opSplit
	opLazySplit // try target, then the next instruction

	// A counted loop keeps its count in register, and where its last optional turn began in the one after.
	opLoopEnter
	opGreedyLoop // choose between the body, which follows, and target
	opLazyLoop

	opMark         // store the position in register
	opClose        // opMark for the end of a group, which becomes the last group
	opUndoableMark // the same two, for a group that a match need not pass through exactly once
	opUndoableClose
	opReference // the text of the group at register
	opIfGroup   // go to target unless the group at register has matched

	opBarrier  // store the stack's height in register, and the position in the one after
	opCommit   // forget the choices made since the barrier
	opRewind   // go back to the barrier's position
	opReject   // undo everything since the barrier, and fail
	opStepBack // go back min characters

	opTextStart
	opTextEnd
	opLineStart
	opLineEnd
	opLastLineEnd
	opBoundary // \b, or \B if negated, among ASCII words
	opWideBoundary
)

// instruction is one step of a program. Its opcode says which fields count.
type instruction struct {
	op      opcode
	char    byte
	fold    folding
	negated bool
	// A run gives characters back only if that can help, which may depend on whether the subject is ASCII.
	yieldsNarrow, yieldsWide bool

	target   int32
	register int32
	min, max int32
	test     charTest
	next     *byteTable
	other    *byteTable
	text     string
}

const instructionBytes = 104
