package mutate

// A dialect is what the operators must know of a language.
type dialect struct {
	semicolons  bool   // a line end never ends a statement
	parentheses bool   // the condition of an if is in parentheses
	generics    bool   // < and > may be brackets
	topLevel    bool   // statements may stand outside any braces
	loose       bool   // integers of different widths mix, so one declaration can be narrowed alone
	keywords    string // those that can stand next to an expression, other than if, else, for and the like
	yes, no     string // the two conditions
	nothing     string // the empty statement
	narrow      string // words and their narrower twins, as "from:to from:to"
	print, wrap string // the functions that print a value, and how to cut that value, %s, to 32 bits
}

const (
	cNarrow   = "long:int int64_t:int uint64_t:unsigned __int128:int64_t __int128_t:int64_t double:float LLONG_MAX:INT_MAX LLONG_MIN:INT_MIN stoll:stoi atoll:atoi"
	cKeywords = "do switch case default goto throw new sizeof operator and or not struct class enum const static typedef using"
	wrap32    = "((%s) + 2**31) %% 2**32 - 2**31"
)

var dialects = map[string]dialect{
	"c":   {semicolons: true, parentheses: true, loose: true, yes: "1", no: "0", keywords: cKeywords, narrow: cNarrow},
	"cpp": {semicolons: true, parentheses: true, generics: true, loose: true, yes: "true", no: "false", keywords: cKeywords + " delete", narrow: cNarrow},
	"csharp": {
		semicolons: true, parentheses: true, generics: true, yes: "true", no: "false", keywords: cKeywords + " foreach in is var out ref",
		narrow: "long:int ulong:uint Int64:Int32 ToInt64:ToInt32",
	},
	"java": {
		semicolons: true, parentheses: true, generics: true, yes: "true", no: "false", keywords: cKeywords + " assert import",
		narrow: "long:int Long:Integer parseLong:parseInt nextLong:nextInt mapToLong:mapToInt comparingLong:comparingInt longValue:intValue",
	},
	"kotlin": {
		parentheses: true, generics: true, yes: "true", no: "false", nothing: "Unit",
		keywords: "do when throw val var fun class in is until downTo step import",
		narrow:   "Long:Int toLong:toInt LongArray:IntArray toLongArray:toIntArray longArrayOf:intArrayOf nextLong:nextInt",
	},
	"rust": {
		semicolons: true, generics: true, yes: "true", no: "false", keywords: "let mut const static fn in match loop use move",
		narrow: "i64:i32 u64:u32 i128:i64 u128:u64 f64:f32",
	},
	"go": {
		yes: "true", no: "false", keywords: "switch case default goto var const type func range defer go import",
		narrow: "int64:int32 uint64:uint32 MaxInt64:MaxInt32 MinInt64:MinInt32", print: "Println", wrap: "int32(%s)",
	},
	"javascript": {
		parentheses: true, topLevel: true, yes: "true", no: "false", nothing: "void 0",
		keywords: "do switch case default throw new let var const function class of in yield import",
		narrow:   "BigInt:Number Float64Array:Int32Array", print: "log", wrap: "(%s) | 0",
	},
	"python": {
		topLevel: true, yes: "True", no: "False", nothing: "pass", print: "print", wrap: wrap32,
		keywords: "elif and or not in is lambda def class import from global nonlocal pass yield raise assert with try except case",
	},
	"ruby": {
		topLevel: true, yes: "true", no: "false", nothing: "nil", print: "puts p", wrap: wrap32,
		keywords: "elsif unless until do then end case when in and or not def class next yield",
	},
}
