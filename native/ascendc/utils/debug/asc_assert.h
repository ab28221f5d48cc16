/* assert(condition) and assert(condition, format, ...), for kernels and host code alike.
 * Like <assert.h> it has no guard, and follows NDEBUG as it stands at each inclusion. */
#include "../../ascendc/language.h"

#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(condition, ...)                                             \
    (static_cast<bool>(condition) ? static_cast<void>(0)                   \
                                  : ::AscendC::ascendrt::assertion_failed( \
                                        #condition, __FILE__, __LINE__, __func__, ##__VA_ARGS__))
#endif
