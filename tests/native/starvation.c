/* starvation plain|observed once|persistent
 *
 * Runs a program that makes every kind of object, in a new process for each n, with the library's
 * nth request for memory or a thread refused. A call may fail only then, must leave nothing half
 * done, and must succeed when it is made again. */
#include "starvation.h"

#include <glob.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "acl/acl_rt_allocator.h"
#include "aclnnop/aclnn_add.h"
#include "ascendrt/block.h"
#include "cann_ops_blas.h"
#include "cann_ops_blasLt.h"
#include "cann_ops_sparse.h"
#include "harness.h"

enum { NOTHING_WAS_REFUSED = 3, COUNT_FOR_THREADS = 600000, SIDE = 8, ELEMENTS = SIDE * SIDE };

static unsigned refusals_excused;

static void excuse_failure(const char *call, int line)
{
    if (requests_refused() == refusals_excused)
        fail(__FILE__, line, "%s failed, though nothing was refused\n%s", call,
             aclGetRecentErrMsg());
    refuse_request(0, false);
    refusals_excused = requests_refused();
}

#define RETRY(call) \
    while (call) excuse_failure(#call, __LINE__)

static aclrtStream stream;
static float *matrix; /* on the device */

static void expect_matrix(float first, float last)
{
    float copy[ELEMENTS];
    RETRY(aclrtMemcpyAsync(copy, sizeof copy, matrix, sizeof copy, ACL_MEMCPY_DEFAULT, stream));
    CHECK(copy[0] == first && copy[ELEMENTS - 1] == last);
}

static void ignore_exception(aclrtExceptionInfo *info)
{
    (void)info;
}

static void ignore_stream(aclrtStream handle, aclrtStreamState state, void *args)
{
    (void)handle, (void)state, (void)args;
}

static void start(void)
{
    static const char *const config = FUZZ_CORPUS "/config/every_key";
    float ones[ELEMENTS];
    for (size_t i = 0; i < ELEMENTS; i++) ones[i] = 1;
    RETRY(ascendrtReset());
    RETRY(aclInit(config));
    RETRY(aclrtRegStreamStateCallback("name", ignore_stream, NULL));
    RETRY(aclrtExceptionInfoCallbackRegister(ignore_exception));
    RETRY(aclrtSetDevice(0));
    RETRY(aclrtCreateStream(&stream));
    RETRY(aclrtMalloc((void **)&matrix, sizeof ones, ACL_MEM_MALLOC_HUGE_FIRST));
    RETRY(aclrtMemset(matrix + 1, 4, 0, 4));
    RETRY(aclrtMemcpyAsync(matrix, sizeof ones, ones, sizeof ones, ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE,
                           stream));
    expect_matrix(1, 1);
}

static void use_memory(void)
{
    const size_t size = COUNT_FOR_THREADS * sizeof(float);
    static char registered[64];
    char *pinned, *large;
    aclrtDrvMemHandle physical;
    const aclrtPhysicalMemProp properties = {.location.type = ACL_MEM_LOCATION_TYPE_DEVICE};
    RETRY(aclrtMallocHost((void **)&pinned, 8192));
    RETRY(aclrtMalloc((void **)&large, size, ACL_MEM_MALLOC_HUGE_FIRST));
    RETRY(aclrtMallocPhysical(&physical, 100, &properties, 0));
    RETRY(aclrtHostRegisterV2(registered, sizeof registered, ACL_HOST_REG_PINNED));
    RETRY(aclrtMemsetAsync(large, size, 7, size, stream));
    RETRY(aclrtMemcpyAsync(large, size, registered, 64, ACL_MEMCPY_DEFAULT, stream));
    RETRY(aclrtMemcpyAsync(pinned, 8192, large, 8192, ACL_MEMCPY_DEFAULT, stream));
    OK(aclrtSynchronizeStream(stream));
    CHECK(pinned[63] == 0 && pinned[64] == 7);
    OK(aclrtHostUnregister(registered));
    OK(aclrtFreePhysical(physical));
    OK(aclrtFree(large));
    OK(aclrtFreeHost(pinned));
}

static void count_call(void *counter)
{
    ++*(int *)counter;
}

static void order_streams(void)
{
    aclrtContext own, other;
    aclrtEvent event;
    aclrtNotify notify;
    void *word;
    int calls = 0;
    OK(aclrtGetCurrentContext(&own));
    RETRY(aclrtCreateContext(&other, 1));
    OK(aclrtDestroyContext(other));
    OK(aclrtSetCurrentContext(own));
    RETRY(aclrtCreateEvent(&event));
    OK(aclrtDestroyEvent(event));
    RETRY(aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC));
    RETRY(aclrtCreateNotify(&notify, 0));
    RETRY(aclrtMalloc(&word, 8, ACL_MEM_MALLOC_HUGE_FIRST));
    RETRY(aclrtMemset(word, 8, 0, 8));
    RETRY(aclrtSubscribeReport(pthread_self(), NULL));
    RETRY(aclrtStreamWaitEvent(stream, event));
    RETRY(aclrtWaitAndResetNotify(notify, stream, 0));
    RETRY(aclrtValueWait(word, 1, ACL_STREAM_WAIT_VALUE_EQ, stream));
    RETRY(aclrtLaunchHostFunc(stream, count_call, &calls));
    RETRY(aclrtLaunchCallback(count_call, &calls, ACL_CALLBACK_BLOCK, NULL));
    RETRY(aclrtRecordEvent(event, NULL));
    RETRY(aclrtRecordNotify(notify, NULL));
    RETRY(aclrtValueWrite(word, 1, 0, NULL));
    OK(aclrtProcessReport(-1));
    OK(aclrtSynchronizeDevice());
    CHECK(calls == 2);
    RETRY(aclrtResetEvent(event, stream));
    OK(aclrtFree(word));
    OK(aclrtDestroyNotify(notify));
    OK(aclrtDestroyEvent(event));
}

