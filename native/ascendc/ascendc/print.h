/* printf and assert in kernels. An argument's own type gives its width, whatever the format says.
 */
#ifndef ASCENDRT_ASCENDC_PRINT_H
#define ASCENDRT_ASCENDC_PRINT_H

#include "block.h"
#include "half.h"

namespace AscendC::ascendrt
{

/* One argument, as each kind of conversion would see it. */
struct Printable {
    long long as_signed = 0;
    unsigned long long as_unsigned = 0;
    double as_real = 0;
    const void *as_pointer = nullptr;

    Printable() = default;

    template <class T> explicit Printable(T value)
    {
        if constexpr (is_floating<T>) {
            as_real = static_cast<double>(value);
            as_signed = __builtin_fabs(as_real) < 9e18 ? static_cast<long long>(as_real) : 0;
            as_unsigned = static_cast<unsigned long long>(as_signed);
        } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
            *this = Printable(reinterpret_cast<uintptr_t>(value));
            as_pointer = reinterpret_cast<const void *>(as_unsigned);
        } else if constexpr (std::is_enum_v<T>) {
            *this = Printable(static_cast<std::underlying_type_t<T>>(value));
        } else {
            using Promoted = decltype(+value);
            as_signed = static_cast<std::make_signed_t<Promoted>>(value);
            as_unsigned = static_cast<std::make_unsigned_t<Promoted>>(value);
            as_real = static_cast<double>(value);
        }
    }
};

class Printer
{
public:
    Printer(const Printable *arguments, size_t count) : next_(arguments), end_(arguments + count) {}

    __attribute__((cold)) int print(const char *format)
    {
        while (*format) {
            if (*format != '%') {
                put(*format++);
            } else if (format[1] == '%') {
                put('%');
                format += 2;
            } else {
                format = convert(format + 1);
            }
        }
        if (!in_kernel()) flush_line();
        return printed_;
    }

private:
    void put(char character)
    {
        block_line[block.line_bytes++] = character;
        printed_++;
        if (character == '\n' || block.line_bytes == sizeof block_line) flush_line();
    }

    const Printable &take()
    {
        if (next_ == end_) fail(message("printf: the format has more conversions than arguments"));
        return *next_++;
    }

    int take_number(const char *&format)
    {
        if (*format == '*') return format++, static_cast<int>(take().as_signed);
        int number = 0;
        for (; *format >= '0' && *format <= '9'; format++)
            if (number < 100000) number = number * 10 + (*format - '0');
        return number;
    }

    /* Prints the conversion that starts at `format`, and returns what follows it. */
    const char *convert(const char *format)
    {
        const char *flags = format;
        format += std::strspn(format, "-+ #0");
        const int flag_count = static_cast<int>(format - flags);
        const int width = take_number(format);
        const int precision = *format == '.' ? take_number(++format) : -1;
        format += std::strspn(format, "hlLjzt");
        const char letter = *format;
        if (!letter || !std::strchr("diuxXocspfFeEgGaA", letter))
            fail(message("printf: %%%.1s is not a conversion", format));

        const char *length = std::strchr("diuxXo", letter) ? "ll" : "";
        const Message spec = message("%%%.*s*.*%s%c", flag_count, flags, length, letter);
        const auto show = [&](auto value) {
            char *text = nullptr;
            const int size = asprintf(&text, spec.text, width, precision, value);
            for (int i = 0; i < size; i++) put(text[i]);
            if (size >= 0) std::free(text);
        };
        const Printable &argument = take();
        switch (letter) {
        case 'd':
        case 'i': show(argument.as_signed); break;
        case 'c': show(static_cast<int>(argument.as_signed)); break;
        case 's': show(argument.as_pointer); break;
        case 'p': show(reinterpret_cast<void *>(argument.as_unsigned)); break;
        default: *length ? show(argument.as_unsigned) : show(argument.as_real);
        }
        return format + 1;
    }

    const Printable *next_, *end_;
    int printed_ = 0;
};

} // namespace AscendC::ascendrt

namespace AscendC
{

/* After `using namespace AscendC` host code gets this one too, so it does all that C's does. */
template <class... Arg> int printf(const char *format, Arg... arguments)
{
    const ascendrt::Printable list[] = {ascendrt::Printable(arguments)..., {}};
    return ascendrt::Printer(list, sizeof...(Arg)).print(format);
}

template <class... Arg> int PRINTF(const char *format, Arg... arguments)
{
    return AscendC::printf(format, arguments...);
}

} // namespace AscendC

namespace AscendC::ascendrt
{

template <class... Arg>
[[noreturn]] __attribute__((cold)) void assertion_failed(const char *condition, const char *file,
                                                         int line, const char *function,
                                                         const char *format = "", Arg... arguments)
{
    if (!in_kernel()) {
        std::fprintf(stderr, "%s:%d: %s: Assertion `%s' failed.\n", file, line, function,
                     condition);
        std::abort();
    }
    if (block.line_bytes) AscendC::printf("\n");
    AscendC::printf("[ASSERT] %s:%d: %s: Assertion `%s' failed.%s", file, line, function, condition,
                    *format ? " " : "");
    AscendC::printf(format, arguments...);
    if (block.line_bytes) AscendC::printf("\n");
    fail(message("assert(%s) failed at %s:%d", condition, file, line));
}

} // namespace AscendC::ascendrt

#endif
