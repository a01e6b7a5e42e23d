/* The run-time part of a checked build. It prints the call stack at a crash, at a panic of
 * Rust's, and now and then if it may be in an endless loop.
 * checked_trace.go turns the addresses into lines.
 *
 * It comes before the user's source, in any standard of C or C++. So it includes no system
 * header, and it calls only functions whose names a program is unlikely to define. */
#pragma GCC system_header

#if defined _GLIBCXX_DEBUG && defined __has_include
#if __has_include(<debug/macros.h>)
/* These checks read a whole range, in operations that should take logarithmic time. */
#include <debug/macros.h>
#undef __glibcxx_check_partitioned_lower
#undef __glibcxx_check_partitioned_upper
#undef __glibcxx_check_partitioned_lower_pred
#undef __glibcxx_check_partitioned_upper_pred
#undef __glibcxx_check_heap
#undef __glibcxx_check_heap_pred
#define __glibcxx_check_partitioned_lower(a, b, c)
#define __glibcxx_check_partitioned_upper(a, b, c)
#define __glibcxx_check_partitioned_lower_pred(a, b, c, d)
#define __glibcxx_check_partitioned_upper_pred(a, b, c, d)
#define __glibcxx_check_heap(a, b)
#define __glibcxx_check_heap_pred(a, b, c)
#ifdef __JUDGE_PB_DS
/* So do those of pb_ds. Turn the debug mode off once the standard library has seen it. */
#include <bits/stdc++.h>
#undef _GLIBCXX_DEBUG
#endif
#endif
#endif

#if defined __linux__ && defined __LP64__ && (defined __x86_64__ || defined __aarch64__)
#define __JUDGE_LOCAL static __attribute__((no_sanitize("address", "undefined")))

typedef unsigned long __judge_word;
struct __judge_action { void (*handler)(int, __judge_word *); __judge_word mask[16], flags, restorer; };
struct __judge_walk { __judge_word fault, above, depth; int in_handler; };

extern int __judge_sigaction(int, const struct __judge_action *, void *) __asm__("sigaction");
extern int __judge_sigaltstack(const __judge_word *, void *) __asm__("sigaltstack");
extern int __judge_getrlimit(int, __judge_word *) __asm__("getrlimit");
extern int __judge_setrlimit(int, const __judge_word *) __asm__("setrlimit");
extern int __judge_setitimer(int, const __judge_word *, void *) __asm__("setitimer");
extern void __judge_exit(int) __asm__("_exit");
extern int __judge_raise(int) __asm__("raise");
extern long __judge_writev(int, const __judge_word *, int) __asm__("writev");
extern char *__judge_getenv(const char *) __asm__("getenv");
extern int __judge_unwind(int (*)(void *, struct __judge_walk *), struct __judge_walk *) __asm__("_Unwind_Backtrace");
extern __judge_word __judge_address(void *, int *) __asm__("_Unwind_GetIPInfo");
extern __judge_word __judge_stack_pointer(void *) __asm__("_Unwind_GetCFA");

/* Prints text, then the number in hexadecimal unless it is 0, then a newline. */
__JUDGE_LOCAL void __judge_print(const char *text, __judge_word number) {
  char digits[17];
  __judge_word part[4];
  int shift;
  part[0] = (__judge_word)text, part[1] = 0, part[2] = (__judge_word)digits, part[3] = 0;
  while (text[part[1]]) part[1]++;
  for (shift = 60; shift >= 0; shift -= 4)
    if (number >> shift) digits[part[3]++] = "0123456789abcdef"[number >> shift & 15];
  digits[part[3]++] = '\n';
  __judge_writev(2, part, 2);
}

/* checked_source.go puts this at the end of the function that starts on that line. */
#define __JUDGE_NO_RETURN(line) __judge_print("\njudge: missing return\n    at " __FILE__ ":" #line, 0), __judge_exit(1)

/* AddressSanitizer calls this when the useful part of its report is over. */
extern void __judge_report_ends(const char *) __asm__("__sanitizer_report_error_summary") __attribute__((weak));
void __judge_report_ends(const char *summary) { __judge_exit(1); }

