/* The three ways in which a kernel starts: <<<>>>, its aclrtlaunch_ function, and a fat binary.
 * Only code that the driver has written refers to these names. */
#ifndef ASCENDRT_ASCENDC_LAUNCH_H
#define ASCENDRT_ASCENDC_LAUNCH_H

#include "block.h"
#include "half.h"

namespace AscendC::ascendrt
{

struct LaunchSite {
    const char *kernel;
    const char *file;
    uint32_t line;
};

struct Grid {
    LaunchSite site;
    uint32_t blocks;
    aclrtStream stream;
};

/* Queues `body`, a closure that holds the kernel's arguments. */
template <class Body> uint32_t submit(const Grid &grid, const Body &body)
{
    static_assert(std::is_trivially_copy_constructible_v<Body> && alignof(Body) <= 64,
                  "a kernel's arguments are scalars, pointers and plain structs of those");
    const ascendrtKernel run = [](const void *copy, uint32_t index, uint32_t count) {
        enter_block(index, count);
        (*static_cast<const Body *>(copy))();
        leave_block();
    };
    return static_cast<uint32_t>(ascendrt_launch(grid.site.kernel, run, grid.blocks, grid.stream,
                                                 &body, sizeof body, grid.site.file,
                                                 grid.site.line));
}

/* To the host a kernel's pointer parameter is void *, so any object pointer converts. */
template <class Param> struct HostParameter {
    using Type = Param;
};

template <class T> struct HostParameter<T *> {
    using Type = std::conditional_t<std::is_const_v<T>, const void *, void *>;
};

template <class Param> using Host = typename HostParameter<std::decay_t<Param>>::Type;

/* A launch that leaves it to the arguments to choose an overload, template arguments or defaults.
 */
template <class Call> struct OpenLaunch {
    Grid grid;
    Call call;

    template <class... Arg> uint32_t operator()(Arg... arguments) const
    {
        static_assert(std::is_invocable_v<Call, Arg...>,
                      "the kernel does not take these arguments");
        return submit(grid, [call = call, arguments...] { call(arguments...); });
    }
};

/* A launch of one known function. */
template <class Call, class... Param> struct Launch {
    OpenLaunch<Call> open;
    void (*kernel)(Param...);

    uint32_t operator()(Host<Param>... arguments) const
    {
        return submit(open.grid, [kernel = kernel, arguments...] {
            kernel(static_cast<std::decay_t<Param>>(arguments)...);
        });
    }

    template <class... Arg, std::enable_if_t<sizeof...(Arg) != sizeof...(Param), int> = 0>
    uint32_t operator()(Arg... arguments) const
    {
        return open(arguments...);
    }
};

template <class Call, class Result, class... Param>
Launch<Call, Param...> launch_of(const OpenLaunch<Call> &open, Result (*kernel)(Param...))
{
    static_assert(std::is_void_v<Result>, "a kernel returns void");
    return {open, kernel};
}

/* address(name) compiles only if the name denotes a single function. */
struct Probe {
    template <class Function> static Function *address(Function *function) { return function; }
};

/* The second launch value is a pointer or a size. Vector kernels need neither. */
struct Unused {
    Unused() = default;
    template <class T> Unused(const T &) {}
};

/* `kernel<<<blocks, second, stream>>>` becomes a call of this, and the arguments follow. */
template <class Find, class Call>
auto configure(LaunchSite site, Find find, Call call, uint32_t blocks, Unused = {},
               aclrtStream stream = nullptr)
{
    const OpenLaunch<Call> open{{site, blocks, stream}, call};
    if constexpr (std::is_invocable_v<Find, Probe>)
        return launch_of(open, find(Probe{}));
    else
        return open;
}

/* An aclrtlaunch_ function takes a struct by its address, and a 16-bit float as its bits. */
template <class Param, class Arg> Param from_host(Arg argument)
{
    if constexpr (std::is_pointer_v<Param>)
        return static_cast<Param>(const_cast<void *>(static_cast<const void *>(argument)));
    else if constexpr (std::is_pointer_v<Arg>)
        return *static_cast<const Param *>(argument);
    else
        return bit_cast<Param>(argument);
}

template <class... Param, class... Arg>
uint32_t launch_from_host(const char *name, void (*kernel)(Param...), uint32_t blocks,
                          aclrtStream stream, Arg... arguments)
{
    return [&](auto... copies) {
        return submit({{name, nullptr, 0}, blocks, stream}, [=] { kernel(copies...); });
    }(from_host<std::decay_t<Param>>(arguments)...);
}

/* aclrtKernelArgsAppend starts each value at a multiple of 8 bytes. */
template <class Param> inline constexpr size_t slot_bytes = (sizeof(Param) + 7) / 8 * 8;

template <class Param> Param take_slot(const uint8_t *&cursor)
{
    struct {
        uint8_t bytes[sizeof(Param)];
    } slot;
    std::memcpy(&slot, cursor, sizeof slot);
    cursor += slot_bytes<Param>;
    return bit_cast<Param>(slot);
}

template <class... Param> struct CallInOrder {
    CallInOrder(void (*kernel)(Param...), Param... arguments) { kernel(arguments...); }
};

template <auto kernel, class... Param>
void run_packed(const void *packed, uint32_t index, uint32_t count)
{
    [[maybe_unused]] auto *cursor = static_cast<const uint8_t *>(packed);
    enter_block(index, count);
    CallInOrder<Param...>{kernel,
                          take_slot<std::decay_t<Param>>(cursor)...}; /* braces fix the order */
    leave_block();
}

template <auto kernel, class... Param> constexpr ascendrt_binary_kernel describe(void (*)(Param...))
{
    return {run_packed<kernel, Param...>, (slot_bytes<Param> + ... + 0)};
}

template <auto kernel>
inline constexpr ascendrt_binary_kernel binary_kernel = describe<kernel>(kernel);

} // namespace AscendC::ascendrt

#endif
