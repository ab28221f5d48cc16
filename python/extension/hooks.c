#include <Python.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "hooks.h"
#include "runtime/binding.h"

static bool on_python_thread(void)
{
    return Py_IsInitialized() && PyGILState_GetThisThreadState();
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* What a signal handler raised during a wait. The C call still has to return normally, so the
 * interpreter raises it straight afterwards. Only the main thread touches it. */
static struct {
    PyObject *type, *value, *traceback;
} interruption;

static int raise_interruption(void *unused)
{
    (void)unused;
    PyErr_Restore(interruption.type, interruption.value, interruption.traceback);
    interruption.type = NULL;
    return -1;
}

static int interrupted(void)
{
    if (interruption.type) return 1;
    if (!on_python_thread()) return 0;
    const PyGILState_STATE gil = PyGILState_Ensure();
    const bool raised = PyErr_CheckSignals() < 0;
    if (raised) {
        PyErr_Fetch(&interruption.type, &interruption.value, &interruption.traceback);
        if (Py_AddPendingCall(raise_interruption, NULL) < 0) {
            raise_interruption(NULL);
            PyErr_WriteUnraisable(NULL);
        }
    }
    PyGILState_Release(gil);
    return raised;
}

/* Other C code in the process, such as a user's extension, has call sites of its own. */
static bool is_python_caller(const void *caller)
{
    Dl_info theirs, ours;
    if (!dladdr(caller, &theirs) || !dladdr(&interruption, &ours)) return false;
    if (theirs.dli_fbase == ours.dli_fbase) return true;
    const char *slash = strrchr(theirs.dli_fname, '/');
    const char *library = slash ? slash + 1 : theirs.dli_fname;
    return starts_with(library, "libffi") || starts_with(library, "_ctypes");
}

static bool is_in_package(const char *module, const char *package)
{
    const size_t length = strlen(package);
    return starts_with(module, package) && (!module[length] || module[length] == '.');
}

static bool is_users_frame(PyObject *frame)
{
    PyObject *globals = PyObject_GetAttrString(frame, "f_globals");
    PyObject *name = globals ? PyDict_GetItemString(globals, "__name__") : NULL;
    const char *module = name ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL;
    const bool ours =
        module && (is_in_package(module, "ascendrt") || is_in_package(module, "ctypes"));
    Py_XDECREF(globals);
    PyErr_Clear();
    return !ours;
}

static uint32_t describe_frame(PyFrameObject *frame, char *file, size_t capacity)
{
    PyObject *code = (PyObject *)PyFrame_GetCode(frame);
    PyObject *name = PyObject_GetAttrString(code, "co_filename");
    PyObject *bytes = name ? PyUnicode_EncodeFSDefault(name) : NULL;
    const int line = bytes ? PyFrame_GetLineNumber(frame) : 0;
    if (line > 0) snprintf(file, capacity, "%s", PyBytes_AsString(bytes));
    Py_XDECREF(bytes);
    Py_XDECREF(name);
    Py_DECREF(code);
    return line > 0 ? (uint32_t)line : 0;
}

static bool is_installed(const char *file)
{
    return strstr(file, "/lib/python3") || strstr(file, "/lib64/python3") ||
           starts_with(file, "<frozen ");
}

/* The innermost frame of the user's; 0 if there is none. */
static uint32_t find_site(bool past_libraries, char *file, size_t capacity)
{
    uint32_t line = 0;
    PyObject *frame = Py_XNewRef((PyObject *)PyEval_GetFrame());
    while (frame && frame != Py_None && !line) {
        if (is_users_frame(frame)) line = describe_frame((PyFrameObject *)frame, file, capacity);
        if (line && past_libraries && is_installed(file)) line = 0;
        PyObject *outer = line ? NULL : PyObject_GetAttrString(frame, "f_back");
        Py_DECREF(frame);
        frame = outer;
    }
    Py_XDECREF(frame);
    return line;
}

/* This may run in a signal handler, in the middle of any C function of the interpreter. It must
 * run no Python code, so the collector is off, and it must leave a pending exception as it is. */
static uint32_t python_site(const void *caller, char *file, size_t capacity)
{
    if (!on_python_thread() || (caller && !is_python_caller(caller))) return 0;
    const PyGILState_STATE gil = PyGILState_Ensure();
    const int collecting = PyGC_Disable();
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);

    /* Memory is mostly touched deep in NumPy, and the mistake is where the program passed it in. */
    uint32_t line = caller ? 0 : find_site(true, file, capacity);
    if (!line) line = find_site(false, file, capacity);

    PyErr_Restore(type, value, traceback);
    if (collecting) PyGC_Enable();
    PyGILState_Release(gil);
    return line;
}

void hooks_install(uint64_t main_thread)
{
    ascendrt_set_interrupt_hook(interrupted, main_thread);
    ascendrt_set_site_hook(python_site);
}

static void (*guarded_target)(uintptr_t);

static void call_guarded(void *argument)
{
    if (Py_IsInitialized()) guarded_target((uintptr_t)argument);
}

uintptr_t hooks_guard(void (*target)(uintptr_t))
{
    guarded_target = target;
    return (uintptr_t)call_guarded;
}