__JUDGE_LOCAL int __judge_frame(void *frame, struct __judge_walk *w) {
  int interrupted = 0;
  __judge_word address = __judge_address(frame, &interrupted), sp = __judge_stack_pointer(frame);
  if (w->in_handler && !interrupted) return 0;
  w->in_handler = 0;
  /* Only an overflow makes a fault between the stack pointer and the caller's frame. */
  if (w->depth == 0) w->above = w->fault + 65536 > sp;
  if (w->depth == 1 && w->above && w->fault < sp) __judge_print("judge: stack overflow", 0);
  if (address) __judge_print("    at 0x", address - !interrupted);
  return ++w->depth < 100 ? 0 : 5; /* _URC_END_OF_STACK */
}

__JUDGE_LOCAL void __judge_trace(int in_handler, __judge_word fault) {
  struct __judge_walk w;
  w.fault = fault, w.above = w.depth = 0, w.in_handler = in_handler;
  __judge_unwind(__judge_frame, &w);
}

__JUDGE_LOCAL void __judge_signal(int number, __judge_word *info) {
  int sent = (int)info[1] <= 0 || (int)info[1] == 128; /* si_code; such a signal has no address */
  __judge_word fault = sent ? 0 : info[2];
  /* The program is linked at 4 MiB, so what lies below 2 MiB is reached from a null pointer. */
  __judge_print(number == 8 ? "\njudge: arithmetic fault" :
                number == 6 ? "\njudge: aborted" :
                number == 4 || number == 5 ? "\njudge: trap" :
                !sent && fault < 0x200000 ? "\njudge: null address" : "\njudge: bad address", 0);
  __judge_trace(1, number == 11 ? fault : 0);
  __judge_raise(number);
}

/* Runs 16 times in JUDGE_TRACE_MS, and ends the program after twice that time. */
__JUDGE_LOCAL void __judge_sample(int number, __judge_word *info) {
  static int count;
  __judge_print("\njudge: still running", 0);
  __judge_trace(1, 0);
  if (++count == 32) __judge_exit(1);
}

__JUDGE_LOCAL __judge_word __judge_setting(const char *name) {
  const char *digit = __judge_getenv(name);
  __judge_word n = 0;
  while (digit && *digit) n = n * 10 + (*digit++ - '0');
  return n;
}

__JUDGE_LOCAL __attribute__((constructor(101))) void __judge_start(void) {
  /* SIGILL, SIGTRAP, SIGABRT, SIGFPE and SIGSEGV. SIGBUS is left for Rust, which
   * then gives each thread a stack for signals. */
  static const char signals[] = {4, 5, 6, 8, 11};
  static char stack[65536];
  static struct __judge_action action;
  __judge_word arg[4], bytes = __judge_setting("JUDGE_STACK_BYTES"), micros = __judge_setting("JUDGE_TRACE_MS") * 1000 / 16, i;
  if (__judge_setting("JUDGE_START_ONLY")) __judge_exit(0);
  arg[0] = (__judge_word)stack, arg[1] = 0, arg[2] = sizeof stack;
  __judge_sigaltstack(arg, 0);
  action.handler = __judge_signal;
  action.mask[0] = 1ul << 26; /* no SIGPROF within a trace */
  action.flags = 0x98000004; /* SA_RESETHAND, SA_RESTART, SA_ONSTACK and SA_SIGINFO */
  for (i = 0; i < sizeof signals; i++) __judge_sigaction(signals[i], &action, 0);
  /* The stack (RLIMIT_STACK) must overflow before it has used up the memory limit. */
  if (bytes && __judge_getrlimit(3, arg) == 0 && bytes < arg[0]) arg[0] = bytes, __judge_setrlimit(3, arg);
  if (!micros) return;
  action.handler = __judge_sample;
  action.flags &= 0x7fffffff; /* all but SA_RESETHAND */
  __judge_sigaction(27, &action, 0); /* SIGPROF */
  arg[0] = arg[2] = micros / 1000000, arg[1] = arg[3] = micros % 1000000;
  __judge_setitimer(2, arg, 0); /* ITIMER_PROF */
}

#ifdef __JUDGE_RUST
/* Rust's own backtrace is slow, since it reads the debug information of its library. */
int __real__Unwind_RaiseException(void *);
int __wrap__Unwind_RaiseException(void *panic) {
  __judge_trace(0, 0);
  return __real__Unwind_RaiseException(panic);
}
#endif
#else
#define __JUDGE_NO_RETURN(line) __builtin_trap()
#endif
