/* Force-included when the core's generated C is built as a plain library.
 *
 * Cython's module initialiser is the only way into its Python code. Made static, it is never called, and the
 * compiler drops it with all that it reaches. Python.h then only has to parse, for whichever target.
 */
#define PyMODINIT_FUNC static PyObject *

/* In place of the host's pyconfig.h, which describes the host and not the target. */
#define Py_PYCONFIG_H
#include <limits.h>
#include <sys/types.h>
#define HAVE_ERRNO_H 1
#define HAVE_SSIZE_T 1
#define HAVE_STD_ATOMIC 1
#define HAVE_WCHAR_H 1
#define SIZEOF_INT __SIZEOF_INT__
#define SIZEOF_LONG __SIZEOF_LONG__
#define SIZEOF_LONG_LONG __SIZEOF_LONG_LONG__
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define SIZEOF_VOID_P __SIZEOF_POINTER__
#define SIZEOF_WCHAR_T __SIZEOF_WCHAR_T__

#ifdef _WIN32
#define NT_THREADS 1
#define HW_API __declspec(dllexport)
#else
#define HAVE_PTHREAD_H 1
#define _POSIX_THREADS 1
#define HW_API __attribute__((visibility("default")))
#endif

/* These export the interface, and make a definition that strays from its declaration a compile error. */
#include "headwise.h"
#include "headwise_detectors.h"
