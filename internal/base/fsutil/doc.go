// Package fsutil holds what the judge needs of a file system beyond package os:
//
//   - writing files so that nobody sees a part of them: a [Stage] for new files, and
//     [Replace] for one that may exist. What a killed judge left of either is removed by the next;
//   - which names are portable ([CheckName]), and which files to ignore ([Junk]);
//   - resolving a path, and shortening an error for a message.
package fsutil
