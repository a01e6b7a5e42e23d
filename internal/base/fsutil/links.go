package fsutil

import "strings"

// CopyWithoutLinks is the fix for a problem with links that lead out of its folder.
const CopyWithoutLinks = "copy the file in, or use a copy of the problem made with: cp -rL FOLDER COPY"

// Escapes reports whether err is an [os.Root]'s refusal to follow a link out of its folder.
func Escapes(err error) bool {
	return err != nil && strings.Contains(Cause(err).Error(), "escapes") // package os does not export it
}
