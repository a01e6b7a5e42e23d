package display

import "github.com/fatih/color"

// A Palette colours text by its meaning. The zero Palette leaves text as it is.
type Palette struct{ enabled bool }

// NewPalette returns a palette that colours if enabled is set, whatever the
// environment says: the caller decides, for each stream.
func NewPalette(enabled bool) Palette { return Palette{enabled} }

// Good shows a success, in green.
func (p Palette) Good(s string) string { return p.apply(color.FgGreen, s) }

// Bad shows a failure, in red.
func (p Palette) Bad(s string) string { return p.apply(color.FgRed, s) }

// Warn shows a warning, in yellow.
func (p Palette) Warn(s string) string { return p.apply(color.FgYellow, s) }

// Dim shows a detail, faintly.
func (p Palette) Dim(s string) string { return p.apply(color.Faint, s) }

// Bold shows a heading or a stressed word.
func (p Palette) Bold(s string) string { return p.apply(color.Bold, s) }

// Mark highlights part of a text, in reverse video.
func (p Palette) Mark(s string) string { return p.apply(color.ReverseVideo, s) }

func (p Palette) apply(attribute color.Attribute, s string) string {
	if !p.enabled || s == "" {
		return s
	}
	c := color.New(attribute)
	c.EnableColor()
	return c.Sprint(s)
}
