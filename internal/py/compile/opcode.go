package compile

// Opcode is an operation of the register machine. In the comments, A, B and C
// are registers unless they say otherwise; a jump's target is always C. A site
// is a constant, usually a name, with an inline cache. A cell operand is a
// register that holds a cell or, if negative, ^i for the closure's i-th cell.
type Opcode uint8

// The opcodes.
const (
	Move       Opcode = iota // A = B
	LoadConst                // A = constant B
	LoadInt                  // A = the number B
	Clear                    // unbind A
	CheckBound               // raise if A, named by constant B, is unbound

	LoadGlobal   // A = global or built-in at site C
	StoreGlobal  // global at site C = A; X clears A
	DeleteGlobal // del global at site C
	LoadName     // as the three above, but the frame's namespace comes first
	StoreName
	DeleteName
	LoadFromClass // A = B[site C], or absent; B is the frame's namespace if negative
	LoadNamespace // A = the frame's namespace
	MakeCell      // A = a cell, holding A's value unless X
	LoadCell      // A = content of the cell in B, named by constant C
	LoadFree      // A = content of the closure's cell B, named by constant C
	StoreCell     // cell operand B = A
	DeleteCell    // unbind cell operand B, named by constant C

	Binary // A = B op C, where N is an op.Binary and X an op.Mode
	Add    // Binary for one operator each
	Sub
	Mul
	TrueDiv
	Mod
	BinaryInt // Binary where C is a positive number
	AddInt    // BinaryInt for one operator each
	SubInt
	MulInt
	FloorDivInt // C is positive
	ModInt      // C is positive
	Unary       // A = op B, where N is an op.Unary
	Not         // A = not B
	Compare     // A = B op C, where N is an op.Compare
	CompareRows // Compare of the two tuples of C items each that the registers from B on would make
	Is          // A = B is C, negated if X
	InRow       // A = B in the C registers after it, negated if X
	In          // A = B in C, negated if X

	Jump
	Loop           // jump back, and tick
	JumpIf         // jump if bool(A) == X
	JumpIfNone     // jump if (A is None) == X
	JumpIfBound    // jump if A is present
	JumpIs         // jump if (A is B) == X
	JumpIn         // jump if (A in B) == X
	JumpCompare    // jump if bool(A op B) == X, where N is an op.Compare
	JumpCompareInt // JumpCompare where B is a number

	GetAttr    // A = B.(site C)
	SetAttr    // B.(site C) = A
	DeleteAttr // del B.(site C)
	LoadMethod // A, A+1 = function and receiver of B.(site C), or its value and absent
	LoadSuper  // GetAttr, or LoadMethod if X, on B() where B is expected to be super
	GetItem    // A = B[C]
	GetItemInt // A = B[the number C]
	GetItemStr // A = B[site C]
	GetSlice   // A = B[C : C+1], with the step C+2 if X
	SetItem    // B[C] = A
	SetItemStr // B[site C] = A
	DeleteItem // del B[C]
	Len        // A = len(B)

	BuildList    // A = a list of the C registers from B on
	BuildTuple   // likewise; X is set if the next instruction returns or yields it
	BuildSet     // A = a set of the C registers from B on
	BuildSlice   // A = slice(B, B+1, B+2)
	NewList      // A = [], sized by site C
	NewDict      // A = {}, likewise
	BuildRecord  // A = a dict of the keys in site C and the N values from B on
	LoadConstSet // A = the frozenset of the tuple in site C
	ListAppend   // A.append(B); if X, it will get one item a round of the loop whose state is A+1
	ListExtend   // A.extend(B)
	ListToTuple  // A = tuple(B)
	SetAdd       // A.add(B)
	SetUpdate    // A.update(B)
	DictUpdate   // A.update(B), for {**B}
	AddKeywords  // A.update(B), for a call of C with **B
	OnlyStarred  // A = the tuple B, or a list of it, for a call of C with only *B as positional arguments
	OnlyKeywords // A = the dict B, or a dict of it, for a call of C with only **B as keywords
	Unpack       // the C registers from A on = B; X is Discarded if nothing else reads B
	UnpackPair   // A, C = B; X likewise
	UnpackStar   // Unpack where the N-th target is starred

	BuildString // A = the Template in constant C, with its values from B on
	FormatEarly // format A now as field N of the Template in constant C, if it could change
	FormatValue // A = format(B converted by X, C)

	TryLen       // if B is len and N a built-in container, A = len(N) and jump past the call
	TryAppend    // likewise if B is list.append after LoadMethod, and N the item
	TryEntry     // likewise if B is dict.get or setdefault, and the dict has the key B+2
	TryInstance  // likewise if B is isinstance, for the object B+1 and the N classes after it
	Call         // A = B(the N registers after it)
	CallMethod   // Call after LoadMethod: the arguments start at B+2. It must directly follow Call.
	CallGet      // CallMethod where dict.get is expected; X is set, and C may be FreshKey
	CallKeywords // Call, or CallMethod if X, whose last arguments are named by constant C
	CallUnpacked // A = B(*(B+1), **(B+2)); there are keywords only if X
	MakeFunction // A = function of child C; X says which FunctionParts follow from B on
	// MakeGenerator makes A the generator of child C over the loop whose state is B. If that is the first of N positional
	// arguments, the callee is X registers before it, and DropGenerator on A follows the call.
	MakeGenerator
	DropGenerator
	BuildClass // A = class with body B, name B+1, bases B+2 and, if X, keywords B+3
	Return     // return A
	Display    // print A as the interactive prompt does
	Reap       // finalize the objects that the script has dropped; if X, only if that is cheap

	// A loop's state takes LoopRegisters registers.
	StartLoop  // state A = iter(B)
	AdoptLoop  // a generator expression's StartLoop, for the C registers from A on, unless MakeGenerator has set them
	StartRange // if A is range, with N int arguments after it, make state A and jump
	StartView  // likewise if A is dict.keys, values or items after LoadMethod
	StartPairs // likewise if A is enumerate, or zip if X, with N arguments; a partner's state follows the loop's
	NoPartner  // the loop with state A has no partner
	PairUp     // A, N = the loop B's item and its partner's next, exchanged unless X; jump if the partner has ended
	ForNext    // A = next of state B and jump, or go on at the end
	ForPair    // ForNext that unpacks into A and N
	LeaveLoop  // close the generator in state A, if nothing but the loop refers to it
	GetIter    // A = iter(B)

	Yield        // A = yield B; X is Discarded if nothing reads A
	Delegate     // A = yield from the iterator B
	GetYieldFrom // A = the iterator for yield from B
	GetAwaitable // A = the iterator for await B; X is an AwaitSource
	GetAsyncIter // A = aiter(B)
	GetAsyncNext // A = the iterator for await anext(B)
	EndAsyncFor  // raise A again unless it is StopAsyncIteration

	Raise          // raise A from B; either may be negative
	Reraise        // go on unwinding with A
	FailAssert     // raise AssertionError(A), or without a message if A is negative
	JumpIfUncaught // jump unless `except B` catches A
	PrepareWith    // A and A+2 = B.__exit__ and B.__enter__, each as LoadMethod leaves it; the async ones if X
	PrepareExit    // from A on = the method in B and B+1, with the arguments for exception C, or Nones if C is negative
	SplitGroup     // move what `except* B` catches from A to A+1, or jump if there is nothing
	FinishGroup    // after except*: A is the exception, A+1 lists what the clauses raised, and A+2 is the rest
	ForwardRef     // A = ForwardRef(constant C) if the annotation format allows it, or else raise B again

	Import     // A = the module named first in tuple C, before the from-list, B levels up; its top package if X
	ImportFrom // A = from B import constant C
	ImportStar // from A import *

	MatchSequence // jump unless A is a sequence of B items, or at least B if X
	MatchMapping  // jump unless A is a mapping of at least B items
	MatchKeys     // look up the N keys from A on in B, into the N registers after them, or jump
	MatchClass    // jump unless B is an A; else N positional attributes and those named in A+1 go from A+2 on
)

// MaxUnpackedInPlace is the most targets of an Unpack whose registers may be variables, which a failure must not change.
const MaxUnpackedInPlace = 8

// FreshKey is the N of a JumpIn, GetItem, SetItem or SetAdd whose key is a new tuple that only it sees.
const FreshKey = 1

// Discarded marks an instruction with a register that is not read afterwards.
const Discarded = 1

// LoopRegisters is the size of a loop's state.
const LoopRegisters = 3

// PairedItem is where, after a loop's state and its partner's, ForNext leaves the item for PairUp.
const PairedItem = 2 * LoopRegisters

// FunctionParts are the optional operands of MakeFunction, in register order.
const (
	HasDefaults = 1 << iota
	HasKeywordDefaults
	HasAnnotate
)

// The AwaitSources, which decide the message for something that cannot be awaited.
const (
	AwaitExpression = iota
	AwaitEnter
	AwaitExit
)

// The formats that an annotate function is called with.
const (
	FormatForwardRef = 3
	FormatString     = 4
)
