/* Linkage, and marks that say what each pointer parameter is for.
 *
 * The marks expand to nothing. The Python bindings and their type stubs are generated from them.
 * A pointer with no mark is a handle, a callback or a NUL-terminated string. Lengths are
 * expressions over the function's other parameters. In a structure, only ASCENDRT_ARRAY is used. */
#ifndef ASCENDRT_MARKS_H
#define ASCENDRT_MARKS_H

#ifdef __cplusplus
#define ASCENDRT_BEGIN_DECLS                           \
    _Pragma("GCC visibility push(default)") extern "C" \
    {
#define ASCENDRT_END_DECLS \
    }                      \
    _Pragma("GCC visibility pop")
#else
#define ASCENDRT_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define ASCENDRT_END_DECLS _Pragma("GCC visibility pop")
#endif

#define ASCENDRT_DEVICE              /* device memory */
#define ASCENDRT_ADDRESS             /* an address that the call does not follow */
#define ASCENDRT_IN                  /* one host structure that the call reads */
#define ASCENDRT_OUT                 /* one host value that the call writes */
#define ASCENDRT_INOUT               /* one number that the call reads and writes */
#define ASCENDRT_SCALAR(type)        /* one number; `type` is an aclDataType or a descriptor */
#define ASCENDRT_READS(bytes)        /* a host buffer, or device memory, that the call reads */
#define ASCENDRT_WRITES(bytes)       /* the same, written */
#define ASCENDRT_KEEPS(bytes)        /* a host buffer that stays in use after the call... */
#define ASCENDRT_RELEASES            /* ...until it is passed here */
#define ASCENDRT_ARRAY(count)        /* a host array that the call reads */
#define ASCENDRT_ARRAY_OUT(count)    /* receives an array; the caller frees it unless it is const */
#define ASCENDRT_TEXT_OUT(bytes)     /* receives a string */
#define ASCENDRT_ATTRIBUTE(size)     /* an integer attribute of `size` bytes, read */
#define ASCENDRT_ATTRIBUTE_OUT(size) /* the same, written */
#define ASCENDRT_CALLED_ONCE(data)   /* a callback that runs once, with `data` as its argument */

/* Before a function that other people's inline code names but that ascendrt does not define. */
#define ASCENDRT_NOT_DEFINED

#endif
