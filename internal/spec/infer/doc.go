// Package infer finds the format of an input from its text alone.
//
// Tokenize splits the text into rows, Schemas returns the likeliest schemas,
// Schema.Parse splits the rows into cases and blocks, and Schema.LearnFields
// collects each field's range of values.
//
// # Terms
//
//	4 5       rule 0: a header, which counts two axes: 4 vertices and 5 edges
//	5 1 9 7   rule 1: one row, with a column for each vertex
//	1 2       rule 2: a row for each edge, with two columns
//	2 3
//	...
//
// A schema is a guess at the format: a list of rules that describes one case,
// and how cases repeat. A rule matches a block of rows, and a row is the tokens
// of a line. An axis is a list of items, such as the vertices. A field is the
// tokens that have the same meaning, such as the first column of rule 2.
package infer