static void add_one(const void *args, uint32_t block, uint32_t blocks)
{
    float *values = *(float *const *)args;
    (void)blocks;
    ascendrt_block_access("add", ASCENDRT_ACCESS_READ_WRITE, values + block, 4, 8, ELEMENTS / 2);
    for (size_t i = block; i < ELEMENTS; i += 2) values[i]++;
}

static void launch_kernels(void)
{
    const ascendrtSpan span = {"matrix", matrix, 4 * ELEMENTS, ASCENDRT_ACCESS_READ_WRITE};
    RETRY(ascendrtLaunchKernel("add_one", add_one, 2, stream, &matrix, sizeof matrix, &span, 1));
    expect_matrix(2, 2);
    RETRY(
        ascendrtLaunchKernel("wild", add_one, 1, stream, &(void *){NULL}, sizeof matrix, NULL, 0));
    EXPECT(aclrtSynchronizeStream(stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
}

static void call_blas(void)
{
    aclblasHandle_t blas = NULL;
    aclblasLtHandle_t lt = NULL;
    aclblasLtMatrixLayout_t layout;
    aclblasLtMatrixTransformDesc_t transform;
    const int32_t transposed = ACLBLAS_OP_T;
    const float two = 2;
    RETRY(aclblasCreate(&blas));
    OK(aclblasSetStream(blas, stream));
    RETRY(aclblasSscal(blas, ELEMENTS / 2, &two, matrix, 2));
    RETRY(aclblasCsscal(blas, ELEMENTS / 2, two, (aclblasComplex *)matrix, 1));
    OK(aclblasDestroy(blas));
    expect_matrix(8, 4);

    RETRY(aclblasLtCreate(&lt));
    RETRY(aclblasLtMatrixLayoutCreate(&layout, ACL_FLOAT, SIDE, SIDE, SIDE));
    RETRY(aclblasLtMatrixTransformDescCreate(&transform, ACL_FLOAT));
    OK(aclblasLtMatrixTransformDescSetAttribute(transform, ACLBLASLT_MATRIX_TRANSFORM_DESC_TRANSA,
                                                &transposed, sizeof transposed));
    RETRY(aclblasLtMatrixTransform(lt, transform, &two, matrix, layout, NULL, NULL, NULL, matrix,
                                   layout, stream));
    OK(aclblasLtMatrixTransformDescDestroy(transform));
    OK(aclblasLtMatrixLayoutDestroy(layout));
    OK(aclblasLtDestroy(lt));
    expect_matrix(16, 8);
}

/* Sanitizers bring C++'s allocator to C programs too, and the library then uses that. */
extern void delete_array(void *array) __asm__("_ZdaPv") __attribute__((weak));

static void call_operators(void)
{
    const int64_t dims[] = {SIDE, SIDE}, by_columns[] = {1, SIDE};
    aclTensor *tensors[2];
    aclScalar *alpha;
    aclOpExecutor *executor;
    int64_t *shape;
    uint64_t size;
    for (size_t i = 0; i < 2; i++)
        RETRY(!(tensors[i] = aclCreateTensor(dims, 2, ACL_FLOAT, i ? by_columns : NULL, 0,
                                             ACL_FORMAT_ND, dims, 2, matrix)));
    RETRY(!(alpha = aclCreateScalar(&(float){2}, ACL_FLOAT)));
    RETRY(aclGetViewShape(tensors[0], &shape, &size));
    (delete_array ? delete_array : free)(shape);
    RETRY(aclnnInplaceAddGetWorkspaceSize(tensors[0], tensors[1], alpha, &size, &executor));
    OK(aclSetAclOpExecutorRepeatable(executor));
    RETRY(aclnnInplaceAdd(NULL, size, executor, stream));
    OK(aclDestroyAclOpExecutor(executor));
    OK(aclDestroyScalar(alpha));
    for (size_t i = 0; i < 2; i++) OK(aclDestroyTensor(tensors[i]));
    expect_matrix(48, 24);
}

/* Systems of one row each: x / d. */
static void solve(void)
{
    aclsparseHandle_t sparse = NULL;
    void *buffer;
    size_t size;
    float *d = matrix, *x = matrix + ELEMENTS - 1;
    RETRY(aclsparseCreate(&sparse));
    OK(aclsparseSetStream(sparse, stream));
    OK(aclsparseSgpsvInterleavedBatch_bufferSizeExt(sparse, 0, 1, d, d, d, d, d, x, 1, &size));
    RETRY(aclrtMalloc(&buffer, size + 1, ACL_MEM_MALLOC_HUGE_FIRST));
    RETRY(aclsparseSgpsvInterleavedBatch(sparse, 0, 1, d, d, d, d, d, x, 1, buffer));
    expect_matrix(48, 0.5F);
    OK(aclsparseDestroy(sparse));
    OK(aclrtFree(buffer));
}

static void launch_from_fat_binary(void)
{
    aclrtBinHandle binary;
    aclrtFuncHandle function;
    aclrtArgsHandle args;
    aclrtParamHandle parameter;
    RETRY(aclrtBinaryLoadFromFile("kernels.o", NULL, &binary));
    RETRY(aclrtBinaryGetFunction(binary, "store", &function));
    RETRY(aclrtKernelArgsInit(function, &args));
    OK(aclrtKernelArgsAppend(args, &matrix, sizeof matrix, &parameter));
    RETRY(aclrtLaunchKernelWithConfig(function, 1, stream, NULL, args, NULL));
    OK(aclrtBinaryUnLoad(binary));
    expect_matrix(5, 0.5F);
}

static void *allocate_nothing(aclrtAllocator allocator, size_t size)
{
    (void)size;
    return allocator;
}

static void free_nothing(aclrtAllocator allocator, aclrtAllocatorBlock block)
{
    (void)allocator, (void)block;
}

static void *address_of(aclrtAllocatorBlock block)
{
    return block;
}

/* These are left for the reset to discard, and for the checker to report. */
static void leak_descriptions(void)
{
    aclrtAllocatorDesc allocator;
    int32_t version;
    RETRY(!aclCreateDataBuffer(NULL, 0));
    RETRY(!aclCreateTensorDesc(ACL_FLOAT, 0, NULL, ACL_FORMAT_ND));
    RETRY(!aclrtCreateStreamConfigHandle());
    RETRY(!(allocator = aclrtAllocatorCreateDesc()));
    OK(aclrtAllocatorSetObjToDesc(allocator, &version));
    OK(aclrtAllocatorSetAllocFuncToDesc(allocator, allocate_nothing));
    OK(aclrtAllocatorSetFreeFuncToDesc(allocator, free_nothing));
    OK(aclrtAllocatorSetGetAddrFromBlockFuncToDesc(allocator, address_of));
    RETRY(aclrtAllocatorRegister(stream, allocator));
    RETRY(aclsysGetVersionNum("runtime", &version));
    CHECK(version == 90100000);
}

static int run_program(void)
{
    start();
    use_memory();
    order_streams();
    launch_kernels();
    call_blas();
    call_operators();
    solve();
    launch_from_fat_binary();
    leak_descriptions();
    CHECK(findings(NULL) == 0);
    OK(aclrtFree(matrix));
    OK(aclrtResetDevice(0));
    RETRY(ascendrtReset());
    return requests_refused() ? 0 : NOTHING_WAS_REFUSED;
}

/* The module, sealed with its CRC-32 as the compiler driver would. */
static void write_fat_binary(void)
{
    FILE *module = fopen(KERNEL_MODULE, "rb"), *sealed = fopen("kernels.o", "wb");
    uint32_t crc = UINT32_MAX;
    CHECK(module && sealed);
    for (int c; (c = fgetc(module)) != EOF; fputc(c, sealed)) {
        crc ^= (uint32_t)c;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
    }
    fprintf(sealed, "ascendrt fatbin %08x", ~crc);
    CHECK(fclose(module) == 0 && fclose(sealed) == 0);
}

/* Events may be missing, but no part of one. */
static void remove_traces(void)
{
    glob_t found;
    if (glob("trace*.json", 0, NULL, &found) != 0) return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        int depth = 0, quotes = 0;
        for (int c; (c = fgetc(file)) != EOF; quotes += c == '"')
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        CHECK(depth == 0 && quotes > 0 && quotes % 2 == 0);
        fclose(file);
        OK(unlink(found.gl_pathv[i]));
    }
    globfree(&found);
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    const bool persistent = strcmp(argv[2], "persistent") == 0;
    char directory[] = "starvation-XXXXXX";
    CHECK(mkdtemp(directory) && chdir(directory) == 0);
    write_fat_binary();
    if (strcmp(argv[1], "observed") == 0) {
        setenv("ASCENDRT_CHECK", "1", 1);
        setenv("ASCENDRT_TRACE", "trace.json", 1);
        setenv("PATH", "/absent", 1); /* addr2line would take most of the time */
    }
    setenv("ASCENDRT_THREADS", "2", 1);
    for (unsigned nth = 1;; nth++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            refuse_request(nth, persistent);
            exit(run_program());
        }
        int status;
        CHECK(waitpid(child, &status, 0) == child);
        remove_traces();
        if (status == 0) continue;
        if (!WIFEXITED(status) || WEXITSTATUS(status) != NOTHING_WAS_REFUSED)
            fail(__FILE__, __LINE__, "refusing request %u gave wait status %#x", nth, status);
        printf("%u requests were refused in turn\n", nth - 1);
        CHECK(nth > 1 && unlink("kernels.o") == 0 && chdir("..") == 0 && rmdir(directory) == 0);
        return 0;
    }
}
