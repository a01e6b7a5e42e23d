// Package interactive runs a program and an interactor on one test, joined by pipes.
//
// # Who ends first
//
// When one side fails, the other usually fails too. A program that crashes leaves the
// interactor at EOF, which it rejects. An interactor that rejects and exits leaves the
// program at EOF, where it crashes or loops. Only the first failure is the cause, so
// the verdict depends on who ends first:
//
//   - The interactor rejects first: WA. The program is stopped, and how it ends is
//     ignored ([Outcome.RejectedFirst]).
//   - The interactor gives credit first: the program gets EOF, and must still exit
//     normally within its limits.
//   - The program exits normally first: the interactor gets EOF, and decides.
//   - The program fails first: RE, TLE, MLE or OLE. But it may have sent a wrong answer
//     just before, so the interactor gets a moment with its input still open. If it
//     rejects then, it has rejected what it read, and the verdict is WA.
//     If it is still working through a backlog after that, it is stopped.
//
// For that order to be reliable, the judge keeps its own copies of the pipe ends. Neither
// side gets SIGPIPE, and the interactor sees no EOF before the judge has seen the program
// end (order.go). The program does see the interactor close its output, since some
// problems end their input that way. If it fails then, the interactor gets longer to reject.
//
// An interactor that crashes with its output unread may have lost a race of its own, so
// the test is run again before that is an error (session.go).
//
// # Recorded runs
//
// The two sides normally talk directly, so a round trip costs no more than on bare
// pipes. To get a transcript, or to learn which side was waiting for which, the test is
// run again with a recorder between them (session.go, recorder.go).
package interactive
