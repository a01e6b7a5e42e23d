package problem

// Advice holds the parts of messages that tell a user how to change a problem.
// They depend on its format, so the format's reader supplies them.
type Advice struct {
	// How to add what is missing.
	AddTests, AddReference, AddValidator, AddWrongSolution string
	// NoAnswer continues the sentence "test T has no answer".
	NoAnswer string
	// Where the comparison and the validators are declared.
	CheckerFile, ValidatorFile string
	// What the limits are called.
	TimeLimit, TimeLimitOrAllowance, MemoryLimit string
}

var configAdvice = Advice{
	AddTests:             "put NAME.in and NAME.ans in its tests folder",
	AddReference:         `add reference = "FILE" to its ` + ConfigFile + ", or give --brute PROGRAM",
	AddValidator:         `describe the input in ` + DefaultSpec + `, or add validator = "FILE"`,
	AddWrongSolution:     "add a likely mistake as solutions/wa_NAME, or a slow method as solutions/tle_NAME",
	NoAnswer:             "; add its .ans file, or a reference to " + ConfigFile,
	CheckerFile:          ConfigFile,
	ValidatorFile:        ConfigFile,
	TimeLimit:            "time_limit",
	TimeLimitOrAllowance: "time_limit or its language's allowance",
	MemoryLimit:          "memory_limit",
}
