// A move-only device buffer that feeds aclblasCscal, aclblasLtMatrixTransform and the
// pentadiagonal solver. Destructors release everything, also when a call fails.
//
//     ascendrt cc examples/device_buffer.cpp -o device_buffer && ./device_buffer
#include <cmath>
#include <cstdio>
#include <functional>
#include <utility>
#include <vector>

#include "acl/acl.h"
#include "cann_ops_blas.h"
#include "cann_ops_blasLt.h"
#include "cann_ops_sparse.h"

namespace
{

int failures = 0;

// For destructors, which must not throw.
bool succeeded(const char *call, int status)
{
    if (status == 0) return true;
    const char *message = aclGetRecentErrMsg();
    std::fprintf(stderr, "%s gave %d: %s\n", call, status, message ? message : "");
    failures++;
    return false;
}

struct CallError {};

#define REPORT(function, ...) succeeded(#function, function(__VA_ARGS__))
#define CHECK(function, ...) (REPORT(function, __VA_ARGS__) ? void() : throw CallError())

class AtScopeExit
{
public:
    explicit AtScopeExit(std::function<void()> action) : action_(std::move(action)) {}
    AtScopeExit(const AtScopeExit &) = delete;
    AtScopeExit &operator=(const AtScopeExit &) = delete;
    ~AtScopeExit() { action_(); }

private:
    std::function<void()> action_;
};

template <typename T> class DeviceBuffer
{
public:
    explicit DeviceBuffer(size_t count) : count_(count)
    {
        CHECK(aclrtMalloc, &data_, bytes(), ACL_MEM_MALLOC_HUGE_FIRST);
    }

    explicit DeviceBuffer(const std::vector<T> &values) : DeviceBuffer(values.size())
    {
        CHECK(aclrtMemcpy, data_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
    }

    DeviceBuffer(DeviceBuffer &&other) noexcept { *this = std::move(other); }

    DeviceBuffer &operator=(DeviceBuffer &&other) noexcept
    {
        std::swap(data_, other.data_);
        std::swap(count_, other.count_);
        return *this;
    }

    ~DeviceBuffer()
    {
        if (data_) REPORT(aclrtFree, data_);
    }

    T *data() const { return static_cast<T *>(data_); }

    // Does not wait for queued work.
    std::vector<T> download() const
    {
        std::vector<T> values(count_);
        CHECK(aclrtMemcpy, values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
        return values;
    }

private:
    size_t bytes() const { return count_ * sizeof(T); }

    void *data_ = nullptr;
    size_t count_ = 0;
};

// After a failure too, queued work must end before its buffers go. So declare this after them.
struct WaitAtScopeExit {
    ~WaitAtScopeExit() { REPORT(aclrtSynchronizeStream, nullptr); }
};

void scale(DeviceBuffer<aclblasComplex> &x, int64_t n, aclblasComplex alpha)
{
    aclblasHandle_t blas = nullptr;
    CHECK(aclblasCreate, &blas);
    const AtScopeExit destroy([&] { REPORT(aclblasDestroy, blas); });
    CHECK(aclblasCscal, blas, n, alpha, x.data(), 1);
}

// Rewrites a row-major matrix of floats in column-major order.
DeviceBuffer<float> by_columns(const void *matrix, int rows, int columns)
{
    aclblasLtHandle_t lt = nullptr;
    CHECK(aclblasLtCreate, &lt);
    const AtScopeExit destroy_lt([&] { REPORT(aclblasLtDestroy, lt); });

    aclblasLtMatrixTransformDesc_t transform = nullptr;
    CHECK(aclblasLtMatrixTransformDescCreate, &transform, ACL_FLOAT);
    const AtScopeExit destroy([&] { REPORT(aclblasLtMatrixTransformDescDestroy, transform); });

    aclblasLtMatrixLayout_t from = nullptr, to = nullptr;
    CHECK(aclblasLtMatrixLayoutCreate, &from, ACL_FLOAT, rows, columns, columns);
    const AtScopeExit destroy_from([&] { REPORT(aclblasLtMatrixLayoutDestroy, from); });
    const int32_t order = ACLBLASLT_ORDER_ROW;
    CHECK(aclblasLtMatrixLayoutSetAttribute, from, ACLBLASLT_MATRIX_LAYOUT_ORDER, &order,
          sizeof order);
    CHECK(aclblasLtMatrixLayoutCreate, &to, ACL_FLOAT, rows, columns, rows);
    const AtScopeExit destroy_to([&] { REPORT(aclblasLtMatrixLayoutDestroy, to); });

    DeviceBuffer<float> result(static_cast<size_t>(rows) * columns);
    const WaitAtScopeExit wait;
    const float one = 1, zero = 0;
    CHECK(aclblasLtMatrixTransform, lt, transform, &one, matrix, from, &zero, nullptr, nullptr,
          result.data(), to, nullptr);
    CHECK(aclrtSynchronizeStream, nullptr);
    return result;
}

// Every row of the matrix, centred on its diagonal.
const float STENCIL[] = {1, -4, 12, -3, 2};

void solve(DeviceBuffer<float> &x, int m, int batch)
{
    aclsparseHandle_t sparse = nullptr;
    CHECK(aclsparseCreate, &sparse);
    const AtScopeExit destroy([&] { REPORT(aclsparseDestroy, sparse); });

    std::vector<DeviceBuffer<float>> bands;
    for (const float entry : STENCIL)
        bands.emplace_back(std::vector<float>(static_cast<size_t>(m) * batch, entry));
    float *ds = bands[0].data(), *dl = bands[1].data(), *d = bands[2].data();
    float *du = bands[3].data(), *dw = bands[4].data();

    size_t bytes = 0;
    CHECK(aclsparseSgpsvInterleavedBatch_bufferSizeExt, sparse, 0, m, ds, dl, d, du, dw, x.data(),
          batch, &bytes);
    const DeviceBuffer<char> workspace(bytes);
    const WaitAtScopeExit wait;
    CHECK(aclsparseSgpsvInterleavedBatch, sparse, 0, m, ds, dl, d, du, dw, x.data(), batch,
          workspace.data());
    CHECK(aclrtSynchronizeStream, nullptr);
}

const int SIGNALS = 100, SAMPLES = 64;

// Multiplies the signals by i and solves for each. Their real and imaginary parts are separate
// systems, so sample j of signal k ends up at 2 * j * SIGNALS + k, and SIGNALS further on.
std::vector<float> turn_and_solve(const std::vector<aclblasComplex> &signals)
{
    CHECK(aclInit, nullptr);
    const AtScopeExit finalize([] { succeeded("aclFinalize", aclFinalize()); });
    CHECK(aclrtSetDevice, 0);
    const AtScopeExit reset([] { REPORT(aclrtResetDevice, 0); });

    DeviceBuffer<aclblasComplex> input(signals);
    scale(input, SIGNALS * SAMPLES, {0, 1});
    DeviceBuffer<float> x = by_columns(input.data(), SIGNALS, 2 * SAMPLES);
    solve(x, SAMPLES, 2 * SIGNALS);
    return x.download();
}

bool satisfies_row(const std::vector<float> &x, int system, int row, float right_hand_side)
{
    float sum = 0;
    for (int column = row - 2; column <= row + 2; column++)
        if (column >= 0 && column < SAMPLES)
            sum += STENCIL[column - row + 2] * x[column * 2 * SIGNALS + system];
    return std::fabs(sum - right_hand_side) < 1e-5F;
}

} // namespace

int main()
try {
    std::vector<aclblasComplex> signals;
    for (int i = 0; i < SIGNALS * SAMPLES; i++)
        signals.push_back({std::cos(0.1F * i), std::sin(0.3F * i)});

    const std::vector<float> x = turn_and_solve(signals);
    if (failures) return 1;

    int right = 0;
    for (int i = 0; i < SIGNALS * SAMPLES; i++) {
        const int signal = i / SAMPLES, row = i % SAMPLES;
        right += satisfies_row(x, signal, row, -signals[i].imag) &&
                 satisfies_row(x, SIGNALS + signal, row, signals[i].real);
    }
    std::printf("%d of %d equations hold.\n", right, SIGNALS * SAMPLES);
    return right != SIGNALS * SAMPLES;
} catch (const CallError &) {
    return 1;
}
